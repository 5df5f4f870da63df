/* Gives nodes their frames, and rounds boxes into them. */
#ifndef FCULL_CULL_INDEX_FILL_H
#define FCULL_CULL_INDEX_FILL_H

#include "cull/index/filter_bounds.h"
#include "cull/index/index.h"

typedef enum { FILLED, FILL_MET_UNFILTERABLE, FILL_OUT_OF_MEMORY } fill_outcome;

/* Fills an index that has its order and its nodes' ranges and links. */
fill_outcome index_fill(fcull_index *index);

/* Fills one node afresh, from the scene and from the nodes below it. False if it holds an object
 * that no filter can stand for. */
bool node_fill(fcull_index *index, node *filled);

/* Replaces one object of a filled node, and grows the node's bounds to hold it. False, with
 * nothing changed, if the object does not fit the node's frame. */
bool node_replace(fcull_index *index, node *filled, unsigned child, unsigned lane,
                  const filter_bounds *bounds);

/* Frees what a build made. */
void index_clear(fcull_index *index);

#endif
