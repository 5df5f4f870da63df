/* The report for programs: JSON and CSV, with the same names for the same figures. */
#include "text/escape.h"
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

static figures figures_of(const bench_report *report, const bench_run *run,
                          const bench_result *result)
{
    const bench_result *scalar = bench_result_of(run, &SCALAR_STRATEGY);
    const bench_result *flat =
        result->strategy->prunes ? bench_result_of(run, &SIMD_STRATEGY) : NULL;
    const double cull_ns = samples_median(&result->cull);
    return (figures){{
        {"threads", report->threads},
        {"build_ns", samples_median(&result->build)},
        {"cull_ns_per_camera", cull_ns},
        {"cull_spread", samples_spread(&result->cull)},
        {"objects_per_second", rint((double)run->objects / cull_ns * 1e9)},
        {"speedup_over_scalar", scalar ? samples_median(&scalar->cull) / cull_ns : (double)NAN},
        {"index_bytes", (double)result->index_bytes},
        {"nodes_visited", (double)result->nodes_visited},
        {"objects_tested", (double)result->objects_tested},
        {"cameras_to_beat_scalar", or_none(bench_cameras_to_repay(result, scalar))},
        {"cameras_to_beat_simd", or_none(bench_cameras_to_repay(result, flat))},
        {"refit_ns", result->refit.count ? samples_median(&result->refit) : (double)NAN},
    }};
}

static short_text figure_text(double value, const char *none)
{
    short_text written;
    if (isfinite(value))
        snprintf(written.text, sizeof written.text, value >= 1e5 ? "%.0f" : "%.6g", value);
    else
        snprintf(written.text, sizeof written.text, "%s", none);
    return written;
}

static void print_samples(FILE *out, const char *name, const samples *taken)
{
    fprintf(out, ",\"%s\":[", name);
    for (size_t i = 0; i < taken->count; i++)
        fprintf(out, "%s%s", i ? "," : "", figure_text(taken->values[i], "null").text);
    fputc(']', out);
}

static void print_run(FILE *out, const bench_report *report, const bench_run *run)
{
    fprintf(out,
            "\"objects\":%zu,\"cameras\":%zu,\"cameras_timed\":%zu,\"objects_moving\":%zu,"
            "\"visible_fraction\":%.6g,\"results\":[",
            run->objects, run->cameras, run->cameras_timed, run->objects_moving,
            (double)run->results[0].visible / (double)run->cameras / (double)run->objects);
    for (const bench_result *result = run->results; result < run->results + run->count; result++) {
        fprintf(out, "%s\n{\"strategy\":\"%s\",\"isa\":\"%s\",\"visible\":%zu,\"verified\":%s",
                result > run->results ? "," : "", result->strategy->name, result->isa,
                result->visible, result->verified ? "true" : "false");
        const figures all = figures_of(report, run, result);
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            fprintf(out, ",\"%s\":%s", all.of[i].name, figure_text(all.of[i].value, "null").text);
        print_samples(out, "build_samples_ns", &result->build);
        print_samples(out, "cull_samples_ns", &result->cull);
        print_samples(out, "refit_samples_ns", &result->refit);
        fputc('}', out);
    }
    fputc(']', out);
}

static void print_sweep(FILE *out, const bench_report *report)
{
    const bench_run *whole = bench_whole_run(report);
    fputs(",\n\"sweep\":[", out);
    for (const bench_run *run = report->runs; run <= whole; run++) {
        fputs(run > report->runs ? ",\n{" : "\n{", out);
        print_run(out, report, run);
        fputc('}', out);
    }
    fputs("],\n\"overtakes_simd_at\":{", out);
    const char *separator = "";
    for (const bench_result *result = whole->results; result < whole->results + whole->count;
         result++) {
        if (!result->strategy->prunes)
            continue;
        fprintf(
            out, "%s\"%s\":%s", separator, result->strategy->name,
            figure_text(or_none(bench_overtakes_simd_at(report, result->strategy)), "null").text);
        separator = ",";
    }
    fputc('}', out);
}

void bench_print_json(FILE *out, const bench_report *report)
{
    const char *const machine[][2] = {{"cpu", report->cpu},
                                      {"isa", report->isa},
                                      {"system", report->system},
                                      {"compiler", report->compiler},
                                      {"fcull", FCULL_VERSION}};
    fputs("{\"machine\":{", out);
    for (size_t i = 0; i < COUNT_OF(machine); i++) {
        fprintf(out, "\"%s\":", machine[i][0]);
        write_escaped(out, escape_json, text_of(machine[i][1]));
        fputc(',', out);
    }
    fprintf(out, "\"cores\":%u},\n\"scene_digest\":\"%s\",", report->cores, report->scene_digest);
    print_run(out, report, bench_whole_run(report));
    if (report->run_count > 1)
        print_sweep(out, report);
    fputs("}\n", out);
}

bool bench_print_csv(FILE *out, const bench_report *report, fcull_error *error)
{
    char alignment[MAX_TABLE_COLUMNS + 1] = "";
    table rows = {.alignment = memset(alignment, 'l', FIGURE_COUNT + 9)};
    table_header(&rows, "strategy|isa|objects|cameras|visible|verified");
    const figures names = figures_of(report, report->runs, report->runs->results);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        table_cell(&rows, "%s", names.of[i].name);
    table_header(&rows, "cpu|compiler|scene_digest");
    for (const bench_run *run = report->runs; run < report->runs + report->run_count; run++) {
        for (const bench_result *result = run->results; result < run->results + run->count;
             result++) {
            table_cell(&rows, "%s", result->strategy->name);
            table_cell(&rows, "%s", result->isa);
            table_cell(&rows, "%zu", run->objects);
            table_cell(&rows, "%zu", run->cameras);
            table_cell(&rows, "%zu", result->visible);
            table_cell(&rows, "%s", result->verified ? "true" : "false");
            const figures all = figures_of(report, run, result);
            for (size_t i = 0; i < FIGURE_COUNT; i++)
                table_cell(&rows, "%s", figure_text(all.of[i].value, "").text);
            table_cell(&rows, "%s", report->cpu);
            table_cell(&rows, "%s", report->compiler);
            table_cell(&rows, "%s", report->scene_digest);
        }
    }
    return table_print(&rows, out, TABLE_CSV, &NO_COLOURS, error);
}
