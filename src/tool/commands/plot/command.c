#include "tool/analysis/find_object.h"
#include "tool/cli/against.h"
#include "tool/cli/job.h"
#include "tool/commands/plot/plot.h"

static const char *theme_choice(size_t i)
{
    static const char *const names[] = {
        [THEME_AUTO] = "auto", [THEME_LIGHT] = "light", [THEME_DARK] = "dark", NULL};
    return names[i];
}

static const char *fit_choice(size_t i)
{
    static const char *const names[] = {[FIT_MARKED] = "marked",
                                        [FIT_VISIBLE] = "visible",
                                        [FIT_FRUSTUM] = "frustum",
                                        [FIT_SCENE] = "scene",
                                        NULL};
    return names[i];
}

/* The i-th of the strategies that have nodes to draw. */
static const char *tree_choice(size_t i)
{
    size_t passed = 0;
    for (size_t s = 0; s < fcull_strategy_count(); s++) {
        if (!fcull_strategy(s).prunes || fcull_strategy(s).on_device)
            continue;
        if (passed == i)
            return fcull_strategy(s).name;
        passed++;
    }
    return NULL;
}

static const option_spec OBJECT = {
    .name = "object", .value = "ID", .help = "mark and label this object; may be repeated"};
static const option_spec FIT = {
    .name = "fit", .value = "WHAT", .help = "what the picture must hold", .choice = fit_choice};
static const option_spec TREE = {.name = "tree",
                                 .value = "NAME",
                                 .help = "overlay this strategy's nodes",
                                 .choice = tree_choice};
static const option_spec THEME = {
    .name = "theme", .value = "NAME", .help = "the colours", .choice = theme_choice};

typedef struct {
    plot_options plot;
    engine_options engine;
} settings;

static bool gather_mistakes(highlight_list *highlights, scene_job *job,
                            const engine_options *options, fcull_error *error)
{
    engine_result engine;
    bool ok = engine_result_load(&engine, options, &job->cameras, job->threads, error);
    if (ok)
        ok = highlight_mistakes(highlights, &job->cameras, job->culler, job->occlusion, &engine,
                                error);
    engine_result_free(&engine);
    return ok;
}

static bool gather_highlights(highlight_list *highlights, const invocation *call, scene_job *job,
                              const engine_options *engine)
{
    if (engine->path && !gather_mistakes(highlights, job, engine, call->error))
        return false;
    for (size_t i = 0; i < call->given_count; i++) {
        size_t object;
        if (call->given[i].option != &OBJECT)
            continue;
        if (!find_object(job->scene, call->given[i].value, &object, call->error) ||
            !highlight_named(highlights, &job->cameras, job->sightings, (uint32_t)object,
                             call->error))
            return false;
    }
    return true;
}

static bool write_picture(invocation *call, const scene_job *job, const plot_options *options)
{
    FILE *out = call_output(call);
    return out && plot_write(out, &job->cameras, job->culler, options, call->error);
}

static outcome plot(invocation *call, scene_job *job, void *context)
{
    const settings *given = context;
    const fcull_index_options index_options = {.strategy = option_text(call, &TREE),
                                               .queries = job->cameras.count,
                                               .threads = job->threads};
    job->culler = fcull_culler_create(NULL, job->scene, &index_options, call->error);
    if (!job->culler)
        return TROUBLE;
    highlight_list highlights = {0};
    plot_options options = given->plot;
    options.threads = job->threads;
    options.occlusion = job->occlusion;
    options.highlights = &highlights;
    bool ok = gather_highlights(&highlights, call, job, &given->engine);
    if (ok)
        ok = write_picture(call, job, &options);
    highlights_free(&highlights);
    return outcome_of(ok);
}

static outcome run(invocation *call)
{
    settings given;
    size_t theme = THEME_AUTO, fit = FIT_MARKED, tree;
    if (!option_choice(call, &THEME, &theme) || !option_choice(call, &FIT, &fit) ||
        !option_choice(call, &TREE, &tree) || !read_against_options(call, &given.engine))
        return TROUBLE;
    given.plot = (plot_options){
        .theme = (svg_theme)theme, .fit = (plot_fit)fit, .show_tree = option_text(call, &TREE)};
    return with_scene(call, NEED_CAMERAS, plot, &given);
}

const command PLOT_COMMAND = {
    .name = "plot",
    .operands = "SCENE... -o OUT.svg",
    .summary = "draw the frustum and the objects that it keeps and culls",
    .description = "Draws an SVG picture from above and from the side, with objects coloured as\n"
                   "inside, crossing or culled, and their ids on hover. Several cameras are drawn\n"
                   "together, and an object is culled only if all of them cull it. It can mark an\n"
                   "object, or those that another culler gets wrong, and then closes in on them.\n",
    .examples =
        "  fcull plot scenes/room.json --camera door -o door.svg\n"
        "  fcull plot scenes/room.json --camera window --object chair-2 -o chair.svg\n"
        "  fcull gen city | fcull plot - --camera cam0 --tree bvh --theme dark -o city.svg\n",
    .options = (const option_spec *const[]){&OBJECT, AGAINST_OPTIONS, &FIT, &TREE, &THEME,
                                            &OPTION_OCCLUSION, &OPTION_CAMERA, SCENE_OPTIONS,
                                            OUTPUT_OPTIONS, NULL},
    .run = run,
};
