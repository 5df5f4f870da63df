/* The report for people: aligned tables, or Markdown. */
#include "text/escape.h"
#include "tool/commands/bench/report.h"
#include "tool/print/phrases.h"

static void duration_cell(table *rows, const samples *taken, double extra_ns)
{
    if (taken->count || extra_ns > 0)
        table_cell(rows, "%s", duration_text(samples_median(taken) + extra_ns).text);
    else
        table_cell(rows, "-");
}

static void ratio_cell(table *rows, double numerator, double denominator)
{
    if (numerator > 0 && denominator > 0)
        table_cell(rows, "%sx", rounded_text(numerator / denominator).text);
    else
        table_cell(rows, "-");
}

/* A tree is up against flat SIMD, and flat SIMD against the reference. */
static const bench_result *rival_of(const bench_run *run, const bench_result *result)
{
    const bench_result *flat = bench_result_of(run, FLAT);
    return result->prunes && flat ? flat : bench_result_of(run, REFERENCE);
}

static void repaid_cell(table *rows, const bench_run *run, const bench_result *result)
{
    const bench_result *rival = rival_of(run, result);
    const size_t cameras = bench_cameras_to_repay(result, rival);
    if (!rival || rival == result)
        table_cell(rows, "-");
    else
        table_cell(rows, "%s", cameras ? count_text(cameras).text : "never");
}

static void per_camera_cell(table *rows, size_t total, size_t cameras)
{
    table_cell(rows, "%s", count_text((total + cameras / 2) / cameras).text);
}

static void work_cells(table *rows, const bench_run *run, const bench_result *result)
{
    if (result->is_plugin) {
        table_cells(rows, "-|-|-");
        return;
    }
    table_cell(rows, "%s", result->index_bytes ? size_text((double)result->index_bytes).text : "-");
    per_camera_cell(rows, result->nodes_visited, run->cameras);
    per_camera_cell(rows, result->objects_tested, run->cameras);
}

static void add_result_row(table *rows, const bench_run *run, const bench_result *result)
{
    const bench_result *scalar = bench_result_of(run, REFERENCE);
    const double cull_ns = samples_median(&result->cull), per_ns = (double)run->objects / cull_ns;
    table_cell(rows, "%s", result->name);
    duration_cell(rows, &result->build, 0);
    duration_cell(rows, &result->cull, 0);
    table_cell(rows, "±%.0f%%", 100 * samples_spread(&result->cull));
    if (bench_has_plugins(run)) {
        table_cell(rows, "%s", count_text(result->dropped).text);
        table_cell(rows, "%s", count_text(result->extra).text);
    }
    table_cell(rows, "%s %s", rounded_text(per_ns < 1 ? per_ns * 1000 : per_ns).text,
               per_ns < 1 ? "M" : "G");
    ratio_cell(rows, scalar ? samples_median(&scalar->cull) : 0, cull_ns);
    work_cells(rows, run, result);
    repaid_cell(rows, run, result);
    table_cell(rows, "%s", result->verified ? "yes" : "NO");
}

typedef struct {
    FILE *out;
    table_style style;
    const palette *colours;
    fcull_error *error;
} page;

static bool print_table(const page *to, table *rows)
{
    fputc('\n', to->out);
    return table_print(rows, to->out, to->style, to->colours, to->error);
}

static void write_text(const page *to, const char *text)
{
    if (to->style == TABLE_MARKDOWN)
        write_escaped(to->out, escape_markdown, text_of(text));
    else
        fputs(text, to->out);
}

static void print_heading(const page *to, const bench_report *report)
{
    const bench_run *run = bench_whole_run(report);
    fprintf(to->out, "%s object%s, %s camera%s", count_text(run->objects).text,
            plural(run->objects), count_text(run->cameras).text, plural(run->cameras));
    if (run->cameras_timed < run->cameras)
        fprintf(to->out, " (%s timed)", count_text(run->cameras_timed).text);
    fprintf(to->out, ", %s%% visible; scene %s%s\n",
            rounded_text(100 * bench_visible_share(run)).text, report->scene_digest,
            to->style == TABLE_MARKDOWN ? "\\" : "");
    write_text(to, report->cpu);
    fprintf(to->out, ", %s, %u thread%s; %s; fcull " FCULL_VERSION "\n", report->isa,
            report->threads, plural(report->threads), report->compiler);
}

static void print_plugin_notes(const page *to, const bench_report *report)
{
    const bench_run *run = bench_whole_run(report);
    fprintf(to->out,
            "A plug-in's is against scalar. Dropped and extra are totals over %s camera%s%s.\n",
            count_text(run->cameras_verified).text, plural(run->cameras_verified),
            run->objects_moving ? ", before and after moving" : "");
    for (const bench_result *result = run->results; result < run->results + run->count; result++) {
        if (result->forgiven) {
            fputs("Plug-in ", to->out);
            write_text(to, result->name);
            fprintf(to->out, " also has %s forgiven drop%s.\n", count_text(result->forgiven).text,
                    plural(result->forgiven));
        }
        if (result->threads < report->threads) {
            fputs("Plug-in ", to->out);
            write_text(to, result->name);
            fputs(" is not thread-safe, and was timed on one thread.\n", to->out);
        }
    }
}

static bool print_results(const page *to, const bench_report *report)
{
    const bench_run *run = bench_whole_run(report);
    table rows = {.alignment = bench_has_plugins(run) ? "lrrrrrrrrrrrl" : "lrrrrrrrrrl"};
    table_cells(&rows, "strategy|build|per camera|spread");
    if (bench_has_plugins(run))
        table_cells(&rows, "dropped|extra");
    table_cells(&rows, "objects/s|speed-up|index|nodes|tested|repaid|verified");
    for (size_t i = 0; i < run->count; i++)
        add_result_row(&rows, run, &run->results[i]);
    if (!print_table(to, &rows))
        return false;
    fputs("\nTimes are medians; nodes and tested are per camera. Repaid is how many cameras\n"
          "repay the build: a tree's against simd, and simd's against scalar.\n",
          to->out);
    if (bench_has_plugins(run))
        print_plugin_notes(to, report);
    return true;
}

static bool print_moving(const page *to, const bench_run *run)
{
    fprintf(to->out, "\nA frame of one camera, with %s object%s moving:\n",
            count_text(run->objects_moving).text, plural(run->objects_moving));
    table rows = {.alignment = "lrrrr"};
    table_cells(&rows, "strategy|refit|rebuild/refit|frame with refit|frame with rebuild");
    for (const bench_result *result = run->results; result < run->results + run->count; result++) {
        table_cell(&rows, "%s", result->name);
        duration_cell(&rows, &result->refit, 0);
        ratio_cell(&rows, samples_median(&result->build), samples_median(&result->refit));
        duration_cell(&rows, &result->refit, samples_median(&result->cull));
        duration_cell(&rows, &result->build, samples_median(&result->cull));
    }
    return print_table(to, &rows);
}

static bool print_occlusion(const page *to, const bench_result *stage)
{
    const size_t cameras = stage->cameras_timed;
    table rows = {.alignment = "lrrrrl"};
    table_cells(&rows, "stage|build|per camera|in the frustum|visible|verified");
    table_cell(&rows, "%s", stage->name);
    duration_cell(&rows, &stage->build, 0);
    duration_cell(&rows, &stage->cull, 0);
    per_camera_cell(&rows, stage->objects_tested, cameras);
    per_camera_cell(&rows, stage->visible, cameras);
    table_cell(&rows, "%s", stage->verified ? "yes" : "NO");
    return print_table(to, &rows);
}

static void add_gpu_row(table *rows, const char *title, double ns, const char *when)
{
    table_cell(rows, "%s", title);
    table_cell(rows, "%s", isnan(ns) ? "-" : duration_text(ns).text);
    table_cell(rows, "%s", when);
}

static bool print_gpu(const page *to, const gpu_figures *gpu)
{
    fputs("\nThe gpu is ", to->out);
    write_text(to, gpu->device);
    fprintf(to->out, "%s.\n", device_remark(&gpu->spent));
    table rows = {.alignment = "lrl"};
    table_cells(&rows, "stage|time|paid");
    add_gpu_row(&rows, "start-up", gpu->spent.startup_ns, "once");
    add_gpu_row(&rows, "build", gpu->spent.build_ns, "once");
    add_gpu_row(&rows, "upload", gpu->spent.upload_ns, "once");
    add_gpu_row(&rows, "device time", gpu->spent.device_ns, "per camera");
    add_gpu_row(&rows, "judging the unsure", gpu->spent.judge_ns, "per camera");
    add_gpu_row(&rows, "read-back", gpu->spent.readback_ns, "per camera");
    add_gpu_row(&rows, "in all, to a sorted list", gpu->sorted_ns, "per camera");
    add_gpu_row(&rows, "bvh, to a sorted list", gpu->rival_sorted_ns, "per camera");
    if (!print_table(to, &rows))
        return false;
    const size_t cameras = bench_cameras_to_repay_gpu(gpu);
    if (cameras)
        fprintf(to->out, "\nAgainst bvh, start-up and upload are repaid after %s camera%s.\n",
                count_text(cameras).text, plural(cameras));
    else
        fputs("\nAgainst bvh, start-up and upload are never repaid.\n", to->out);
    return true;
}

static void print_overtaking(const page *to, const bench_report *report)
{
    const bench_run *whole = bench_whole_run(report);
    for (const bench_result *tree = whole->results; tree < whole->results + whole->count; tree++) {
        if (!tree->prunes)
            continue;
        const size_t size = bench_overtakes_simd_at(report, tree->name);
        fprintf(to->out, "%s%s ", to->style == TABLE_MARKDOWN ? "- " : "", tree->name);
        if (size)
            fprintf(to->out, "overtakes simd at %s objects.\n", count_text(size).text);
        else
            fprintf(to->out, "has not overtaken simd by %s objects.\n",
                    count_text(whole->objects).text);
    }
}

static bool print_sweep(const page *to, const bench_report *report)
{
    const bench_run *whole = bench_whole_run(report);
    if (whole->count >= MAX_TABLE_COLUMNS)
        return fail(to->error, "too many cullers for one table; use --format csv or json");
    char alignment[MAX_TABLE_COLUMNS + 1] = "";
    table rows = {.alignment = memset(alignment, 'r', whole->count + 1)};
    table_cell(&rows, "objects");
    for (size_t i = 0; i < whole->count; i++)
        table_cell(&rows, "%s", whole->results[i].name);
    for (const bench_run *run = report->runs; run <= whole; run++) {
        table_cell(&rows, "%s", count_text(run->objects).text);
        for (const bench_result *result = run->results; result < run->results + run->count;
             result++)
            table_cell(&rows, "%s%s", result->verified ? "" : "WRONG ",
                       duration_text(samples_median(&result->cull)).text);
    }
    fputs("\nTime per camera, on random subsets of the objects:\n", to->out);
    if (!print_table(to, &rows))
        return false;
    fputc('\n', to->out);
    if (bench_result_of(whole, FLAT))
        print_overtaking(to, report);
    return true;
}

bool bench_print_text(FILE *out, const bench_report *report, table_style style,
                      const palette *colours, fcull_error *error)
{
    const page to = {.out = out, .style = style, .colours = colours, .error = error};
    const bench_run *whole = bench_whole_run(report);
    print_heading(&to, report);
    if (!print_results(&to, report))
        return false;
    if (report->gpu.device[0] && !print_gpu(&to, &report->gpu))
        return false;
    if (report->occlusion.name && !print_occlusion(&to, &report->occlusion))
        return false;
    if (whole->objects_moving && !print_moving(&to, whole))
        return false;
    return report->run_count == 1 || print_sweep(&to, report);
}
