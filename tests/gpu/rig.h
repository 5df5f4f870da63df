/* A shader on a device, with all its buffers where the host can reach them. */
#ifndef FCULL_TESTS_GPU_RIG_H
#define FCULL_TESTS_GPU_RIG_H

#include "cull/gpu/vulkan/compute.h"
#include "support/testing.h"

static fcull_error problem;

#define SUCCEEDS(call) ((call) ? (void)0 : failure("%s: %s", #call, problem.message))

typedef struct {
    gpu_device *device;
    gpu_program program;
    gpu_buffer buffers[FCULL_GPU_BINDING_COUNT];
    gpu_stream stream;
} rig;

/* The rig must have its device and program. Buffers without data start as zeros. */
static inline void rig_fill(rig *test, const fcull_gpu_buffer wanted[FCULL_GPU_BINDING_COUNT])
{
    for (size_t i = 0; i < FCULL_GPU_BINDING_COUNT; i++) {
        gpu_buffer *buffer = &test->buffers[i];
        SUCCEEDS(buffer_create(test->device, max_size(wanted[i].size, 4), IN_HOST_MEMORY, buffer,
                               &problem));
        memset(buffer->mapped, 0, buffer->size);
        if (wanted[i].data)
            memcpy(buffer->mapped, wanted[i].data, wanted[i].size);
    }
    SUCCEEDS(stream_create(test->device, &test->program, test->buffers, &test->stream, &problem));
}

static inline void rig_free(rig *test)
{
    stream_destroy(&test->stream);
    for (size_t i = 0; i < FCULL_GPU_BINDING_COUNT; i++)
        buffer_destroy(test->device, &test->buffers[i]);
    program_destroy(test->device, &test->program);
    device_close(test->device);
}

#endif
