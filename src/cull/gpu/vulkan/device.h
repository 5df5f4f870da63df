/* A Vulkan device and its buffers. The loader is opened at run time, so nothing links to it. */
#ifndef FCULL_CULL_GPU_VULKAN_DEVICE_H
#define FCULL_CULL_GPU_VULKAN_DEVICE_H

#define VK_NO_PROTOTYPES
#include <pthread.h>
#include <vulkan/vulkan_core.h>

#include "base/error.h"

/* clang-format off */
#define VULKAN_FUNCTIONS(X) \
    X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) \
    X(vkBeginCommandBuffer) X(vkBindBufferMemory) X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) \
    X(vkCmdCopyBuffer) X(vkCmdDispatch) X(vkCmdDispatchIndirect) X(vkCmdPipelineBarrier) \
    X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp) X(vkCreateBuffer) \
    X(vkCreateCommandPool) X(vkCreateComputePipelines) X(vkCreateDescriptorPool) \
    X(vkCreateDescriptorSetLayout) X(vkCreateDevice) X(vkCreateFence) X(vkCreatePipelineLayout) \
    X(vkCreateQueryPool) X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyCommandPool) \
    X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) X(vkDestroyDevice) \
    X(vkDestroyFence) X(vkDestroyInstance) X(vkDestroyPipeline) X(vkDestroyPipelineLayout) \
    X(vkDestroyQueryPool) X(vkDestroyShaderModule) X(vkEndCommandBuffer) \
    X(vkEnumeratePhysicalDevices) X(vkFreeMemory) X(vkGetBufferMemoryRequirements) \
    X(vkGetDeviceQueue) X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetQueryPoolResults) X(vkMapMemory) \
    X(vkQueueSubmit) X(vkQueueWaitIdle) X(vkResetCommandPool) X(vkResetFences) \
    X(vkUpdateDescriptorSets) X(vkWaitForFences)
/* clang-format on */

typedef struct {
    void *loader;
    VkInstance instance;
    VkDevice handle;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    bool is_software;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;

    VkQueue queue;
    pthread_mutex_t queue_lock;
    uint32_t queue_family;
    uint32_t timestamp_bits; /* 0 if the queue has no clock */

    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
#define DECLARE(function) PFN_##function function;
    VULKAN_FUNCTIONS(DECLARE)
#undef DECLARE
} gpu_device;

/* `wanted` is as fcull_index_options.device. `features` is NULL for a device that only computes;
 * otherwise it has those features, and its queue draws too. */
gpu_device *device_open(const char *wanted, const VkPhysicalDeviceFeatures *features,
                        fcull_error *error);

/* Accepts NULL. */
void device_close(gpu_device *device);

/* Whether a call succeeded. If not, the error says what could not be done, and why. */
bool device_check(const gpu_device *device, VkResult result, const char *doing, fcull_error *error);

/* device_check, for a call that makes a handle. A failed call leaves its output undefined, so this
 * clears it, and the owner can destroy all its handles alike. */
#define DEVICE_MAKE(device, handle, call, doing, error)                                            \
    (device_check(device, call, doing, error) || ((handle) = VK_NULL_HANDLE, false))

/* All zeros is none. */
typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t size;
    void *mapped; /* if it is IN_HOST_MEMORY; coherent, so it needs no flush */
} gpu_buffer;

typedef enum { IN_DEVICE_MEMORY, IN_HOST_MEMORY } buffer_place;

/* The buffer serves for storage, copies, indices and indirect commands. Destroy it whatever this
 * returns. */
bool buffer_create(const gpu_device *device, size_t size, buffer_place place, gpu_buffer *buffer,
                   fcull_error *error);
void buffer_destroy(const gpu_device *device, gpu_buffer *buffer);

#endif
