/* The `gpu` strategy. A build has either vulkan/culler.c or, without Vulkan, absent.c. */
#ifndef FCULL_CULL_GPU_GPU_CULLER_H
#define FCULL_CULL_GPU_GPU_CULLER_H

#include "fcull.h"

extern const fcull_culler_type GPU_CULLER;

/* As fcull_gpu_describe, for the state that GPU_CULLER created. */
bool gpu_culler_describe(void *state, fcull_gpu_info *info);

#endif
