/* The last step of every build: gives each node its space, and rounds the boxes into it. */
#ifndef FCULL_CULL_SEGMENT_QUANTIZE_H
#define FCULL_CULL_SEGMENT_QUANTIZE_H

#include "cull/segment/filter_bounds.h"

typedef enum {
    QUANTIZED,
    QUANTIZE_MET_UNFILTERABLE, /* only in a segment without an order */
    QUANTIZE_OUT_OF_MEMORY,
} quantize_outcome;

/* For a segment that has its order, and its nodes' ranges and links. */
quantize_outcome segment_quantize(segment *part, unsigned threads);

#endif
