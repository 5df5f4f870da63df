/* How wrong another culler is about one object. */
#ifndef FCULL_TOOL_COMMANDS_CHECK_MISMATCH_H
#define FCULL_TOOL_COMMANDS_CHECK_MISMATCH_H

#include "tool/commands/check/check.h"

dispute dispute_of(const object_table *objects, uint32_t object, const fcull_frustum *frustum);

/* Whether a visible object is inside some plane by less than that plane's tolerance. */
bool drop_is_forgiven(const object_table *objects, uint32_t object, const fcull_frustum *frustum,
                      const check_options *options);

/* For qsort: the farthest from being right first, and then in scene order. */
int dispute_compare(const void *a, const void *b);

#endif
