#include "base/memory.h"
#include "tool/cli/job.h"
#include "tool/cli/terminal.h"

typedef struct {
    uint32_t *objects;
    size_t count;
} seen_list;

static bool copy_result(void *context, const fcull_batch_result *result, fcull_error *error)
{
    seen_list *seen = context;
    seen->count = result->visible.count;
    seen->objects = allocate(seen->count, sizeof *seen->objects);
    if (!seen->objects)
        return fail_memory(error);
    memcpy(seen->objects, result->visible.objects, seen->count * sizeof *seen->objects);
    return true;
}

/* Culls with every camera in one group, so that there is one result. */
static bool find_seen(const scene_job *job, seen_list *seen, fcull_error *error)
{
    const size_t group_starts[] = {0, job->cameras.count};
    const fcull_batch batch = {.count = job->cameras.count,
                               .cameras = job->cameras.cameras,
                               .group_starts = group_starts,
                               .group_count = 1,
                               .threads = job->threads,
                               .visit = copy_result,
                               .context = seen,
                               .progress = progress_line("culling", NULL)};
    return fcull_batch_run(job->culler, &batch, error);
}

static void print_kept(size_t count, const char *reason)
{
    if (count)
        fprintf(stderr, "fcull: kept %zu unseen, for %s\n", count, reason);
}

static void print_report(const fcull_prune_report *report)
{
    fprintf(stderr, "fcull: pruned %zu of %zu nodes with a mesh", report->pruned, report->nodes);
    if (report->primitives)
        fprintf(stderr, ", and %zu of the other meshes' primitives", report->primitives);
    fputc('\n', stderr);
    print_kept(report->in_other_scene, "the file's other scenes");
    print_kept(report->animated_weights, "animations of morph weights");
    print_kept(report->in_extension, "levels of detail or other extensions");
}

static bool write_model(invocation *call, const fcull_scene *scene, const seen_list *seen,
                        const char *path)
{
    FILE *out = call_output(call);
    fcull_prune_report report;
    if (!out || !fcull_prune(scene, seen->objects, seen->count, path, out, &report, call->error))
        return false;
    print_report(&report);
    return true;
}

static outcome prune(invocation *call, scene_job *job, void *settings)
{
    (void)settings;
    const char *path = option_text(call, &OPTION_OUTPUT);
    if (strcmp(path, "-") == 0)
        path = NULL;
    seen_list seen = {0};
    const bool ok = fcull_prune_check(job->scene, path, call->error) &&
                    find_seen(job, &seen, call->error) &&
                    write_model(call, job->scene, &seen, path);
    release(seen.objects);
    return outcome_of(ok);
}

static outcome run(invocation *call)
{
    if (!option_text(call, &OPTION_OUTPUT))
        return outcome_of(fail(call->error, "prune needs -o, with the file to write"));
    /* Reading the resources makes the model's images known as inputs, which -o may not replace. */
    return with_scene(call, NEED_CAMERAS | NEED_CULLER | NEED_MODEL | NEED_RESOURCES, prune, NULL);
}

const command PRUNE_COMMAND = {
    .name = "prune",
    .operands = "MODEL [SCENE...] -o OUT",
    .summary = "write a glTF model without the meshes that no camera sees",
    .description = "Takes the meshes that no selected camera sees off their nodes, and leaves all\n"
                   "else in the glTF or GLB file as it is. With --primitives it also takes unseen\n"
                   "primitives out of their meshes. Then `gltf-transform prune` drops the data.\n",
    .examples = "  fcull prune scenes/level.gltf scenes/street-cameras.json --camera 'walk*' \\\n"
                "      -o pruned.gltf\n",
    .options = (const option_spec *const[]){&OPTION_CAMERA, INDEX_OPTIONS, SCENE_OPTIONS,
                                            OUTPUT_OPTIONS, NULL},
    .run = run,
};
