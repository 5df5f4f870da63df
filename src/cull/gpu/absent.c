/* The `gpu` strategy in a build that had no Vulkan headers or no shader compiler. */
#include "base/error.h"
#include "cull/gpu/gpu_culler.h"
#include "cull/strategies/strategy.h"

static void *refuse(const fcull_culler_type *type, const fcull_scene *scene,
                    const fcull_index_options *options, fcull_error *error)
{
    (void)type, (void)scene, (void)options;
    error_set(error, FCULL_DEVICE_FAILED,
              "this fcull was built without Vulkan; install its headers and glslangValidator "
              "(Debian: libvulkan-dev glslang-tools, or make deps), and build it again");
    return NULL;
}

const fcull_culler_type GPU_CULLER = {.name = GPU_STRATEGY, .create = refuse, .on_device = true};

bool gpu_culler_describe(void *state, fcull_gpu_info *info)
{
    (void)state, (void)info;
    return false;
}
