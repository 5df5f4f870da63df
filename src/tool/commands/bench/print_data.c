/* The report for programs: JSON and CSV, with the same names for the same figures. */
#include "text/json_writer.h"
#include "tool/commands/bench/report.h"

enum { FIGURE_COUNT = 12 };

/* A value is NaN where it does not apply. */
typedef struct {
    struct {
        const char *name;
        double value;
    } of[FIGURE_COUNT];
} figures;

static double or_none(size_t count)
{
    return count ? (double)count : (double)NAN;
}

/* For a count that only fcull's own strategies keep. */
static double unless_plugin(const bench_result *result, size_t count)
{
    return result->is_plugin ? (double)NAN : (double)count;
}

static figures figures_of(const bench_run *run, const bench_result *result)
{
    const bench_result *scalar = bench_result_of(run, REFERENCE);
    const bench_result *flat = result->prunes ? bench_result_of(run, FLAT) : NULL;
    const double cull_ns = samples_median(&result->cull);
    return (figures){{
        {"threads", result->threads},
        {"build_ns", samples_median(&result->build)},
        {"cull_ns_per_camera", cull_ns},
        {"cull_spread", samples_spread(&result->cull)},
        {"objects_per_second", rint((double)run->objects / cull_ns * 1e9)},
        {"speedup_over_scalar", scalar ? samples_median(&scalar->cull) / cull_ns : (double)NAN},
        {"index_bytes", unless_plugin(result, result->index_bytes)},
        {"nodes_visited", unless_plugin(result, result->nodes_visited)},
        {"objects_tested", unless_plugin(result, result->objects_tested)},
        {"cameras_to_beat_scalar", or_none(bench_cameras_to_repay(result, scalar))},
        {"cameras_to_beat_simd", or_none(bench_cameras_to_repay(result, flat))},
        {"refit_ns", result->refit.count ? samples_median(&result->refit) : (double)NAN},
    }};
}

static void write_result(json_writer *json, const bench_run *run, const bench_result *result)
{
    json_break_line(json);
    json_begin_object(json, NULL);
    json_write_string(json, "strategy", result->name);
    json_write_string(json, "isa", result->isa);
    json_write_count(json, "visible", result->visible);
    json_write_flag(json, "verified", result->verified);
    json_write_flag(json, "plugin", result->is_plugin);
    if (run->cameras_verified) {
        json_write_count(json, "dropped", result->dropped);
        json_write_count(json, "beside_corner", result->beside_corner);
        json_write_count(json, "forgiven", result->forgiven);
        json_write_count(json, "extra", result->extra);
    }
    const figures all = figures_of(run, result);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        json_write_number(json, all.of[i].name, all.of[i].value);
    json_write_count(json, "cameras_timed", result->cameras_timed);
    json_write_numbers(json, "build_samples_ns", result->build.values, result->build.count);
    json_write_numbers(json, "cull_samples_ns", result->cull.values, result->cull.count);
    json_write_numbers(json, "refit_samples_ns", result->refit.values, result->refit.count);
    json_end_object(json);
}

/* Writes the run's members into the object that is open. */
static void write_run(json_writer *json, const bench_run *run)
{
    json_write_count(json, "objects", run->objects);
    json_write_count(json, "cameras", run->cameras);
    json_write_count(json, "cameras_timed", run->cameras_timed);
    json_write_count(json, "cameras_counted", run->cameras_counted);
    json_write_count(json, "cameras_verified", run->cameras_verified);
    json_write_count(json, "objects_moving", run->objects_moving);
    json_write_number(json, "visible_fraction", bench_visible_share(run));
    json_begin_list(json, "results");
    for (size_t i = 0; i < run->count; i++)
        write_result(json, run, &run->results[i]);
    json_end_list(json);
}

static void write_sweep(json_writer *json, const bench_report *report)
{
    json_break_line(json);
    json_begin_list(json, "sweep");
    for (size_t i = 0; i < report->run_count; i++) {
        json_break_line(json);
        json_begin_object(json, NULL);
        write_run(json, &report->runs[i]);
        json_end_object(json);
    }
    json_end_list(json);
    json_break_line(json);
    json_begin_object(json, "overtakes_simd_at");
    const bench_run *whole = bench_whole_run(report);
    for (const bench_result *tree = whole->results; tree < whole->results + whole->count; tree++) {
        if (tree->prunes)
            json_write_number(json, tree->name,
                              or_none(bench_overtakes_simd_at(report, tree->name)));
    }
    json_end_object(json);
}

static void write_gpu(json_writer *json, const gpu_figures *gpu)
{
    json_break_line(json);
    json_begin_object(json, "gpu");
    json_write_string(json, "device", gpu->device);
    json_write_flag(json, "software", gpu->spent.is_software);
    json_write_number(json, "startup_ns", gpu->spent.startup_ns);
    json_write_number(json, "build_ns", gpu->spent.build_ns);
    json_write_number(json, "upload_ns", gpu->spent.upload_ns);
    json_write_number(json, "device_ns_per_camera", gpu->spent.device_ns);
    json_write_number(json, "judge_ns_per_camera", gpu->spent.judge_ns);
    json_write_number(json, "readback_ns_per_camera", gpu->spent.readback_ns);
    json_write_count(json, "unsure_per_camera", gpu->spent.unsure);
    json_write_number(json, "sorted_ns_per_camera", gpu->sorted_ns);
    json_write_number(json, "bvh_sorted_ns_per_camera", gpu->rival_sorted_ns);
    json_write_number(json, "cameras_to_beat_bvh", or_none(bench_cameras_to_repay_gpu(gpu)));
    json_end_object(json);
}

void bench_print_json(FILE *out, const bench_report *report)
{
    json_writer json = {.out = out, .numbers = JSON_STATISTICS};
    json_begin_object(&json, NULL);
    json_begin_object(&json, "machine");
    json_write_string(&json, "cpu", report->cpu);
    json_write_string(&json, "isa", report->isa);
    json_write_string(&json, "system", report->system);
    json_write_string(&json, "compiler", report->compiler);
    json_write_string(&json, "fcull", FCULL_VERSION);
    json_write_count(&json, "cores", report->cores);
    json_end_object(&json);
    json_break_line(&json);
    json_write_string(&json, "scene", report->scene_name);
    json_write_string(&json, "scene_digest", report->scene_digest);
    write_run(&json, bench_whole_run(report));
    if (report->gpu.device[0])
        write_gpu(&json, &report->gpu);
    if (report->occlusion.name) {
        json_begin_list(&json, "stages");
        write_result(&json, bench_whole_run(report), &report->occlusion);
        json_end_list(&json);
    }
    if (report->run_count > 1)
        write_sweep(&json, report);
    json_end_document(&json);
}

static void add_csv_row(table *rows, const bench_report *report, const bench_run *run,
                        const bench_result *result)
{
    table_cell(rows, "%s", result->name);
    table_cell(rows, "%s", result->isa);
    table_cell(rows, "%zu", run->objects);
    table_cell(rows, "%zu", run->cameras);
    table_cell(rows, "%zu", result->visible);
    table_cell(rows, "%s", result->verified ? "true" : "false");
    const figures all = figures_of(run, result);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        table_cell(rows, "%s",
                   isfinite(all.of[i].value) ? statistic_text(all.of[i].value).text : "");
    table_cell(rows, "%s", report->cpu);
    table_cell(rows, "%s", report->compiler);
    table_cell(rows, "%s", report->scene_digest);
    if (run->cameras_verified) {
        table_cell(rows, "%zu", result->dropped);
        table_cell(rows, "%zu", result->extra);
    } else {
        table_cells(rows, "|");
    }
}

bool bench_print_csv(FILE *out, const bench_report *report, fcull_error *error)
{
    enum { COLUMNS_BEFORE = 6, COLUMNS_AFTER = 5 }; /* the figures */
    char alignment[MAX_TABLE_COLUMNS + 1] = "";
    table rows = {.alignment =
                      memset(alignment, 'l', COLUMNS_BEFORE + FIGURE_COUNT + COLUMNS_AFTER)};
    table_cells(&rows, "strategy|isa|objects|cameras|visible|verified");
    const figures names = figures_of(report->runs, report->runs->results);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        table_cell(&rows, "%s", names.of[i].name);
    table_cells(&rows, "cpu|compiler|scene_digest|dropped|extra");
    for (const bench_run *run = report->runs; run < report->runs + report->run_count; run++) {
        for (const bench_result *result = run->results; result < run->results + run->count;
             result++)
            add_csv_row(&rows, report, run, result);
    }
    if (report->occlusion.name)
        add_csv_row(&rows, report, bench_whole_run(report), &report->occlusion);
    return table_print(&rows, out, TABLE_CSV, &NO_COLOURS, error);
}
