/* Compares indexes with the scalar reference, member by member. */
#ifndef FCULL_TOOL_ANALYSIS_COMPARISON_H
#define FCULL_TOOL_ANALYSIS_COMPARISON_H

#include "cull/index/index.h"
#include "cull/ordered.h"
#include "tool/analysis/selection.h"
#include "tool/print/table.h"

/* An index to check, and its totals over all cameras. */
typedef struct {
    fcull_index index; /* a shallow copy, so that one build serves every instruction set */
    size_t visible, missing, extra;
    size_t nodes_visited, objects_tested;
} contender;

static inline bool contender_agrees(const contender *checked)
{
    return !checked->missing && !checked->extra;
}

typedef struct {
    FILE *differences; /* gets a line for each wrong id; may be NULL */
    unsigned threads;
    progress progress;
} verify_options;

/* An object listed twice counts as extra. */
bool verify_contenders(const selection *chosen, contender *contenders, size_t count,
                       const verify_options *options, fcull_error *error);

bool verify_print(FILE *out, const selection *chosen, const contender *contenders, size_t count,
                  const palette *colours, fcull_error *error);

/* The reference has no kernel, so no instruction set. */
const char *index_isa_name(const fcull_index *index);

#endif
