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
    static const char *const names[] = {
        [FIT_VISIBLE] = "visible", [FIT_FRUSTUM] = "frustum", [FIT_SCENE] = "scene", NULL};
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

static const option_spec FIT = {
    .name = "fit", .value = "WHAT", .help = "what the picture must hold", .choice = fit_choice};
static const option_spec TREE = {.name = "tree",
                                 .value = "NAME",
                                 .help = "overlay this strategy's nodes",
                                 .choice = tree_choice};
static const option_spec THEME = {
    .name = "theme", .value = "NAME", .help = "the colours", .choice = theme_choice};

static outcome plot(invocation *call, scene_job *job, void *settings)
{
    const fcull_index_options index_options = {.strategy = option_text(call, &TREE),
                                               .queries = job->cameras.count,
                                               .threads = job->threads};
    job->culler = fcull_culler_create(NULL, job->scene, &index_options, call->error);
    if (!job->culler)
        return TROUBLE;
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    plot_options *options = settings;
    options->threads = job->threads;
    return outcome_of(plot_write(out, &job->cameras, job->culler, options, call->error));
}

static outcome run(invocation *call)
{
    size_t theme = THEME_AUTO, fit = FIT_VISIBLE, tree;
    if (!option_choice(call, &THEME, &theme) || !option_choice(call, &FIT, &fit) ||
        !option_choice(call, &TREE, &tree))
        return TROUBLE;
    plot_options options = {
        .theme = (svg_theme)theme, .fit = (plot_fit)fit, .show_tree = option_text(call, &TREE)};
    return with_scene(call, NEED_CAMERAS, plot, &options);
}

const command PLOT_COMMAND = {
    .name = "plot",
    .operands = "SCENE... -o OUT.svg",
    .summary = "draw the frustum and the objects that it keeps and culls",
    .description = "Draws an SVG picture from above and from the side, with objects coloured as\n"
                   "inside, crossing or culled, and their ids on hover. Several cameras are drawn\n"
                   "together, and an object is culled only if all of them cull it.\n",
    .examples =
        "  fcull plot scenes/room.json --camera door -o door.svg\n"
        "  fcull gen city | fcull plot - --camera cam0 --tree bvh --theme dark -o city.svg\n",
    .options = (const option_spec *const[]){&FIT, &TREE, &THEME, &OPTION_CAMERA, SCENE_OPTIONS,
                                            OUTPUT_OPTIONS, NULL},
    .run = run,
};
