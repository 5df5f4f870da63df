/* fcull: batch frustum culling that never drops a visible object.
 *
 * Load or create a scene, build an index over it, then query the index with frusta.
 *
 * Visible. A frustum is a set of world-space planes with unit normals pointing inward. An object
 * is culled when its bounds lie wholly behind one plane, or by a layer or distance rule. Touching
 * is visible, and so is a large object beside a corner that no single plane excludes. Rounding
 * errs toward visible, by less than 1e-9 of the largest coordinate involved. Every strategy and
 * instruction set returns the same set.
 *
 * Errors. A function that takes an fcull_error returns NULL or false on failure, and leaves its
 * arguments as they were. It fills the error in, unless that is NULL. Nothing prints or exits. The
 * `free` functions accept NULL. An object or camera number out of range is a programming error.
 *
 * Threads. Threads may share a scene, an index and a culler while none is being changed; each
 * needs its own scratch. A stack of 64 KiB is enough for any call but a GPU driver's.
 *
 * Files. Threads may load scenes at the same time. While a file is read or written, keep LC_NUMERIC
 * at "C", and do not call setlocale, cJSON_InitHooks or cJSON_GetErrorPtr. */
#ifndef FCULL_H
#define FCULL_H

#include "fcull/base.h"
#include "fcull/batch.h"
#include "fcull/camera.h"
#include "fcull/culler.h"
#include "fcull/files.h"
#include "fcull/frustum.h"
#include "fcull/gltf.h"
#include "fcull/gpu.h"
#include "fcull/index.h"
#include "fcull/motion.h"
#include "fcull/occlusion.h"
#include "fcull/plugin_loader.h"
#include "fcull/prune.h"
#include "fcull/scene.h"
#include "fcull/verdict.h"

#endif
