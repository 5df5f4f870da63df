/* Indexes: culling one frustum at a time on the calling thread. */
#ifndef FCULL_PUBLIC_INDEX_H
#define FCULL_PUBLIC_INDEX_H

#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

typedef struct fcull_index fcull_index;
typedef struct fcull_scratch fcull_scratch;

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    const char *strategy; /* auto, scalar, simd, octree, bvh, grid or quadtree */
    const char *isa;      /* auto, avx512, avx2, sse2, neon or portable */
    size_t queries;       /* how many are expected, for `auto` to weigh the build; 0 means many */
    unsigned threads;     /* for the build; 0 means 1 */
} fcull_index_options;

/* The scene must outlive the index. */
fcull_index *fcull_index_build(const fcull_scene *scene, const fcull_index_options *options,
                               fcull_error *error);

/* Catches up with fcull_scene_set_bounds on the listed objects. Queries then give what a fresh
 * index would, though a tree slows as objects stray from their first neighbours. After a failure,
 * refit again or free the index. */
bool fcull_index_refit(fcull_index *index, const uint32_t *moved, size_t count, fcull_error *error);

void fcull_index_free(fcull_index *index);

/* Working memory for one thread's queries, of any index of this scene. */
fcull_scratch *fcull_scratch_create(const fcull_scene *scene, fcull_error *error);
void fcull_scratch_free(fcull_scratch *scratch);

typedef struct {
    const uint32_t *objects; /* in no fixed order; valid until the scratch is used again */
    size_t count;
    size_t nodes_visited; /* these two depend on the strategy, not on the machine */
    size_t objects_tested;
} fcull_visible;

/* Finds the objects that the frustum keeps. Never allocates or fails. */
fcull_visible fcull_query(const fcull_index *index, const fcull_frustum *frustum,
                          fcull_scratch *scratch);

FCULL_END_DECLARATIONS

#endif
