/* Accessors: typed arrays in buffer views, perhaps quantised or sparse. */
#ifndef FCULL_IO_GLTF_ACCESSORS_H
#define FCULL_IO_GLTF_ACCESSORS_H

#include "geometry/vector.h"
#include "io/gltf/document.h"

/* Opens no buffer. */
bool gltf_accessor_count(gltf_file *file, uint32_t index, uint64_t *count);

/* Opens its buffers and checks that it lies within them, but decodes nothing. */
bool gltf_accessor_check(gltf_file *file, uint32_t index);

typedef struct {
    float *numbers; /* all finite */
    size_t count;   /* of elements */
} gltf_values;

/* Each element must have `width` numbers. Free the numbers whatever this returns. */
bool gltf_accessor_values(gltf_file *file, uint32_t index, size_t width, gltf_values *values);

/* The box around a VEC3 accessor: its min and max, or failing those its data. With neither, as
 * when `is_draco` and there are no min and max, the box is as large as floats go. */
bool gltf_accessor_box(gltf_file *file, uint32_t index, bool is_draco, aabb *box);

#endif
