#include "scene/provenance.h"

#include "base/memory.h"

bool provenance_add_origin(scene_provenance *provenance, size_t object, fcull_origin origin,
                           fcull_error *error)
{
    if (!RESERVE(provenance->origins, provenance->origin_capacity, object + 1))
        return fail_memory(error);
    while (provenance->origin_count < object)
        provenance->origins[provenance->origin_count++] = NO_ORIGIN;
    provenance->origins[provenance->origin_count++] = origin;
    return true;
}

void provenance_free(scene_provenance *provenance)
{
    release(provenance->origins);
}
