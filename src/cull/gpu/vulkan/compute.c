#include "cull/gpu/vulkan/compute.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { CONSTANTS_SIZE = sizeof((fcull_gpu_step){0}.constants) };
enum { STAMP_BEGUN, STAMP_COMPUTED, STAMP_READ_BACK, STAMP_COUNT };

/* ---- Programs */

static bool create_layouts(const gpu_device *device, gpu_program *program, fcull_error *error)
{
    const size_t most = min_size(device->limits.maxPerStageDescriptorStorageBuffers,
                                 device->limits.maxDescriptorSetStorageBuffers);
    if (most < FCULL_GPU_BINDING_COUNT) {
        error_set(error, FCULL_DEVICE_FAILED,
                  "%s allows a shader %zu storage buffers, and fcull's needs %d", device->name,
                  most, FCULL_GPU_BINDING_COUNT);
        return false;
    }
    VkDescriptorSetLayoutBinding bindings[FCULL_GPU_BINDING_COUNT];
    for (uint32_t i = 0; i < FCULL_GPU_BINDING_COUNT; i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){.binding = i,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .descriptorCount = 1,
                                           .stageFlags = VK_SHADER_STAGE_ALL};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = FCULL_GPU_BINDING_COUNT,
        .pBindings = bindings};
    const char *doing = "lay out the shader's buffers";
    if (!DEVICE_MAKE(
            device, program->set_layout,
            device->vkCreateDescriptorSetLayout(device->handle, &set, NULL, &program->set_layout),
            doing, error))
        return false;
    const VkPushConstantRange constants = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                           .size = CONSTANTS_SIZE};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &program->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &constants};
    return DEVICE_MAKE(
        device, program->layout,
        device->vkCreatePipelineLayout(device->handle, &layout, NULL, &program->layout), doing,
        error);
}

static VkResult create_pipeline(const gpu_device *device, gpu_program *program, uint32_t pass)
{
    const VkSpecializationMapEntry entry = {.constantID = 0, .size = sizeof pass};
    const VkSpecializationInfo specialization = {
        .mapEntryCount = 1, .pMapEntries = &entry, .dataSize = sizeof pass, .pData = &pass};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = program->module,
                  .pName = "main",
                  .pSpecializationInfo = &specialization},
        .layout = program->layout};
    return device->vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                            &program->passes[pass]);
}

bool program_create(const gpu_device *device, const uint32_t *code, size_t size,
                    uint32_t pass_count, gpu_program *program, fcull_error *error)
{
    *program = (gpu_program){0};
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    if (!create_layouts(device, program, error) ||
        !DEVICE_MAKE(device, program->module,
                     device->vkCreateShaderModule(device->handle, &module, NULL, &program->module),
                     "load the shader", error))
        return false;
    for (uint32_t pass = 0; pass < pass_count; pass++) {
        if (!device_check(device, create_pipeline(device, program, pass), "compile the shader",
                          error))
            return false;
    }
    return true;
}

void program_destroy(const gpu_device *device, gpu_program *program)
{
    for (size_t pass = 0; pass < FCULL_GPU_PASS_COUNT; pass++)
        device->vkDestroyPipeline(device->handle, program->passes[pass], NULL);
    device->vkDestroyShaderModule(device->handle, program->module, NULL);
    device->vkDestroyPipelineLayout(device->handle, program->layout, NULL);
    device->vkDestroyDescriptorSetLayout(device->handle, program->set_layout, NULL);
}

/* ---- Making streams */

static bool create_descriptors(gpu_stream *stream, const gpu_buffer *bindings, fcull_error *error)
{
    const gpu_device *device = stream->device;
    const char *doing = "bind the shader's buffers";
    const VkDescriptorPoolSize size = {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .descriptorCount = FCULL_GPU_BINDING_COUNT};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    if (!DEVICE_MAKE(
            device, stream->descriptor_pool,
            device->vkCreateDescriptorPool(device->handle, &pool, NULL, &stream->descriptor_pool),
            doing, error))
        return false;
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = stream->descriptor_pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &stream->program->set_layout};
    if (!device_check(device,
                      device->vkAllocateDescriptorSets(device->handle, &set, &stream->descriptors),
                      doing, error))
        return false;
    for (uint32_t i = 0; i < FCULL_GPU_BINDING_COUNT; i++) {
        const VkDescriptorBufferInfo whole = {.buffer = bindings[i].handle, .range = VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = stream->descriptors,
                                            .dstBinding = i,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .pBufferInfo = &whole};
        device->vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    return true;
}

static bool create_commands(gpu_stream *stream, fcull_error *error)
{
    const gpu_device *device = stream->device;
    const char *doing = "make a command buffer";
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = device->queue_family};
    if (!DEVICE_MAKE(
            device, stream->command_pool,
            device->vkCreateCommandPool(device->handle, &pool, NULL, &stream->command_pool), doing,
            error))
        return false;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = stream->command_pool,
        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1};
    if (!device_check(
            device, device->vkAllocateCommandBuffers(device->handle, &commands, &stream->commands),
            doing, error))
        return false;
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!DEVICE_MAKE(device, stream->fence,
                     device->vkCreateFence(device->handle, &fence, NULL, &stream->fence), doing,
                     error))
        return false;
    const VkQueryPoolCreateInfo stamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                          .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                          .queryCount = STAMP_COUNT};
    return DEVICE_MAKE(
        device, stream->timestamps,
        device->vkCreateQueryPool(device->handle, &stamps, NULL, &stream->timestamps), doing,
        error);
}

bool stream_create(gpu_device *device, const gpu_program *program,
                   const gpu_buffer bindings[FCULL_GPU_BINDING_COUNT], gpu_stream *stream,
                   fcull_error *error)
{
    *stream = (gpu_stream){
        .device = device, .program = program, .queue_buffer = bindings[FCULL_GPU_QUEUE].handle};
    return create_descriptors(stream, bindings, error) && create_commands(stream, error);
}

void stream_destroy(gpu_stream *stream)
{
    const gpu_device *device = stream->device;
    if (!device)
        return;
    device->vkDestroyQueryPool(device->handle, stream->timestamps, NULL);
    device->vkDestroyFence(device->handle, stream->fence, NULL);
    device->vkDestroyCommandPool(device->handle, stream->command_pool, NULL);
    device->vkDestroyDescriptorPool(device->handle, stream->descriptor_pool, NULL);
}

/* ---- Recording */

/* Makes all that was written so far visible to every later command, and to the host. */
static void record_barrier(const gpu_stream *stream)
{
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                        VK_PIPELINE_STAGE_TRANSFER_BIT |
                                        VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    const VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const VkAccessFlags reads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT |
                                VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_HOST_READ_BIT;
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = writes,
                                     .dstAccessMask = reads | writes};
    stream->device->vkCmdPipelineBarrier(stream->commands, stages,
                                         stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                                         NULL, 0, NULL);
}

static void record_copy(const gpu_stream *stream, const gpu_copy *copy)
{
    if (!copy->size)
        return;
    const VkBufferCopy region = {.dstOffset = copy->to_offset, .size = copy->size};
    stream->device->vkCmdCopyBuffer(stream->commands, copy->from->handle, copy->to->handle, 1,
                                    &region);
    record_barrier(stream);
}

static void record_steps(const gpu_stream *stream, const fcull_gpu_steps *steps)
{
    const gpu_device *device = stream->device;
    const gpu_program *program = stream->program;
    device->vkCmdBindDescriptorSets(stream->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                    program->layout, 0, 1, &stream->descriptors, 0, NULL);
    for (const fcull_gpu_step *step = steps->steps; step < steps->steps + steps->count; step++) {
        device->vkCmdBindPipeline(stream->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                  program->passes[step->pass]);
        device->vkCmdPushConstants(stream->commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT,
                                   0, CONSTANTS_SIZE, step->constants);
        if (step->indirect)
            device->vkCmdDispatchIndirect(stream->commands, stream->queue_buffer, 0);
        else
            device->vkCmdDispatch(stream->commands, step->groups[0], step->groups[1],
                                  step->groups[2]);
        record_barrier(stream);
    }
}

static void record_timestamp(const gpu_stream *stream, uint32_t stamp)
{
    if (stream->device->timestamp_bits)
        stream->device->vkCmdWriteTimestamp(stream->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                            stream->timestamps, stamp);
}

/* ---- Running */

bool stream_begin(gpu_stream *stream, fcull_error *error)
{
    const gpu_device *device = stream->device;
    const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result = device->vkResetCommandPool(device->handle, stream->command_pool, 0);
    if (result == VK_SUCCESS)
        result = device->vkBeginCommandBuffer(stream->commands, &once);
    return device_check(device, result, "record commands", error);
}

static VkResult submit_and_wait(const gpu_stream *stream)
{
    gpu_device *device = stream->device;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &stream->commands};
    pthread_mutex_lock(&device->queue_lock);
    VkResult result = device->vkQueueSubmit(device->queue, 1, &submit, stream->fence);
    pthread_mutex_unlock(&device->queue_lock);
    if (result == VK_SUCCESS)
        result = device->vkWaitForFences(device->handle, 1, &stream->fence, VK_TRUE, UINT64_MAX);
    if (result != VK_SUCCESS) { /* nothing may be destroyed while the device could still use it */
        pthread_mutex_lock(&device->queue_lock);
        (void)device->vkQueueWaitIdle(device->queue);
        pthread_mutex_unlock(&device->queue_lock);
    }
    return result;
}

bool stream_finish(gpu_stream *stream, fcull_error *error)
{
    const gpu_device *device = stream->device;
    VkResult result = device->vkEndCommandBuffer(stream->commands);
    if (result == VK_SUCCESS)
        result = device->vkResetFences(device->handle, 1, &stream->fence);
    if (result == VK_SUCCESS)
        result = submit_and_wait(stream);
    return device_check(device, result, "run commands", error);
}

/* A clock with few bits wraps. */
static double ns_between(const gpu_device *device, uint64_t earlier, uint64_t later)
{
    const uint64_t ticks = (later - earlier) & (UINT64_MAX >> (64 - device->timestamp_bits));
    return (double)ticks * (double)device->limits.timestampPeriod;
}

static bool add_up_times(gpu_stream *stream, fcull_error *error)
{
    const gpu_device *device = stream->device;
    if (!device->timestamp_bits) {
        stream->device_ns = stream->readback_ns = (double)NAN;
        return true;
    }
    uint64_t stamps[STAMP_COUNT];
    const VkResult result = device->vkGetQueryPoolResults(
        device->handle, stream->timestamps, 0, STAMP_COUNT, sizeof stamps, stamps, sizeof *stamps,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (!device_check(device, result, "read its clock", error))
        return false;
    stream->device_ns += ns_between(device, stamps[STAMP_BEGUN], stamps[STAMP_COMPUTED]);
    stream->readback_ns += ns_between(device, stamps[STAMP_COMPUTED], stamps[STAMP_READ_BACK]);
    return true;
}

bool stream_run(gpu_stream *stream, const gpu_submission *work, fcull_error *error)
{
    if (!stream_begin(stream, error))
        return false;
    stream->device->vkCmdResetQueryPool(stream->commands, stream->timestamps, 0, STAMP_COUNT);
    record_timestamp(stream, STAMP_BEGUN);
    record_copy(stream, &work->upload);
    if (work->steps)
        record_steps(stream, work->steps);
    record_timestamp(stream, STAMP_COMPUTED);
    record_copy(stream, &work->readback);
    record_timestamp(stream, STAMP_READ_BACK);
    return stream_finish(stream, error) && add_up_times(stream, error);
}

bool stream_upload(gpu_stream *stream, const void *data, const gpu_buffer *staging,
                   const gpu_buffer *to, fcull_error *error)
{
    for (size_t at = 0; at < to->size; at += staging->size) {
        const gpu_copy piece = {.from = staging,
                                .to = to,
                                .size = min_size(to->size - at, staging->size),
                                .to_offset = at};
        memcpy(staging->mapped, (const char *)data + at, piece.size);
        if (!stream_begin(stream, error))
            return false;
        record_copy(stream, &piece);
        if (!stream_finish(stream, error))
            return false;
    }
    return true;
}
