#include "camera/view_plan.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"
#include "camera/path.h"
#include "camera/views.h"

/* Each step repeats its camera's name and group, so a short file could ask for gigabytes. */
enum { MAX_STEP_NAME_MEGABYTES = 256 };

bool view_plan_blame(const view_plan *plan, const written_camera *cameras, size_t i,
                     fcull_error *error)
{
    const fcull_text name = string_at(&plan->names, i);
    return fail_within(error, "%s: camera \"%.*s\"", cameras[i].source, TEXT_BRIEF(name));
}

bool camera_names_settle(string_list *names, const fcull_load_options *options, fcull_error *error)
{
    string_list unique = {0};
    if (!names_make_unique(names, names->count, "camera name", options, &unique, error))
        return false;
    if (unique.count) {
        string_list_free(names);
        *names = unique;
    }
    return true;
}

static bool name_cameras(view_plan *plan, const written_camera *cameras, size_t count,
                         const fcull_load_options *options, fcull_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!string_list_add(&plan->names, text_of(cameras[i].name), error))
            return false;
    }
    return camera_names_settle(&plan->names, options, error);
}

/* The number after the last '/', if it is spelt as a step's is. */
static bool split_step(const char *name, fcull_text *camera, size_t *step)
{
    const char *slash = strrchr(name, '/');
    const size_t digits = slash ? strspn(slash + 1, "0123456789") : 0;
    if (digits < 1 || digits > 7 || slash[1 + digits] || (digits > 1 && slash[1] == '0'))
        return false;
    *camera = (fcull_text){name, (size_t)(slash - name)};
    *step = strtoul(slash + 1, NULL, 10);
    return true;
}

static bool find_viewer(camera_plan *casters, const string_set *names, const char *wanted,
                        fcull_error *error)
{
    fcull_text name = text_of(wanted);
    casters->viewer = string_set_find(names, name);
    casters->whole_viewer = casters->viewer != STRING_ABSENT;
    if (!casters->whole_viewer && split_step(wanted, &name, &casters->viewer_step))
        casters->viewer = string_set_find(names, name);
    return casters->viewer != STRING_ABSENT ||
           fail(error, "casters_for: no camera is named \"%.200s\"; is its file among the scenes?",
                wanted);
}

static bool find_viewers(view_plan *plan, const written_camera *cameras, size_t count,
                         fcull_error *error)
{
    string_set names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (!camera_has(&cameras[i], CAMERA_CASTERS_FOR))
            continue;
        for (uint32_t number; ok && names.list.count < count;)
            ok = string_set_intern(&names, string_at(&plan->names, names.list.count), &number,
                                   error);
        ok = ok && (find_viewer(&plan->cameras[i], &names, cameras[i].casters_for, error) ||
                    view_plan_blame(plan, cameras, i, error));
    }
    string_set_free(&names);
    return ok;
}

/* A viewer that has no count yet is still waiting for this camera. */
static bool count_views(view_plan *plan, const written_camera *written, camera_plan *own,
                        fcull_error *error)
{
    own->stepped = camera_has(written, CAMERA_PATH);
    size_t count = own->stepped ? path_step_count(written) : 1;
    if (camera_has(written, CAMERA_CASTERS_FOR)) {
        const camera_plan *viewer = &plan->cameras[own->viewer];
        if (!viewer->view_count)
            return fail(error, "casters_for leads in a circle, back to this camera");
        if (own->whole_viewer) {
            own->stepped = viewer->stepped;
            count = viewer->view_count;
        } else if (!viewer->stepped || own->viewer_step >= viewer->view_count) {
            return fail(error, "casters_for: no camera is named \"%.200s\"; there is no such step",
                        written->casters_for);
        }
    }
    own->view_count = count;
    return true;
}

/* Follows each chain of casters to its end and counts back along it, without recursion. */
static bool order_cameras(view_plan *plan, const written_camera *cameras, size_t count,
                          fcull_error *error)
{
    size_t ordered = 0;
    for (size_t i = 0; i < count; i++) {
        size_t waiting = count; /* the chain is stacked at the unused end of `order` */
        for (size_t link = i; !plan->cameras[link].visited;) {
            plan->cameras[link].visited = true;
            plan->order[--waiting] = link;
            if (camera_has(&cameras[link], CAMERA_CASTERS_FOR))
                link = plan->cameras[link].viewer;
        }
        while (waiting < count) {
            const size_t link = plan->order[waiting++];
            plan->order[ordered++] = link;
            if (!count_views(plan, &cameras[link], &plan->cameras[link], error))
                return view_plan_blame(plan, cameras, link, error);
        }
    }
    return true;
}

static bool number_views(view_plan *plan, const written_camera *cameras, size_t count,
                         fcull_error *error)
{
    uint64_t name_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        camera_plan *own = &plan->cameras[i];
        own->first_view = plan->view_count;
        plan->view_count += own->view_count;
        name_bytes += (uint64_t)(own->view_count - 1) *
                      (string_at(&plan->names, i).length + text_of(cameras[i].group).length);
        if (plan->view_count > MAX_CAMERAS)
            (void)fail(error, "more than the limit of %d cameras, counting each step", MAX_CAMERAS);
        else if (name_bytes > (uint64_t)MAX_STEP_NAME_MEGABYTES << 20)
            (void)fail(error, "the steps' names pass the limit of %d MiB", MAX_STEP_NAME_MEGABYTES);
        else
            continue;
        return view_plan_blame(plan, cameras, i, error);
    }
    return true;
}

bool view_plan_make(view_plan *plan, const written_camera *cameras, size_t count,
                    const fcull_load_options *options, fcull_error *error)
{
    *plan = (view_plan){.cameras = allocate_zeroed(count, sizeof *plan->cameras),
                        .order = allocate(count, sizeof *plan->order)};
    if (!plan->cameras || !plan->order)
        return fail_memory(error);
    return name_cameras(plan, cameras, count, options, error) &&
           find_viewers(plan, cameras, count, error) &&
           order_cameras(plan, cameras, count, error) && number_views(plan, cameras, count, error);
}

void view_plan_free(view_plan *plan)
{
    release(plan->cameras);
    release(plan->order);
    string_list_free(&plan->names);
}
