#include "tool/analysis/selection.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

static bool mark_matches(const fcull_scene *scene, const char *pattern, uint32_t *marks,
                         fcull_error *error)
{
    const size_t count = fcull_camera_count(scene);
    const fcull_text exact = text_of(pattern);
    for (size_t i = 0; i < count; i++) {
        if (text_equal(fcull_camera_name(scene, i), exact)) {
            marks[i] = true;
            return true;
        }
    }
    bool matched = false;
    for (size_t i = 0; i < count; i++) {
        char name[NAME_SIZE];
        const fcull_text text = fcull_camera_name(scene, i);
        snprintf(name, sizeof name, "%.*s", TEXT_ARGS(text));
        if (fnmatch(pattern, name, 0) == 0)
            marks[i] = matched = true;
    }
    const fcull_text first = fcull_camera_name(scene, 0);
    return matched || fail(error, "no camera matches \"%.200s\"; the first of %zu is \"%.*s\"",
                           pattern, count, TEXT_BRIEF(first));
}

bool selection_make(selection *chosen, const fcull_scene *scene, const char *const *patterns,
                    size_t pattern_count, fcull_error *error)
{
    const size_t count = fcull_camera_count(scene);
    *chosen = (selection){scene, allocate_zeroed(count, sizeof *chosen->cameras), 0};
    if (!chosen->cameras)
        return fail_memory(error);
    if (!count)
        return fail(error, "the scene has no camera; add a file that has one, as in "
                           "`level.glb cameras.json`");
    for (size_t i = 0; i < pattern_count; i++) {
        if (!mark_matches(scene, patterns[i], chosen->cameras, error))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (pattern_count && !chosen->cameras[i])
            continue;
        fcull_frustum frustum;
        if (!fcull_camera_frustum(scene, i, &frustum, error))
            return false;
        chosen->cameras[chosen->count++] = i;
    }
    return true;
}

void selection_shard(selection *chosen, size_t part, size_t parts)
{
    const size_t begin = (size_t)((uint64_t)chosen->count * (part - 1) / parts);
    chosen->count = (size_t)((uint64_t)chosen->count * part / parts) - begin;
    memmove(chosen->cameras, chosen->cameras + begin, chosen->count * sizeof *chosen->cameras);
}

void selection_free(selection *chosen)
{
    release(chosen->cameras);
    *chosen = (selection){0};
}
