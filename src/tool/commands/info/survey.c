#include "tool/commands/info/survey.h"

#include <stdlib.h>

#include "base/memory.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/outliers.h"
#include "tool/analysis/partition.h"

const survey_label TALLY_LABELS[TALLY_COUNT] = {
    [TALLY_BOX] = {"box", "with a box"},
    [TALLY_SPHERE] = {"sphere", "with a sphere"},
    [TALLY_BOTH] = {"box_and_sphere", "with a box and a sphere"},
    [TALLY_NO_BOUNDS] = {"no_bounds", "without bounds"},
    [TALLY_TRANSFORM] = {"transform", "with a transform"},
    [TALLY_PADDING] = {"padding", "with padding"},
    [TALLY_LAYERS] = {"layers", "with layers"},
    [TALLY_DISTANCES] = {"distances", "with distances"},
    [TALLY_ALWAYS_VISIBLE] = {"always_visible", "always visible"},
};

const survey_label SUSPICION_LABELS[SUSPICION_COUNT] = {
    [SUSPECT_STALE] = {"stale_bounds",
                       "stale bounds: a whole face of the box is outside the sphere"},
    [SUSPECT_ENDLESS] = {"endless", "endless bounds, which the extent leaves out"},
    [SUSPECT_EMPTY] = {"empty", "empty bounds, so never visible"},
    [SUSPECT_STRAY] = {"stray", "a stray position, far from most of the scene"},
    [SUSPECT_FLATTENED] = {"zero_scale", "a transform that scales an axis to zero"},
    [SUSPECT_RULED_OUT] = {"ruled_out",
                           "no layer, or no room between min_distance and max_distance"},
    [SUSPECT_RENAMED_ID] = {"renamed_id", "a repeated id, now renamed"},
    [SUSPECT_UNUSABLE] = {"unusable_camera", "a missing aspect, depth range or eye"},
    [SUSPECT_BLIND] = {"sees_nothing", "nothing in view"},
    [SUSPECT_DEPTH_RANGE] = {"depth_range", "a depth range that looks wrong"},
    [SUSPECT_RENAMED_CAMERA] = {"renamed_camera", "a repeated name, now renamed"},
};

static void suspect(scene_survey *survey, uint16_t *suspicions, suspicion kind, bool applies)
{
    *suspicions |= (uint16_t)((unsigned)applies << kind);
    survey->suspects[kind] += applies;
}

/* A name may differ from the written one for other reasons; only a repeat gains ~N. */
static bool was_renamed(fcull_text written, fcull_text name)
{
    size_t end = name.length;
    while (end && name.bytes[end - 1] >= '0' && name.bytes[end - 1] <= '9')
        end--;
    return end && end < name.length && name.bytes[end - 1] == '~' && !text_equal(written, name);
}

static void tally_object(scene_survey *survey, size_t i)
{
    const object_table *objects = &survey->scene->objects;
    const unsigned kind = objects->kind[i], volumes = kind & OBJECT_VOLUMES;
    size_t *tallies = survey->tallies;
    tallies[TALLY_BOX] += volumes == OBJECT_BOX;
    tallies[TALLY_SPHERE] += volumes == OBJECT_SPHERE;
    tallies[TALLY_BOTH] += volumes == OBJECT_VOLUMES;
    tallies[TALLY_NO_BOUNDS] += !volumes;
    tallies[TALLY_TRANSFORM] += (kind & OBJECT_TRANSFORM) != 0;
    tallies[TALLY_PADDING] += object_padding(objects, i) > 0;
    tallies[TALLY_LAYERS] += object_layers(objects, i) != UINT32_MAX;
    tallies[TALLY_DISTANCES] += object_has_distances(objects, i);
    tallies[TALLY_ALWAYS_VISIBLE] += (kind & OBJECT_ALWAYS_VISIBLE) != 0;
    survey->weight += object_weight(objects, i);
}

static bool has_zero_axis(const affine *transform)
{
    return vec3_max_abs(transform->axis[0]) == 0 || vec3_max_abs(transform->axis[1]) == 0 ||
           vec3_max_abs(transform->axis[2]) == 0;
}

static void inspect_object(scene_survey *survey, const crowd *most, size_t i)
{
    const object_table *objects = &survey->scene->objects;
    uint16_t *found = &survey->object_suspicions[i];
    const bool always = objects->kind[i] & OBJECT_ALWAYS_VISIBLE;
    suspect(survey, found, SUSPECT_EMPTY, !always && objects->kind[i] & OBJECT_EMPTY);
    suspect(survey, found, SUSPECT_RULED_OUT,
            !object_layers(objects, i) ||
                (!always && object_min_distance(objects, i) == object_max_distance(objects, i)));
    suspect(survey, found, SUSPECT_RENAMED_ID,
            objects->written_ids.count && was_renamed(string_at(&objects->written_ids, i),
                                                      fcull_object_id(survey->scene, i)));
    if (!object_has_bounds(objects, i))
        return;
    const world_bounds body = object_bounds(objects, i);
    const aabb world = bounds_world_box(&body);
    const placing place = placing_of(most, &world);
    suspect(survey, found, SUSPECT_STALE, overhang_of(&body).face > 0);
    suspect(survey, found, SUSPECT_FLATTENED, body.transform && has_zero_axis(body.transform));
    suspect(survey, found, SUSPECT_ENDLESS, place == PLACE_ENDLESS);
    suspect(survey, found, SUSPECT_STRAY, place == PLACE_STRAY);
    if (place != PLACE_ENDLESS)
        aabb_include(&survey->extent, &world);
    if (place != PLACE_ENDLESS && place != PLACE_STRAY)
        aabb_include(&survey->usual_extent, &world);
}

static bool count_assets(scene_survey *survey, fcull_error *error)
{
    /* Without assets each object is its own, and sorting a million ids would show nothing. */
    survey->assets = survey->scene->objects.count;
    if (!survey->scene->objects.assets.count)
        return true;
    partition assets = {0};
    const bool ok = partition_assets(&assets, survey->scene, error);
    survey->assets = assets.classes.list.count;
    partition_free(&assets);
    return ok;
}

/* What `always_visible` keeps says nothing of where a camera looks. */
static bool sees_only_the_unconditional(const object_table *objects, fcull_visible seen)
{
    for (size_t i = 0; i < seen.count; i++) {
        if (!(objects->kind[seen.objects[i]] & OBJECT_ALWAYS_VISIBLE))
            return false;
    }
    return true;
}

static void inspect_camera(scene_survey *survey, surveyed_camera *camera, const fcull_index *index,
                           fcull_scratch *scratch)
{
    const fcull_scene *scene = survey->scene;
    const written_camera *written = camera_as_written(scene, camera->view);
    fcull_frustum frustum;
    fcull_error lack;
    const bool usable = fcull_camera_frustum(scene, camera->view, &frustum, &lack);
    suspect(survey, &camera->suspicions, SUSPECT_UNUSABLE, !usable);
    suspect(survey, &camera->suspicions, SUSPECT_RENAMED_CAMERA,
            was_renamed(text_of(written->name), fcull_camera_name(scene, camera->view)));
    if (!usable)
        return;
    const fcull_visible seen = fcull_query(index, &frustum, scratch);
    camera->visible = seen.count;
    camera->likely_depth_range = likelier_depth_range(written);
    suspect(survey, &camera->suspicions, SUSPECT_DEPTH_RANGE, camera->likely_depth_range);
    suspect(survey, &camera->suspicions, SUSPECT_BLIND,
            scene->objects.count > survey->tallies[TALLY_ALWAYS_VISIBLE] &&
                sees_only_the_unconditional(&scene->objects, seen));
}

static bool inspect_cameras(scene_survey *survey, const selection *chosen, unsigned threads,
                            fcull_error *error)
{
    const fcull_index_options options = {.queries = survey->camera_count, .threads = threads};
    fcull_index *index = fcull_index_build(survey->scene, &options, error);
    fcull_scratch *scratch = index ? fcull_scratch_create(survey->scene, error) : NULL;
    const bool ok = scratch;
    for (uint32_t i = 0; ok && i < survey->camera_count; i++) {
        survey->cameras[i].view = chosen ? chosen->cameras[i] : i;
        inspect_camera(survey, &survey->cameras[i], index, scratch);
    }
    fcull_scratch_free(scratch);
    fcull_index_free(index);
    return ok;
}

bool survey_make(scene_survey *survey, const fcull_scene *scene, const selection *chosen,
                 unsigned threads, fcull_error *error)
{
    *survey = (scene_survey){.scene = scene,
                             .extent = aabb_empty(),
                             .usual_extent = aabb_empty(),
                             .camera_count = chosen ? chosen->count : fcull_camera_count(scene)};
    survey->object_suspicions = allocate_zeroed(scene->objects.count, sizeof(uint16_t));
    survey->cameras = allocate_zeroed(survey->camera_count, sizeof *survey->cameras);
    if (!survey->object_suspicions || !survey->cameras)
        return fail_memory(error);
    const crowd most = crowd_of(&scene->objects);
    for (size_t i = 0; i < scene->objects.count; i++) {
        tally_object(survey, i);
        inspect_object(survey, &most, i);
    }
    return count_assets(survey, error) &&
           (!survey->camera_count || inspect_cameras(survey, chosen, threads, error));
}

void survey_free(scene_survey *survey)
{
    release(survey->object_suspicions);
    release(survey->cameras);
}

bool survey_next_suspect(const scene_survey *survey, suspicion kind, size_t *at, fcull_text *name)
{
    const bool camera = kind >= FIRST_CAMERA_SUSPICION;
    while (*at < (camera ? survey->camera_count : survey->scene->objects.count)) {
        const size_t i = (*at)++;
        if ((camera ? survey->cameras[i].suspicions : survey->object_suspicions[i]) >> kind & 1) {
            *name = camera ? fcull_camera_name(survey->scene, survey->cameras[i].view)
                           : fcull_object_id(survey->scene, i);
            return true;
        }
    }
    return false;
}
