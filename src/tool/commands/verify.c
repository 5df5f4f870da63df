#include "base/memory.h"
#include "tool/analysis/comparison.h"
#include "tool/cli/plugins.h"
#include "tool/cli/terminal.h"
#include "tool/print/table.h"

/* The cullers to verify, and a contender for each on each instruction set. */
typedef struct {
    fcull_culler **cullers;
    size_t culler_count;
    contender *contenders; /* the first is the reference itself */
    size_t count;
} lineup;

static size_t isa_count(void)
{
    size_t count = 0;
    while (fcull_isa_name(count))
        count++;
    return count;
}

/* Enters a culler once for each instruction set that it can use, or only for `only_isa`. */
static void enter(lineup *all, const fcull_culler *culler, const char *only_isa)
{
    const fcull_culler_info info = fcull_culler_describe(culler);
    if (only_isa || !info.index || !info.type.builds) {
        all->contenders[all->count++] = (contender){.culler = culler};
        return;
    }
    for (size_t i = 0; fcull_isa_name(i); i++) {
        if (fcull_isa_find(fcull_isa_name(i), NULL))
            all->contenders[all->count++] = (contender){.culler = culler, .isa = fcull_isa_name(i)};
    }
}

static bool add_culler(lineup *all, const fcull_culler_type *type, const invocation *call,
                       const scene_job *job)
{
    const fcull_index_options options = {
        .isa = option_text(call, &OPTION_ISA), .threads = job->threads, .device = job->device};
    fcull_culler *culler = fcull_culler_create(type, job->scene, &options, call->error);
    if (!culler)
        return false;
    all->cullers[all->culler_count++] = culler;
    announce_device(culler);
    enter(all, culler, options.isa);
    return true;
}

static bool line_up(lineup *all, const fcull_culler_type *types, size_t count,
                    const invocation *call, const scene_job *job)
{
    all->cullers = allocate(count + 1, sizeof *all->cullers);
    all->contenders = allocate(count * isa_count() + 1, sizeof *all->contenders);
    if (!all->cullers || !all->contenders)
        return fail_memory(call->error);
    const fcull_culler_type reference = fcull_strategy(0);
    if (!add_culler(all, &reference, call, job))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!is_reference(&types[i]) && !add_culler(all, &types[i], call, job))
            return false;
    }
    if (all->count == 1)
        return fail(
            call->error,
            "scalar is the reference; name another strategy or a --plugin to compare with it");
    return true;
}

static void lineup_free(lineup *all)
{
    for (size_t i = 0; i < all->culler_count; i++)
        fcull_culler_free(all->cullers[i]);
    release(all->cullers);
    release(all->contenders);
}

static bool is_exact(const contender *row)
{
    return !row->missing && !row->extra && !row->beside_corner && !row->forgiven;
}

static void add_difference_cell(table *rows, const contender *row)
{
    char allowed[64] = "", forgiven[64] = "", beside[64] = "";
    if (row->allowed_extra)
        snprintf(allowed, sizeof allowed, " (%zu allowed)", row->allowed_extra);
    if (row->forgiven)
        snprintf(forgiven, sizeof forgiven, ", %zu forgiven", row->forgiven);
    if (row->beside_corner)
        snprintf(beside, sizeof beside, ", %zu rightly culled beside a corner", row->beside_corner);
    table_cell(rows, "%zu missing, %zu extra%s%s%s", row->missing, row->extra, allowed, forgiven,
               beside);
}

/* A culler's instruction sets share a row while they agree. Returns the first after the row. */
static size_t add_row(table *rows, const lineup *all, size_t first)
{
    const contender *row = &all->contenders[first];
    char isas[128];
    snprintf(isas, sizeof isas, "%s", contender_isa(row));
    size_t next = first + 1;
    for (; next < all->count && contender_agrees(row); next++) {
        const contender *other = &all->contenders[next];
        if (other->culler != row->culler || !contender_agrees(other))
            break;
        snprintf(isas + strlen(isas), sizeof isas - strlen(isas), " %s", contender_isa(other));
    }
    table_cell(rows, "%s", contender_name(row));
    table_cell(rows, "%s", isas);
    table_cell(rows, "%s", count_text(row->visible).text);
    if (is_exact(row))
        table_cell(rows, "%s", first == 0 ? "reference" : "same");
    else
        add_difference_cell(rows, row);
    return next;
}

static outcome print_results(FILE *out, const lineup *all, const selection *chosen,
                             fcull_error *error)
{
    bool agree = true, exactly = true;
    for (size_t i = 0; i < all->count; i++) {
        agree &= contender_agrees(&all->contenders[i]);
        exactly &= is_exact(&all->contenders[i]);
    }
    table rows = {.alignment = "llrl"};
    table_cells(&rows, "strategy|instruction sets|visible|result");
    for (size_t i = 0; i < all->count;)
        i = add_row(&rows, all, i);
    const palette *colours = colours_for(out);
    if (!agree) /* after the lines of differences */
        fputc('\n', out);
    if (!table_print(&rows, out, TABLE_ALIGNED, colours, error))
        return TROUBLE;
    const size_t objects = fcull_object_count(chosen->scene);
    fprintf(out, "\n%s%s%s on %s object%s and %s camera%s%s.\n",
            agree ? colours->good : colours->bad, agree ? "All agree" : "Results DIFFER",
            colours->reset, count_text(objects).text, plural(objects),
            count_text(chosen->count).text, plural(chosen->count),
            agree && !exactly ? ", within what is allowed" : "");
    return agree ? SUCCESS : DIFFERENCE;
}

static outcome compare_lineup(invocation *call, const scene_job *job, const lineup *all,
                              answer_rules rules)
{
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    const comparison_job comparison = {.scene = job->scene,
                                       .chosen = &job->cameras,
                                       .rules = rules,
                                       .differences = out,
                                       .threads = job->threads,
                                       .occlusion = job->occlusion,
                                       .progress = progress_line("verifying", NULL)};
    if (!compare_with_reference(&comparison, all->contenders, all->count, call->error))
        return TROUBLE;
    return print_results(out, all, &job->cameras, call->error);
}

static outcome verify(invocation *call, scene_job *job, void *settings)
{
    const plugin_list *plugins = settings;
    size_t count;
    fcull_culler_type *types = job_cullers(call, job, plugins, &count);
    lineup all = {0};
    outcome result = TROUBLE;
    if (types && line_up(&all, types, count, call, job))
        result = compare_lineup(call, job, &all, plugins->rules);
    lineup_free(&all);
    release(types);
    return result;
}

static outcome run(invocation *call)
{
    plugin_list plugins;
    outcome result = TROUBLE;
    if (plugins_load(&plugins, call))
        result = with_scene(call, NEED_CAMERAS | NEED_OBJECTS, verify, &plugins);
    plugins_free(&plugins);
    return result;
}

const command VERIFY_COMMAND = {
    .name = "verify",
    .operands = "SCENE...",
    .summary = "prove that every strategy matches the scalar reference",
    .description =
        "Runs every strategy on every instruction set that this CPU has, and compares\n"
        "each set with the scalar reference, member by member. If any differs, it prints\n"
        "CAMERA, STRATEGY/ISA, missing or extra, and ID for each, and exits with 1. A\n"
        "plug-in is judged as by check, with the same tolerances.\n",
    .examples = "  fcull verify scenes/room.json\n"
                "  fcull verify scenes/room.json --strategy simd,bvh --isa portable\n",
    .options = (const option_spec *const[]){&OPTION_STRATEGIES, &OPTION_ISA, &OPTION_DEVICE,
                                            PLUGIN_OPTIONS, &OPTION_OCCLUSION, CAMERA_OPTIONS,
                                            SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
