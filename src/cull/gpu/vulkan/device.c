#include "cull/gpu/vulkan/device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define LOADER "libvulkan.so.1"
#define NO_DEVICE                                                                                  \
    "there is no Vulkan device; install the GPU's driver (Debian: mesa-vulkan-drivers, which "     \
    "also has a software device)"

#define fail_device(error, ...) (error_set(error, FCULL_DEVICE_FAILED, __VA_ARGS__), false)

enum { MAX_DEVICES = 64, MAX_QUEUE_FAMILIES = 32 }; /* any more are passed over */

bool device_check(const gpu_device *device, VkResult result, const char *doing, fcull_error *error)
{
    const char *name = device->name;
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        error_set(error, FCULL_NO_MEMORY, "%s: cannot %s: out of memory on the %s", name, doing,
                  result == VK_ERROR_OUT_OF_HOST_MEMORY ? "host" : "device");
        return false;
    case VK_ERROR_DEVICE_LOST:
        return fail_device(error, "%s: cannot %s: the device was lost, by a reset or a fault", name,
                           doing);
    default:
        return fail_device(error, "%s: cannot %s: Vulkan error %d", name, doing, (int)result);
    }
}

/* ---- The loader */

static bool create_instance(gpu_device *device, fcull_error *error)
{
    device->loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
    void *entry = device->loader ? dlsym(device->loader, "vkGetInstanceProcAddr") : NULL;
    if (!entry)
        return fail_device(error, "cannot load Vulkan: %s; install its loader (Debian: libvulkan1)",
                           dlerror());
    memcpy(&device->vkGetInstanceProcAddr, &entry, sizeof entry);

    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "fcull",
                                           .apiVersion = VK_API_VERSION_1_0};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    const PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)device->vkGetInstanceProcAddr(NULL, "vkCreateInstance");
    VkInstance instance;
    const VkResult result = create(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return fail_device(error, NO_DEVICE);
    if (!device_check(device, result, "start", error))
        return false;
    device->instance = instance;

    /* They are all of Vulkan 1.0, so every loader has them. */
#define FETCH(function)                                                                            \
    device->function = (PFN_##function)device->vkGetInstanceProcAddr(instance, #function);
    VULKAN_FUNCTIONS(FETCH)
#undef FETCH
    return true;
}

/* ---- Choosing a device */

typedef struct {
    VkPhysicalDevice handles[MAX_DEVICES];
    uint32_t count;
} device_list;

static int preference(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 0;
    default:
        return 1;
    }
}

static uint32_t best_device(const gpu_device *device, const device_list *all)
{
    uint32_t best = 0;
    int best_preference = -1;
    for (uint32_t i = 0; i < all->count; i++) {
        VkPhysicalDeviceProperties properties;
        device->vkGetPhysicalDeviceProperties(all->handles[i], &properties);
        if (preference(properties.deviceType) > best_preference) {
            best = i;
            best_preference = preference(properties.deviceType);
        }
    }
    return best;
}

/* Digits alone are a device's number, or failing that part of its name, as in "4090". */
static bool find_device(const gpu_device *device, const device_list *all, const char *wanted,
                        uint32_t *found, fcull_error *error)
{
    const size_t digits = strspn(wanted, "0123456789");
    const bool is_number = digits > 0 && !wanted[digits];
    if (is_number && strtoul(wanted, NULL, 10) < all->count) {
        *found = (uint32_t)strtoul(wanted, NULL, 10);
        return true;
    }
    /* A shorter number is a device that is not there, whatever digits the names have. */
    const bool may_be_name = is_number ? digits >= 3 : wanted[0] != '\0';
    char names[768] = "";
    size_t matches = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        VkPhysicalDeviceProperties properties;
        device->vkGetPhysicalDeviceProperties(all->handles[i], &properties);
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%u: %.80s", i ? "; " : "", (unsigned)i,
                 properties.deviceName);
        if (may_be_name && strcasestr(properties.deviceName, wanted)) {
            *found = i;
            matches++;
        }
    }
    if (matches == 1)
        return true;
    return fail(error, "%s Vulkan device matches \"%.60s\"; choose from %s",
                matches ? "more than one" : "no", wanted, names);
}

static bool choose_device(gpu_device *device, const char *wanted, VkPhysicalDevice *chosen,
                          fcull_error *error)
{
    device_list all = {.count = MAX_DEVICES};
    const VkResult result =
        device->vkEnumeratePhysicalDevices(device->instance, &all.count, all.handles);
    /* The loader gives this error where it has drivers, and none finds its hardware. */
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && !all.count))
        return fail_device(error, NO_DEVICE);
    if (result != VK_INCOMPLETE && !device_check(device, result, "list the devices", error))
        return false;
    uint32_t number = best_device(device, &all);
    if (wanted && !find_device(device, &all, wanted, &number, error))
        return false;
    *chosen = all.handles[number];

    VkPhysicalDeviceProperties properties;
    device->vkGetPhysicalDeviceProperties(*chosen, &properties);
    device->vkGetPhysicalDeviceMemoryProperties(*chosen, &device->memory);
    memcpy(device->name, properties.deviceName, sizeof device->name);
    device->is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    device->limits = properties.limits;
    return true;
}

/* ---- Opening it */

static bool choose_queue(gpu_device *device, VkPhysicalDevice physical, VkQueueFlags needed,
                         fcull_error *error)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    device->vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & needed) == needed) {
            device->queue_family = i;
            device->timestamp_bits = families[i].timestampValidBits;
            return true;
        }
    }
    return fail_device(error, "%s cannot run compute shaders", device->name);
}

static bool create_device(gpu_device *device, const char *wanted,
                          const VkPhysicalDeviceFeatures *features, fcull_error *error)
{
    const VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | (features ? VK_QUEUE_GRAPHICS_BIT : 0);
    VkPhysicalDevice physical;
    if (!choose_device(device, wanted, &physical, error) ||
        !choose_queue(device, physical, needed, error))
        return false;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = device->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .pEnabledFeatures = features};
    if (!DEVICE_MAKE(device, device->handle,
                     device->vkCreateDevice(physical, &info, NULL, &device->handle), "open it",
                     error))
        return false;
    device->vkGetDeviceQueue(device->handle, device->queue_family, 0, &device->queue);
    return true;
}

gpu_device *device_open(const char *wanted, const VkPhysicalDeviceFeatures *features,
                        fcull_error *error)
{
    gpu_device *device = allocate(1, sizeof *device);
    if (!device) {
        (void)fail_memory(error);
        return NULL;
    }
    *device = (gpu_device){.name = "Vulkan", .queue_lock = PTHREAD_MUTEX_INITIALIZER};
    if (create_instance(device, error) && create_device(device, wanted, features, error))
        return device;
    device_close(device);
    return NULL;
}

void device_close(gpu_device *device)
{
    if (!device)
        return;
    if (device->handle)
        device->vkDestroyDevice(device->handle, NULL);
    if (device->instance)
        device->vkDestroyInstance(device->instance, NULL);
    if (device->loader)
        dlclose(device->loader);
    pthread_mutex_destroy(&device->queue_lock);
    release(device);
}

/* ---- Buffers */

/* The first of the allowed types that has all the flags; VK_MAX_MEMORY_TYPES if none has. */
static uint32_t find_memory_type(const gpu_device *device, uint32_t allowed,
                                 VkMemoryPropertyFlags flags)
{
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        if (allowed >> i & 1 && (device->memory.memoryTypes[i].propertyFlags & flags) == flags)
            return i;
    }
    return VK_MAX_MEMORY_TYPES;
}

/* Vulkan promises every buffer a local type and a coherent one. The host reads a cached one many
 * times faster. */
static uint32_t choose_memory_type(const gpu_device *device, uint32_t allowed, buffer_place place)
{
    if (place == IN_DEVICE_MEMORY)
        return find_memory_type(device, allowed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const uint32_t cached =
        find_memory_type(device, allowed, coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return cached < VK_MAX_MEMORY_TYPES ? cached : find_memory_type(device, allowed, coherent);
}

bool buffer_create(const gpu_device *device, size_t size, buffer_place place, gpu_buffer *buffer,
                   fcull_error *error)
{
    char doing[64];
    snprintf(doing, sizeof doing, "make a buffer of %zu bytes", size);
    *buffer = (gpu_buffer){.size = size};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    if (!DEVICE_MAKE(device, buffer->handle,
                     device->vkCreateBuffer(device->handle, &info, NULL, &buffer->handle), doing,
                     error))
        return false;

    VkMemoryRequirements needs;
    device->vkGetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    const VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_memory_type(device, needs.memoryTypeBits, place)};
    if (!DEVICE_MAKE(device, buffer->memory,
                     device->vkAllocateMemory(device->handle, &allocation, NULL, &buffer->memory),
                     doing, error))
        return false;
    VkResult result = device->vkBindBufferMemory(device->handle, buffer->handle, buffer->memory, 0);
    if (result == VK_SUCCESS && place == IN_HOST_MEMORY)
        result = device->vkMapMemory(device->handle, buffer->memory, 0, size, 0, &buffer->mapped);
    return device_check(device, result, doing, error);
}

void buffer_destroy(const gpu_device *device, gpu_buffer *buffer)
{
    device->vkDestroyBuffer(device->handle, buffer->handle, NULL);
    device->vkFreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (gpu_buffer){0};
}
