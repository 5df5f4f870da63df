#include "tool/commands/info/summary.h"

#include <ctype.h>

#include "base/memory.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/outliers.h"
#include "tool/analysis/partition.h"

const summary_label TALLY_LABELS[TALLY_COUNT] = {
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

const summary_label SUSPICION_LABELS[SUSPICION_COUNT] = {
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

/* The bit for a suspicion if it applies, else 0. */
static uint16_t bit_if(suspicion kind, bool applies)
{
    return (uint16_t)((unsigned)applies << kind);
}

static void count_suspicions(scene_summary *summary, unsigned bits)
{
    for (suspicion kind = 0; bits >> kind; kind++)
        summary->suspects[kind] += bits >> kind & 1;
}

/* Whether a name got the suffix ~N for being a repeat. Names are also changed for other reasons. */
static bool was_renamed(fcull_text written, fcull_text name)
{
    size_t digits_start = name.length;
    while (digits_start > 0 && isdigit((unsigned char)name.bytes[digits_start - 1]))
        digits_start--;
    if (digits_start == 0 || digits_start == name.length)
        return false;
    return name.bytes[digits_start - 1] == '~' && !text_equal(written, name);
}

/* ---- Objects */

static void tally_object(scene_summary *summary, const placed_object *placed)
{
    const world_bounds *bounds = &placed->bounds;
    size_t *tallies = summary->tallies;
    tallies[TALLY_BOX] += bounds->box && !bounds->sphere;
    tallies[TALLY_SPHERE] += bounds->sphere && !bounds->box;
    tallies[TALLY_BOTH] += bounds->box && bounds->sphere;
    tallies[TALLY_NO_BOUNDS] += !has_bounds(placed);
    tallies[TALLY_TRANSFORM] += bounds->transform != NULL;
    tallies[TALLY_PADDING] += bounds->padding > 0;
    tallies[TALLY_LAYERS] += placed->fields.layers != UINT32_MAX;
    tallies[TALLY_DISTANCES] += has_distances(&placed->fields);
    tallies[TALLY_ALWAYS_VISIBLE] += placed->fields.always_visible;
    summary->weight += placed->fields.weight;
}

static bool has_zero_axis(const affine *transform)
{
    return vec3_max_abs(transform->axis[0]) == 0 || vec3_max_abs(transform->axis[1]) == 0 ||
           vec3_max_abs(transform->axis[2]) == 0;
}

/* Whether its own layers or distances hide it from every camera. */
static bool is_ruled_out(const fcull_object *object)
{
    if (!object->layers)
        return true;
    return !object->always_visible && object->min_distance == object->max_distance;
}

/* Adds the bounds to the extents, and returns their suspicions. */
static uint16_t inspect_bounds(scene_summary *summary, const usual_range *usual,
                               const world_bounds *bounds)
{
    const aabb world = bounds_world_box(bounds);
    const outlier_kind outlier = outlier_kind_of(usual, &world);
    if (outlier != OUTLIER_ENDLESS)
        aabb_include(&summary->extent, &world);
    if (outlier != OUTLIER_ENDLESS && outlier != OUTLIER_STRAY)
        aabb_include(&summary->usual_extent, &world);
    uint16_t found = bit_if(SUSPECT_ENDLESS, outlier == OUTLIER_ENDLESS);
    found |= bit_if(SUSPECT_STRAY, outlier == OUTLIER_STRAY);
    found |= bit_if(SUSPECT_STALE, overhang_of(bounds).face > 0);
    found |= bit_if(SUSPECT_FLATTENED, bounds->transform && has_zero_axis(bounds->transform));
    return found;
}

static void inspect_objects(scene_summary *summary)
{
    const fcull_scene *scene = summary->scene;
    const usual_range usual = usual_range_of(scene);
    const bool may_have_repeats = fcull_scene_describe(scene).has_assets; /* a repeat is an asset */
    for (size_t i = 0, count = fcull_object_count(scene); i < count; i++) {
        placed_object placed;
        place_object(&placed, scene, i);
        tally_object(summary, &placed);
        const fcull_object *object = &placed.fields;
        uint16_t found = bit_if(SUSPECT_EMPTY, object->empty && !object->always_visible);
        found |= bit_if(SUSPECT_RULED_OUT, is_ruled_out(object));
        if (may_have_repeats)
            found |= bit_if(SUSPECT_RENAMED_ID,
                            was_renamed(object->written_id, fcull_object_id(scene, i)));
        if (has_bounds(&placed))
            found |= inspect_bounds(summary, &usual, &placed.bounds);
        summary->object_suspicions[i] = found;
        count_suspicions(summary, found);
    }
}

static bool count_assets(scene_summary *summary, fcull_error *error)
{
    /* Without assets each object is its own, which spares hashing every id. */
    summary->assets = fcull_object_count(summary->scene);
    if (!fcull_scene_describe(summary->scene).has_assets)
        return true;
    partition assets = {0};
    const bool ok = partition_assets(&assets, summary->scene, error);
    summary->assets = assets.classes.list.count;
    partition_free(&assets);
    return ok;
}

/* ---- Cameras */

/* Whether a camera sees nothing although there is something to see. Objects that are always visible
 * do not count, since they say nothing of where it looks. */
static bool is_blind(const scene_summary *summary, fcull_visible seen)
{
    const size_t always_visible = summary->tallies[TALLY_ALWAYS_VISIBLE];
    if (seen.count > always_visible || fcull_object_count(summary->scene) == always_visible)
        return false;
    for (size_t i = 0; i < seen.count; i++) {
        fcull_object object;
        fcull_scene_get_object(summary->scene, seen.objects[i], &object);
        if (!object.always_visible)
            return false;
    }
    return true;
}

/* The cameras that can be culled for. */
typedef struct {
    scene_summary *summary;
    uint32_t *numbers; /* in the scene */
    uint32_t *places;  /* in the summary */
    size_t count;
} usable_cameras;

static bool inspect_view(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    const usable_cameras *usable = context;
    const scene_summary *summary = usable->summary;
    camera_summary *camera = &summary->cameras[usable->places[result->number]];
    const fcull_camera_info info = fcull_camera_describe(summary->scene, camera->number);
    camera->visible = result->visible.count;
    camera->likely_depth_range = likelier_depth_range(&info);
    camera->suspicions |= bit_if(SUSPECT_DEPTH_RANGE, camera->likely_depth_range != NULL);
    camera->suspicions |= bit_if(SUSPECT_BLIND, is_blind(summary, result->visible));
    return true;
}

/* Notes what needs no culling, and lists the cameras that can be used. */
static void list_cameras(usable_cameras *usable, const selection *chosen)
{
    const scene_summary *summary = usable->summary;
    const fcull_scene *scene = summary->scene;
    for (uint32_t i = 0; i < summary->camera_count; i++) {
        camera_summary *camera = &summary->cameras[i];
        camera->number = chosen ? chosen->cameras[i] : i;
        const fcull_text written = fcull_camera_describe(scene, camera->number).written_name;
        camera->suspicions = bit_if(SUSPECT_RENAMED_CAMERA,
                                    was_renamed(written, fcull_camera_name(scene, camera->number)));
        fcull_frustum frustum;
        if (!fcull_camera_frustum(scene, camera->number, &frustum, NULL)) {
            camera->suspicions |= bit_if(SUSPECT_UNUSABLE, true);
            continue;
        }
        usable->numbers[usable->count] = camera->number;
        usable->places[usable->count] = i;
        usable->count++;
    }
}

static bool inspect_cameras(usable_cameras *usable, const selection *chosen, unsigned threads,
                            fcull_error *error)
{
    if (!usable->numbers || !usable->places)
        return fail_memory(error);
    list_cameras(usable, chosen);
    if (!usable->count)
        return true;
    const fcull_index_options options = {.queries = usable->count, .threads = threads};
    fcull_culler *culler = fcull_culler_create(NULL, usable->summary->scene, &options, error);
    if (!culler)
        return false;
    const fcull_batch batch = {.count = usable->count,
                               .cameras = usable->numbers,
                               .threads = threads,
                               .visit = inspect_view,
                               .context = usable};
    const bool ok = fcull_batch_run(culler, &batch, error);
    fcull_culler_free(culler);
    return ok;
}

/* ---- The whole summary */

bool summary_make(scene_summary *summary, const fcull_scene *scene, const selection *chosen,
                  unsigned threads, fcull_error *error)
{
    const size_t cameras = chosen ? chosen->count : fcull_camera_count(scene);
    *summary = (scene_summary){.scene = scene,
                               .extent = aabb_empty(),
                               .usual_extent = aabb_empty(),
                               .camera_count = cameras};
    summary->object_suspicions =
        allocate(fcull_object_count(scene), sizeof *summary->object_suspicions);
    summary->cameras = allocate_zeroed(cameras, sizeof *summary->cameras);
    if (!summary->object_suspicions || !summary->cameras)
        return fail_memory(error);
    inspect_objects(summary);
    if (!count_assets(summary, error))
        return false;
    usable_cameras usable = {.summary = summary,
                             .numbers = allocate(cameras, sizeof *usable.numbers),
                             .places = allocate(cameras, sizeof *usable.places)};
    const bool ok = inspect_cameras(&usable, chosen, threads, error);
    release(usable.numbers);
    release(usable.places);
    for (size_t i = 0; i < cameras; i++)
        count_suspicions(summary, summary->cameras[i].suspicions);
    return ok;
}

void summary_free(scene_summary *summary)
{
    release(summary->object_suspicions);
    release(summary->cameras);
}

bool summary_next_suspect(const scene_summary *summary, suspicion kind, size_t *at,
                          fcull_text *name)
{
    const bool of_cameras = kind >= FIRST_CAMERA_SUSPICION;
    const size_t count = of_cameras ? summary->camera_count : fcull_object_count(summary->scene);
    for (size_t i = *at; i < count; i++) {
        const unsigned bits =
            of_cameras ? summary->cameras[i].suspicions : summary->object_suspicions[i];
        if (!(bits >> kind & 1))
            continue;
        if (of_cameras)
            *name = fcull_camera_name(summary->scene, summary->cameras[i].number);
        else
            *name = fcull_object_id(summary->scene, i);
        *at = i + 1;
        return true;
    }
    return false;
}
