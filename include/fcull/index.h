/* Indexes: culling one frustum at a time, on the calling thread. */
#ifndef FCULL_PUBLIC_INDEX_H
#define FCULL_PUBLIC_INDEX_H

#include "fcull/frustum.h"
#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

typedef struct fcull_index fcull_index;

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    const char *strategy; /* auto, scalar, simd, octree, bvh, grid, quadtree; for a culler, gpu */
    const char *isa;      /* auto, avx512, avx2, sse2, neon or portable */
    size_t queries;       /* how many are expected, for `auto` to weigh the build; 0 means many */
    unsigned threads;     /* for the build; 0 means 1 */
    const char *device;   /* for gpu: its number from 0, or part of its name; NULL for the best */
} fcull_index_options;

/* The scene must outlive the index. */
fcull_index *fcull_index_build(const fcull_scene *scene, const fcull_index_options *options,
                               fcull_error *error);

/* Catches up with the listed objects, which have been added, changed or removed. They may come in
 * any order, and more than once. Queries then give what a fresh index would, and stay fast however
 * far objects move. After a failure, refit again with the same list or free the index. */
bool fcull_index_refit(fcull_index *index, const uint32_t *changed, size_t count,
                       fcull_error *error);

void fcull_index_free(fcull_index *index);

/* ---- Queries */

/* Working memory for one thread's queries, of any index or culler of one scene. */
typedef struct fcull_scratch fcull_scratch;

fcull_scratch *fcull_scratch_create(const fcull_scene *scene, fcull_error *error);

/* Makes room for the objects that were added since. It costs nothing if there is room. */
bool fcull_scratch_reserve(fcull_scratch *scratch, const fcull_scene *scene, fcull_error *error);

/* Makes this scratch's queries use that instruction set; NULL goes back to each index's own. */
bool fcull_scratch_set_isa(fcull_scratch *scratch, const char *isa, fcull_error *error);

void fcull_scratch_free(fcull_scratch *scratch);

typedef struct {
    const uint32_t *objects; /* valid until the scratch is used again */
    size_t count;
    size_t nodes_visited; /* these two depend on the strategy, not on the machine */
    size_t objects_tested;
    bool sorted; /* whether the objects are known to ascend; if not, they have no fixed order */
} fcull_visible;

/* Finds the objects that the frustum keeps. Never allocates or fails. */
fcull_visible fcull_query(const fcull_index *index, const fcull_frustum *frustum,
                          fcull_scratch *scratch);

/* ---- Looking inside */

typedef struct {
    const char *strategy; /* never "auto", but what that chose */
    const char *isa;      /* "none" for `scalar`, which has no kernel */
    size_t bytes;
} fcull_index_info;

fcull_index_info fcull_index_describe(const fcull_index *index);

/* A node or leaf of an index, for drawing it. */
typedef struct {
    double min[3], max[3];
    size_t level; /* 0 for a root */
    size_t objects;
    bool is_leaf;
} fcull_index_box;

void fcull_index_visit_boxes(const fcull_index *index,
                             void (*visit)(void *context, const fcull_index_box *box),
                             void *context);

/* The i-th instruction set that fcull knows, fastest first; NULL past the last. */
const char *fcull_isa_name(size_t i);

/* The proper name of an instruction set, or of the fastest for "auto" or NULL. Fails if it is
 * unknown, or this CPU lacks it. */
const char *fcull_isa_find(const char *name, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
