#include "camera/view_plan.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/names.h"
#include "camera/path.h"

/* Each step repeats its camera's name and group, so a short file could ask for gigabytes. */
enum { MAX_STEP_NAME_MEGABYTES = 256 };

/* No step or frame has a longer number. */
enum { MAX_STEP_DIGITS = 7 };

/* Written cameras that share a name or a group. */
typedef struct {
    size_t count;
    size_t first, last; /* indexes in view_plan.viewers, if `count` is not 0 */
    size_t view_count;  /* of them all, once it has been added up; else 0 */
} viewer_list;

/* What a name in some casters_for may mean. Casters often share a group with their viewers, so a
 * name means cameras that have casters_for only if it can mean nothing else. */
typedef struct {
    viewer_list ordinary, casters;
    viewer_list owner; /* the one camera that results know by this name, if any */
} meaning;

typedef struct {
    view_plan *plan;
    const written_camera *cameras;
    size_t count;
    const frame_plan *frames;
    string_set wanted; /* every casters_for, and NAME for each that is spelt NAME/STEP */
    meaning *meanings; /* one for each of those */
    bool *visited;     /* for each camera, whether it is in the order or on its way there */
    fcull_error *error;
} planning;

static bool is_casters(const planning *state, size_t camera)
{
    return camera_has(&state->cameras[camera], CAMERA_CASTERS_FOR);
}

static bool blame(const planning *state, size_t camera)
{
    return camera_blame(&state->cameras[camera], string_at(&state->plan->names, camera),
                        state->error);
}

bool camera_names_settle(string_list *names, warning_sink warnings, fcull_error *error)
{
    string_list unique = {0};
    if (!names_make_unique(names, names->count, "camera name", warnings, &unique, error))
        return false;
    if (unique.count) {
        string_list_free(names);
        *names = unique;
    }
    return true;
}

static bool name_cameras(planning *state, warning_sink warnings)
{
    for (size_t i = 0; i < state->count; i++) {
        if (!string_list_add(&state->plan->names, text_of(state->cameras[i].name), state->error))
            return false;
    }
    return camera_names_settle(&state->plan->names, warnings, state->error);
}

/* Splits NAME/STEP. Returns false unless STEP is spelt as fcull spells a step's number. */
static bool split_step(const char *text, fcull_text *name, size_t *step)
{
    const char *slash = strrchr(text, '/');
    if (!slash)
        return false;
    const char *number = slash + 1;
    const size_t digits = strspn(number, "0123456789");
    if (digits < 1 || digits > MAX_STEP_DIGITS || number[digits] != '\0')
        return false;
    if (digits > 1 && number[0] == '0')
        return false;
    *name = (fcull_text){text, (size_t)(slash - text)};
    *step = strtoul(number, NULL, 10);
    return true;
}

static bool collect_wanted_names(planning *state)
{
    for (size_t i = 0; i < state->count; i++) {
        if (!is_casters(state, i))
            continue;
        const char *wanted = state->cameras[i].casters_for;
        fcull_text name;
        size_t step;
        uint32_t number;
        if (!string_set_intern(&state->wanted, text_of(wanted), &number, state->error))
            return false;
        if (split_step(wanted, &name, &step) &&
            !string_set_intern(&state->wanted, name, &number, state->error))
            return false;
    }
    state->meanings = allocate_zeroed(state->wanted.list.count, sizeof *state->meanings);
    return state->meanings || fail_memory(state->error);
}

/* Returns NULL if no casters_for wants the name. */
static meaning *meaning_of(const planning *state, fcull_text name)
{
    const uint32_t number = string_set_find(&state->wanted, name);
    return number == STRING_ABSENT ? NULL : &state->meanings[number];
}

/* Adds a camera to the end of a list, unless it is there already. */
static bool append_viewer(planning *state, viewer_list *list, size_t camera)
{
    view_plan *plan = state->plan;
    if (list->count && plan->viewers[list->last].camera == camera)
        return true;
    if (!RESERVE(plan->viewers, plan->viewer_capacity, plan->viewer_count + 1))
        return fail_memory(state->error);
    const size_t link = plan->viewer_count++;
    plan->viewers[link] = (viewer_link){.camera = camera, .next = NO_VIEWER};
    if (list->count)
        plan->viewers[list->last].next = link;
    else
        list->first = link;
    list->last = link;
    list->count++;
    return true;
}

/* Lists a camera under each wanted name that it answers to. */
static bool list_camera(planning *state, size_t camera)
{
    const written_camera *written = &state->cameras[camera];
    const fcull_text own_name = string_at(&state->plan->names, camera);
    meaning *own = meaning_of(state, own_name);
    if (own && !append_viewer(state, &own->owner, camera))
        return false;
    const fcull_text names[] = {own_name, text_of(written->name), text_of(written->group)};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        meaning *shared = names[k].length ? meaning_of(state, names[k]) : NULL;
        if (!shared)
            continue;
        viewer_list *list = is_casters(state, camera) ? &shared->casters : &shared->ordinary;
        if (!append_viewer(state, list, camera))
            return false;
    }
    return true;
}

static bool find_viewers(planning *state, size_t camera)
{
    camera_plan *own = &state->plan->cameras[camera];
    const char *wanted = state->cameras[camera].casters_for;
    const meaning *whole = meaning_of(state, text_of(wanted));
    if (whole->ordinary.count) {
        own->viewers = whole->ordinary.first;
        return true;
    }
    if (whole->casters.count > 1)
        return fail(state->error,
                    "casters_for: \"%.200s\" means several cameras that have casters_for "
                    "themselves; give one of them a name of its own",
                    wanted);
    if (whole->casters.count) {
        own->viewers = whole->casters.first;
        return true;
    }
    fcull_text name;
    if (split_step(wanted, &name, &own->viewer_step) && meaning_of(state, name)->owner.count) {
        own->viewers = meaning_of(state, name)->owner.first;
        own->of_one_step = true;
        return true;
    }
    return fail(state->error,
                "casters_for: no camera is named \"%.200s\"; is its file among the scenes?",
                wanted);
}

static bool find_all_viewers(planning *state)
{
    if (!collect_wanted_names(state))
        return false;
    if (!state->wanted.list.count)
        return true;
    for (size_t i = 0; i < state->count; i++) {
        if (!list_camera(state, i))
            return false;
    }
    for (size_t i = 0; i < state->count; i++) {
        if (is_casters(state, i) && !find_viewers(state, i))
            return blame(state, i);
    }
    return true;
}

/* Adds up a list's views once, however many cameras want it. */
static size_t views_in_list(const view_plan *plan, viewer_list *list)
{
    if (list->view_count)
        return list->view_count;
    for (size_t link = list->first; link != NO_VIEWER; link = plan->viewers[link].next) {
        const size_t views = plan->cameras[plan->viewers[link].camera].view_count;
        list->view_count = min_size(list->view_count + views, FCULL_MAX_CAMERAS + 1);
    }
    return list->view_count;
}

static bool count_views_of_casters(planning *state, size_t camera)
{
    view_plan *plan = state->plan;
    camera_plan *own = &plan->cameras[camera];
    const char *wanted = state->cameras[camera].casters_for;
    const viewer_link *first = &plan->viewers[own->viewers];
    const camera_plan *viewer = &plan->cameras[first->camera];
    /* Viewers are counted first, so one without a count is itself waiting for this camera. */
    if (!viewer->view_count)
        return fail(state->error, "casters_for leads in a circle, back to this camera");
    if (own->of_one_step) {
        own->viewer_step -= viewer->first_step; /* an earlier one wraps round, and is refused */
        if (!viewer->stepped || own->viewer_step >= viewer->view_count)
            return fail(state->error,
                        "casters_for: no camera is named \"%.200s\"; there is no such step",
                        wanted);
        own->view_count = 1;
    } else if (first->next == NO_VIEWER) {
        own->stepped = viewer->stepped;
        own->first_step = viewer->first_step;
        own->view_count = viewer->view_count;
    } else {
        own->stepped = true;
        own->view_count = views_in_list(plan, &meaning_of(state, text_of(wanted))->ordinary);
    }
    return true;
}

/* Puts the cameras in order and counts their views. Casters may have casters for their viewer, in
 * a chain of any length, so each chain is followed to its end and then counted backward. */
static bool order_cameras(planning *state)
{
    view_plan *plan = state->plan;
    size_t ordered = 0;
    for (size_t i = 0; i < state->count; i++) {
        if (is_casters(state, i))
            continue;
        camera_plan *own = &plan->cameras[i];
        own->stepped = camera_has(&state->cameras[i], CAMERA_PATH);
        own->view_count = own->stepped ? path_step_count(&state->cameras[i]) : 1;
        if (state->cameras[i].has_frames && state->frames->count)
            *own = (camera_plan){.stepped = true,
                                 .first_step = state->frames->first,
                                 .view_count = state->frames->count};
        state->visited[i] = true;
        plan->order[ordered++] = i;
    }
    for (size_t i = 0; i < state->count; i++) {
        /* The chain is stacked at the far end of `order`, which is not yet in use. */
        size_t top = state->count;
        size_t camera = i;
        while (!state->visited[camera]) {
            state->visited[camera] = true;
            plan->order[--top] = camera;
            camera = plan->viewers[plan->cameras[camera].viewers].camera;
        }
        while (top < state->count) {
            camera = plan->order[top++];
            plan->order[ordered++] = camera;
            if (!count_views_of_casters(state, camera))
                return blame(state, camera);
        }
    }
    return true;
}

static bool check_limits(size_t view_count, uint64_t step_name_bytes, fcull_error *error)
{
    if (view_count > FCULL_MAX_CAMERAS)
        return fail(error, "more than the limit of %d cameras, counting each step",
                    FCULL_MAX_CAMERAS);
    if (step_name_bytes > (uint64_t)MAX_STEP_NAME_MEGABYTES << 20)
        return fail(error, "the steps' names pass the limit of %d MiB", MAX_STEP_NAME_MEGABYTES);
    return true;
}

static bool number_views(planning *state)
{
    view_plan *plan = state->plan;
    uint64_t step_name_bytes = 0;
    for (size_t i = 0; i < state->count; i++) {
        camera_plan *own = &plan->cameras[i];
        own->first_view = plan->view_count;
        plan->view_count += own->view_count;
        const size_t length =
            string_at(&plan->names, i).length + text_of(state->cameras[i].group).length;
        step_name_bytes += (uint64_t)(own->view_count - 1) * length;
        if (!check_limits(plan->view_count, step_name_bytes, state->error))
            return blame(state, i);
    }
    return true;
}

bool view_plan_make(view_plan *plan, const written_camera *cameras, size_t count,
                    const frame_plan *frames, warning_sink warnings, fcull_error *error)
{
    *plan = (view_plan){.cameras = allocate_zeroed(count, sizeof *plan->cameras),
                        .order = allocate(count, sizeof *plan->order)};
    if (!plan->cameras || !plan->order)
        return fail_memory(error);
    planning state = {
        .plan = plan, .cameras = cameras, .count = count, .frames = frames, .error = error};
    state.visited = allocate_zeroed(count, sizeof *state.visited);
    if (!state.visited)
        return fail_memory(error);
    const bool ok = name_cameras(&state, warnings) && find_all_viewers(&state) &&
                    order_cameras(&state) && number_views(&state);
    string_set_free(&state.wanted);
    release(state.meanings);
    release(state.visited);
    return ok;
}

void view_plan_free(view_plan *plan)
{
    release(plan->cameras);
    release(plan->order);
    release(plan->viewers);
    string_list_free(&plan->names);
}
