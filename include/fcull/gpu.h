/* Culling on a GPU, by Vulkan 1.0 compute. There are two ways to use it.
 *
 * A culler of the strategy "gpu" opens a device of its own, and delivers ascending lists that hold
 * exactly what every other strategy finds. It calls the system's Vulkan driver, which does not use
 * the allocator or task hooks, and needs a stack of the usual size. Its refit uploads the whole
 * scene again.
 *
 * A plan is for an engine that runs fcull's shader on its own device, and draws from the result
 * there. It makes no Vulkan call. */
#ifndef FCULL_PUBLIC_GPU_H
#define FCULL_PUBLIC_GPU_H

#include "fcull/culler.h"

FCULL_BEGIN_DECLARATIONS

/* ---- The culler */

/* Times are in nanoseconds. All but `bytes` add up from the culler's creation on. */
typedef struct {
    const char *device; /* its name, which lasts as long as the culler */
    bool is_software;   /* the driver runs the shader on the CPU */
    size_t bytes;       /* of the scene on the device */

    double startup_ns; /* opening the device, compiling the shader, and each thread's buffers */
    double build_ns;   /* building and packing the BVH, on the host */
    double upload_ns;

    size_t views;       /* how many have been answered */
    size_t unsure;      /* objects that the device left to the host */
    double device_ns;   /* running the shader, by the device's clock */
    double judge_ns;    /* deciding the unsure objects, on the host */
    double readback_ns; /* copying results to the host, by the device's clock */
} fcull_gpu_info;

/* False if the culler is of another strategy. */
bool fcull_gpu_describe(const fcull_culler *culler, fcull_gpu_info *info);

/* ---- Plans. The shader is installed as share/fcull/shader/cull.spv, beside its source. */

/* The shader's storage buffers, in descriptor set 0. An engine writes VIEWS, reads INSTANCES, and
 * shares DRAWS. The others are the shader's own. */
enum {
    /* The scene. These never change. */
    FCULL_GPU_NODES,
    FCULL_GPU_BLOCKS,
    FCULL_GPU_GAPS,
    FCULL_GPU_RULES,
    FCULL_GPU_SLOTS,
    FCULL_GPU_OBJECTS,
    FCULL_GPU_DRAW_STARTS,

    FCULL_GPU_VIEWS, /* packed views, end to end */
    FCULL_GPU_QUEUE, /* also an indirect buffer: it starts with a VkDispatchIndirectCommand */
    FCULL_GPU_UNSURE,
    FCULL_GPU_MASKS,
    FCULL_GPU_SUMS,
    FCULL_GPU_INSTANCES, /* 32-bit object numbers: by view, then by draw, then ascending */
    /* A VkDrawIndexedIndirectCommand for each view and draw, by view. The shader writes
     * instanceCount and firstInstance, and leaves the other three fields to the engine. */
    FCULL_GPU_DRAWS,
    FCULL_GPU_BINDING_COUNT,
};

#define FCULL_GPU_PASS_COUNT 9
#define FCULL_GPU_MAX_VIEWS 128
#define FCULL_GPU_MAX_STEPS 16

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    const uint32_t *draw_of; /* for each object, a number below draw_count; NULL for one draw */
    size_t draw_count;
    size_t views;     /* the most to cull at once; 0 means 1 */
    unsigned threads; /* for the build; 0 means 1 */
} fcull_gpu_plan_options;

typedef struct fcull_gpu_plan fcull_gpu_plan;

/* Packs the scene as it is now. The plan needs neither the scene nor `draw_of` afterwards. */
fcull_gpu_plan *fcull_gpu_plan_create(const fcull_scene *scene,
                                      const fcull_gpu_plan_options *options, fcull_error *error);

void fcull_gpu_plan_free(fcull_gpu_plan *plan);

typedef struct {
    size_t size;      /* in bytes; never 0 */
    const void *data; /* what to upload, which belongs to the plan; NULL if nothing */
} fcull_gpu_buffer;

typedef struct {
    size_t views;     /* the most at once; fewer than were asked for if the scene is large */
    size_t view_size; /* in bytes */
    fcull_gpu_buffer buffers[FCULL_GPU_BINDING_COUNT];
} fcull_gpu_plan_info;

fcull_gpu_plan_info fcull_gpu_plan_describe(const fcull_gpu_plan *plan);

/* Writes up to view_size bytes to `packed`, which must be aligned to 4. */
void fcull_gpu_pack_view(const fcull_gpu_plan *plan, const fcull_frustum *frustum, void *packed);

/* One dispatch. Each must see the writes of those before it, so put a barrier between them. */
typedef struct {
    uint32_t pass;          /* the pipeline, as the value of specialization constant 0 */
    uint32_t constants[20]; /* to push, from offset 0 */
    bool indirect;          /* dispatch from the start of FCULL_GPU_QUEUE, in place of `groups` */
    uint32_t groups[3];
} fcull_gpu_step;

typedef struct {
    fcull_gpu_step steps[FCULL_GPU_MAX_STEPS];
    size_t count;
} fcull_gpu_steps;

/* The dispatches that fill INSTANCES and DRAWS for the first `views` packed views, from 1 to the
 * plan's most. With no host to ask, they keep every object that the device is unsure of. So they
 * list all that a culler would, and a few more. */
void fcull_gpu_plan_steps(const fcull_gpu_plan *plan, size_t views, fcull_gpu_steps *steps);

FCULL_END_DECLARATIONS

#endif
