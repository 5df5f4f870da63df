/* One thread's buffers on the device, and the round trips that answer a request with them. */
#ifndef FCULL_CULL_GPU_VULKAN_WORKSPACE_H
#define FCULL_CULL_GPU_VULKAN_WORKSPACE_H

#include "cull/gpu/plan.h"
#include "cull/gpu/vulkan/compute.h"

/* The bindings before this one are the scene's, and all threads share them. */
enum { SCENE_BINDINGS = FCULL_GPU_VIEWS };

/* A scene that is on a device. */
typedef struct {
    gpu_device *device;
    const gpu_program *program;
    const object_table *objects;
    fcull_gpu_plan *plan;
    gpu_buffer buffers[SCENE_BINDINGS];
} resident_scene;

typedef struct workspace workspace;

workspace *workspace_create(const resident_scene *scene, fcull_error *error);

/* Accepts NULL. */
void workspace_free(workspace *space);

/* Fills the scene's buffers from its plan. */
bool workspace_upload_scene(workspace *space, fcull_error *error);

/* As fcull_culler_query. `spent` gets the counts and times of this request alone. */
bool workspace_answer(workspace *space, const fcull_request *request, fcull_gpu_info *spent,
                      fcull_error *error);

#endif
