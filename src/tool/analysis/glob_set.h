/* Matches names against many shell patterns, without trying every pattern on every name. Each
 * pattern is filed under an anchor: some text that a name must hold to match it. */
#ifndef FCULL_TOOL_ANALYSIS_GLOB_SET_H
#define FCULL_TOOL_ANALYSIS_GLOB_SET_H

#include "base/string_list.h"

/* All zeros is empty. */
typedef struct {
    struct glob *globs;
    size_t count, capacity;
    string_set anchors;
    struct glob_chain *chains; /* for each anchor, the globs that are filed under it */
    size_t chain_capacity;
    uint32_t anchor_lengths; /* bit N is set if some anchor has N bytes */
} glob_set;

/* The pattern is not copied. */
bool glob_set_add(glob_set *set, const char *pattern, fcull_error *error);

/* Whether any pattern matches the name, as fnmatch sees it. Notes each one that does. */
bool glob_set_match(glob_set *set, fcull_text name);

/* The first pattern that has matched no name so far, or NULL. */
const char *glob_set_unmatched(const glob_set *set);

void glob_set_free(glob_set *set);

#endif
