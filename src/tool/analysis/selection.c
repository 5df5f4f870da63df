#include "tool/analysis/selection.h"

#include <math.h>

#include "base/memory.h"
#include "tool/analysis/glob_set.h"

/* Aspects that differ by less than this share are the same, written with few digits. */
#define SAME_ASPECT 0.005

/* Marks every camera that answers to one of the patterns as a name, and notes in `used` which
 * patterns did. One pass serves any number of them. */
static void mark_names(const fcull_scene *scene, const string_set *patterns, bool *used,
                       uint32_t *marks)
{
    for (size_t i = 0; i < fcull_camera_count(scene); i++) {
        const fcull_camera_info info = fcull_camera_describe(scene, i);
        const fcull_text names[] = {fcull_camera_name(scene, i), info.written_name, info.path_name,
                                    info.written_group};
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            if (!names[k].length)
                continue;
            const uint32_t pattern = string_set_find(patterns, names[k]);
            if (pattern != STRING_ABSENT) {
                used[pattern] = true;
                marks[i] = true;
            }
        }
    }
}

/* Marks every camera whose name matches one of the globs. Fails if a glob matches none. */
static bool mark_globs(const fcull_scene *scene, glob_set *globs, uint32_t *marks,
                       fcull_error *error)
{
    const size_t count = fcull_camera_count(scene);
    for (size_t i = 0; globs->count && i < count; i++) {
        if (glob_set_match(globs, fcull_camera_name(scene, i)))
            marks[i] = true;
    }
    const char *unmatched = glob_set_unmatched(globs);
    if (!unmatched)
        return true;
    const fcull_text first = fcull_camera_name(scene, 0);
    return fail(error, "no camera matches \"%.200s\"; the first of %zu is \"%.*s\"", unmatched,
                count, TEXT_BRIEF(first));
}

static bool mark_patterns(const fcull_scene *scene, const char *const *patterns, size_t count,
                          uint32_t *marks, fcull_error *error)
{
    bool *used = allocate_zeroed(count, sizeof *used);
    if (!used)
        return fail_memory(error);
    string_set distinct = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t number;
        ok = string_set_intern(&distinct, text_of(patterns[i]), &number, error);
    }
    if (ok)
        mark_names(scene, &distinct, used, marks);
    glob_set globs = {0};
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t number = string_set_find(&distinct, text_of(patterns[i]));
        if (!used[number])
            ok = glob_set_add(&globs, patterns[i], error);
        used[number] = true;
    }
    ok = ok && mark_globs(scene, &globs, marks, error);
    glob_set_free(&globs);
    string_set_free(&distinct);
    release(used);
    return ok;
}

bool selection_make(selection *chosen, const fcull_scene *scene, const char *const *patterns,
                    size_t pattern_count, fcull_error *error)
{
    const size_t count = fcull_camera_count(scene);
    *chosen =
        (selection){.scene = scene, .cameras = allocate_zeroed(count, sizeof *chosen->cameras)};
    if (!chosen->cameras)
        return fail_memory(error);
    if (!count)
        return fail(error, "the scene has no camera; add a file that has one, as in "
                           "`level.glb cameras.json`");
    /* The list first holds a mark for each camera. Filling it in never overtakes the marks. */
    uint32_t *marks = chosen->cameras;
    if (pattern_count && !mark_patterns(scene, patterns, pattern_count, marks, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (pattern_count && !marks[i])
            continue;
        fcull_frustum frustum;
        if (!fcull_camera_frustum(scene, i, &frustum, error))
            return false;
        chosen->cameras[chosen->count++] = i;
    }
    return true;
}

void selection_warn_of_aspect(const selection *chosen, double aspect, warning_sink warnings)
{
    size_t count = 0, first = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        const double own = fcull_camera_describe(chosen->scene, chosen->cameras[i]).aspect;
        if (own == 0 || fabs(own - aspect) <= SAME_ASPECT * aspect)
            continue;
        if (!count)
            first = chosen->cameras[i];
        count++;
    }
    if (!count)
        return;
    const fcull_text name = fcull_camera_name(chosen->scene, first);
    warn_to(
        warnings,
        "--aspect %.4g does not apply to camera \"%.*s\", which has its own of %.4g (%zu in all)",
        aspect, TEXT_BRIEF(name), fcull_camera_describe(chosen->scene, first).aspect, count);
}

void selection_shard(selection *chosen, size_t part, size_t parts)
{
    const size_t begin = (size_t)((uint64_t)chosen->count * (part - 1) / parts);
    const size_t end = (size_t)((uint64_t)chosen->count * part / parts);
    chosen->count = end - begin;
    memmove(chosen->cameras, chosen->cameras + begin, chosen->count * sizeof *chosen->cameras);
}

size_t selection_queries(const selection *chosen)
{
    if (!chosen->count || !fcull_scene_describe(chosen->scene).has_animation)
        return chosen->count;
    size_t queries = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        fcull_view view;
        selection_view(chosen, i, &view);
        queries += max_size(view.part_count, 1);
    }
    return queries;
}

void selection_free(selection *chosen)
{
    release(chosen->cameras);
    *chosen = (selection){0};
}
