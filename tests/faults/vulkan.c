/* Linked into fcull-faulty between it and the Vulkan loader. FCULL_VULKAN_FAULT is one of:
 *   FUNCTION RESULT     every call of that function does nothing, and returns that number
 *   FUNCTION RESULT N   only its N-th call does; for vkAllocateMemory and vkQueueSubmit
 *   range N             a buffer may have only N bytes
 *   bindings N          a shader may have only N buffers */
#define VK_NO_PROTOTYPES
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static char subject[64];
static long value, failing_call;
static atomic_long calls;
static PFN_vkGetInstanceProcAddr real_lookup;
static PFN_vkVoidFunction real_function;

__attribute__((constructor)) static void start(void)
{
    const char *fault = getenv("FCULL_VULKAN_FAULT");
    if (!fault)
        return;
    const size_t length = strcspn(fault, " ");
    snprintf(subject, sizeof subject, "%.*s", (int)length, fault);
    char *rest;
    value = strtol(fault + length, &rest, 10);
    failing_call = strtol(rest, NULL, 10);
}

/* It stands in for a function of any type, as the caller removes the arguments. */
static VkResult fail_always(void)
{
    return (VkResult)value;
}

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *hooks, VkDeviceMemory *memory)
{
    if (++calls != failing_call)
        return ((PFN_vkAllocateMemory)real_function)(device, info, hooks, memory);
    memset(memory, 0xAB, sizeof *memory); /* a failed call's output is undefined */
    return fail_always();
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    if (++calls != failing_call)
        return ((PFN_vkQueueSubmit)real_function)(queue, count, work, fence);
    return fail_always();
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties)
{
    ((PFN_vkGetPhysicalDeviceProperties)real_function)(device, properties);
    if (strcmp(subject, "range") == 0)
        properties->limits.maxStorageBufferRange = (uint32_t)value;
    else
        properties->limits.maxPerStageDescriptorStorageBuffers = (uint32_t)value;
}

static PFN_vkVoidFunction look_up(VkInstance instance, const char *name)
{
    const PFN_vkVoidFunction found = real_lookup(instance, name);
    const bool is_limit = strncmp(subject, "vk", 2) != 0;
    if (strcmp(name, is_limit ? "vkGetPhysicalDeviceProperties" : subject) != 0)
        return found;
    real_function = found;
    if (is_limit)
        return (PFN_vkVoidFunction)get_properties;
    if (!failing_call)
        return (PFN_vkVoidFunction)fail_always;
    if (strcmp(name, "vkQueueSubmit") == 0)
        return (PFN_vkVoidFunction)submit;
    return (PFN_vkVoidFunction)allocate_memory;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names */
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name);

void *__wrap_dlsym(void *library, const char *name)
{
    void *found = __real_dlsym(library, name);
    if (!subject[0] || !found || strcmp(name, "vkGetInstanceProcAddr") != 0)
        return found;
    const PFN_vkGetInstanceProcAddr ours = look_up;
    memcpy(&real_lookup, &found, sizeof found);
    memcpy(&found, &ours, sizeof found);
    return found;
}
/* NOLINTEND(bugprone-reserved-identifier) */
