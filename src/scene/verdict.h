/* The one place that decides whether a camera sees an object. Every strategy either asks it or
 * has proved what it would say, so a rule that is added here must be added to the kernel's filters
 * too. A rule that only removes more objects is simpler as a refining stage: see cull/batch.c. */
#ifndef FCULL_SCENE_VERDICT_H
#define FCULL_SCENE_VERDICT_H

#include "scene/object_table.h"

/* With the reason and the least margin, for callers that explain. */
fcull_verdict verdict_of(const object_table *objects, size_t object, const fcull_frustum *frustum);

/* These write the visible ones of a range or list of objects to `visible`, and count them. The
 * order is kept, and `visible` may be the list itself. */
size_t verdict_keep_range(const object_table *objects, size_t begin, size_t end,
                          const fcull_frustum *frustum, uint32_t *visible);
size_t verdict_keep_listed(const object_table *objects, const uint32_t *listed, size_t count,
                           const fcull_frustum *frustum, uint32_t *visible);

/* verdict_keep_range, with all the planes tested at once. The plain one stays the reference, since
 * saved baselines measure every strategy against its time. */
size_t verdict_keep_range_quickly(const object_table *objects, size_t begin, size_t end,
                                  const fcull_frustum *frustum, uint32_t *visible);

typedef size_t range_judge(const object_table *objects, size_t begin, size_t end,
                           const fcull_frustum *frustum, uint32_t *visible);

#endif
