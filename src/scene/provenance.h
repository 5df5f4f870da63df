/* What a scene remembers of its glTF files. The reader fills it in; fcull/gltf.h reads it. */
#ifndef FCULL_SCENE_PROVENANCE_H
#define FCULL_SCENE_PROVENANCE_H

#include "base/error.h"

#define NO_ORIGIN ((fcull_origin){FCULL_NO_INDEX, FCULL_NO_INDEX, FCULL_NO_INDEX, FCULL_NO_INDEX})

/* All zeros is empty. */
typedef struct {
    uint32_t current_file; /* the place, among the paths, of the file that is being read */
    fcull_origin *origins; /* by object; those from `origin_count` on have none */
    size_t origin_count, origin_capacity;
} scene_provenance;

/* Records where an object came from. Objects must be recorded in order, but some may be left out.
 */
bool provenance_add_origin(scene_provenance *provenance, size_t object, fcull_origin origin,
                           fcull_error *error);

static inline fcull_origin provenance_origin(const scene_provenance *provenance, size_t object)
{
    return object < provenance->origin_count ? provenance->origins[object] : NO_ORIGIN;
}

void provenance_free(scene_provenance *provenance);

#endif
