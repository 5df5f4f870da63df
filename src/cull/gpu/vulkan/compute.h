/* Running a compute shader: its pipelines, and the commands that a thread submits. Destroy either
 * whatever creating it returned. */
#ifndef FCULL_CULL_GPU_VULKAN_COMPUTE_H
#define FCULL_CULL_GPU_VULKAN_COMPUTE_H

#include "cull/gpu/vulkan/device.h"

/* SPIR-V. The Makefile turns NAME.comp into these two, as NAME_comp and NAME_comp_size. */
extern const uint32_t cull_comp[];
extern const size_t cull_comp_size;

/* A shader that has the bindings and push constants of fcull/gpu.h, with a pipeline for each pass.
 */
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkShaderModule module;
    VkPipeline passes[FCULL_GPU_PASS_COUNT];
} gpu_program;

bool program_create(const gpu_device *device, const uint32_t *code, size_t size,
                    uint32_t pass_count, gpu_program *program, fcull_error *error);
void program_destroy(const gpu_device *device, gpu_program *program);

/* One thread's means to run a program on one set of buffers. */
typedef struct {
    gpu_device *device;
    const gpu_program *program;
    VkBuffer queue_buffer; /* for indirect steps */
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptors;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps;
    double device_ns, readback_ns; /* totals of its submissions; NaN if the device has no clock */
} gpu_stream;

bool stream_create(gpu_device *device, const gpu_program *program,
                   const gpu_buffer bindings[FCULL_GPU_BINDING_COUNT], gpu_stream *stream,
                   fcull_error *error);
void stream_destroy(gpu_stream *stream);

/* From the start of one buffer to some offset in another. A size of 0 copies nothing. */
typedef struct {
    const gpu_buffer *from, *to;
    size_t size, to_offset;
} gpu_copy;

/* These happen in order, and each sees what those before it wrote. Any may be left out. */
typedef struct {
    gpu_copy upload;
    const fcull_gpu_steps *steps;
    gpu_copy readback;
} gpu_submission;

/* Returns when the device has finished, and the host can read what it wrote. */
bool stream_run(gpu_stream *stream, const gpu_submission *work, fcull_error *error);

/* stream_run in two halves, for a caller that records other commands between them. */
bool stream_begin(gpu_stream *stream, fcull_error *error);
bool stream_finish(gpu_stream *stream, fcull_error *error);

/* Fills a buffer in device memory, through one in host memory of any size. */
bool stream_upload(gpu_stream *stream, const void *data, const gpu_buffer *staging,
                   const gpu_buffer *to, fcull_error *error);

#endif
