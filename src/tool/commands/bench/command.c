#include <math.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/memory.h"
#include "tool/analysis/comparison.h"
#include "tool/cli/plugins.h"
#include "tool/cli/terminal.h"
#include "tool/commands/bench/baseline.h"
#include "tool/commands/bench/gate.h"
#include "tool/commands/bench/occlusion.h"

enum { AS_TABLE, AS_JSON, AS_CSV, AS_MARKDOWN };

static const char *format_choice(size_t i)
{
    static const char *const names[] = {"table", "json", "csv", "markdown", NULL};
    return names[i];
}

static const option_spec FORMAT = {
    .name = "format", .value = "F", .help = "the shape of the report", .choice = format_choice};
static const option_spec TIME = {
    .name = "time", .value = "SECONDS", .help = "how long to measure for (3)"};
static const option_spec SWEEP = {.name = "sweep",
                                  .help = "also time subsets of the objects, from 100 up"};
static const option_spec CHART = {
    .name = "chart", .value = "FILE", .help = "sweep, and draw it as SVG", .role = WRITES_FILE};
static const option_spec MOVING = {.name = "moving",
                                   .value = "PCT",
                                   .help = "also time frames in which this share of objects moves"};
static const option_spec BASELINE = {.name = "baseline",
                                     .value = "FILE",
                                     .help = "fail if slower than this saved JSON report",
                                     .role = READS_FILE};
static const option_spec MAX_SLOWDOWN = {
    .name = "max-slowdown", .value = "PCT", .help = "how much slower is allowed (15)"};

typedef struct {
    size_t format;
    double seconds, moving_percent, slowdown_percent;
    bool sweeps, has_baseline;
    plugin_list plugins;
    fcull_culler_type *types;
    size_t type_count;
    bench_options options;
    bench_report report;
    baseline old;
    gate rules; /* if it has a baseline */
} benchmark;

static bool read_settings(const invocation *call, benchmark *bench)
{
    bench->seconds = 3;
    bench->slowdown_percent = 15;
    bench->sweeps = option_text(call, &SWEEP) || option_text(call, &CHART);
    bench->has_baseline = option_text(call, &BASELINE);
    if (option_text(call, &MAX_SLOWDOWN) && !bench->has_baseline)
        return fail(call->error, "--max-slowdown needs --baseline FILE");
    if (option_text(call, &OPTION_OCCLUSION) && bench->has_baseline)
        return fail(call->error,
                    "--baseline does not compare the times of --occlusion; drop one of them");
    return option_choice(call, &FORMAT, &bench->format) &&
           option_number(call, &TIME, 0.001, 86400, &bench->seconds) &&
           option_number(call, &MOVING, 0, 100, &bench->moving_percent) &&
           option_number(call, &MAX_SLOWDOWN, 0, HUGE_VAL, &bench->slowdown_percent);
}

/* --time is divided evenly among the sizes, and halved on the whole scene if objects move. */
static double time_for_one_size_ns(const scene_job *job, const benchmark *bench)
{
    const size_t subsets = bench->sweeps ? sweep_size_count(fcull_object_count(job->scene)) : 0;
    return bench->seconds * 1e9 / (double)(subsets + 1);
}

static camera_counts cameras_for_whole_scene(const scene_job *job, const benchmark *bench)
{
    /* However short the time is, a scene of moderate size is verified on all its cameras. */
    enum { MIN_TESTS = 1 << 23 };
    /* The largest sizes of a sweep use as many cameras, and need time for them too. */
    const double time_ns = bench->seconds * 1e9 / (bench->sweeps ? 3 : 1);
    const size_t tests = max_size(affordable_tests(&bench->options, time_ns), MIN_TESTS);
    return choose_camera_counts(fcull_object_count(job->scene), tests);
}

static bool choose_cullers(const invocation *call, const scene_job *job, benchmark *bench)
{
    bench->types = job_cullers(call, job, &bench->plugins, &bench->type_count);
    if (!bench->types)
        return false;
    if (bench->has_baseline && !is_reference(&bench->types[0])) { /* the gate divides by its time */
        memmove(bench->types + 1, bench->types, bench->type_count++ * sizeof *bench->types);
        bench->types[0] = fcull_strategy(0);
    }
    return true;
}

static bool plan(const invocation *call, const scene_job *job, benchmark *bench)
{
    if (!job->cameras.count)
        return fail(call->error, "this shard has no camera to time");
    if (!choose_cullers(call, job, bench))
        return false;
    bench->options = (bench_options){
        .types = bench->types,
        .type_count = bench->type_count,
        .isa = job->isa,
        .device = job->device,
        .threads = option_text(call, &OPTION_THREADS) ? job->threads : 1,
        .other_threads = job->threads,
        .round_ns = time_for_one_size_ns(job, bench),
        .rules = bench->plugins.rules,
        .progress = progress_line("measuring", NULL),
    };
    bench->options.cameras = cameras_for_whole_scene(job, bench);
    bench->report.isa = job->isa;
    bench->report.threads = bench->options.threads;
    bench_describe(&bench->report, &job->cameras, call->operands, call->operand_count);
    if (!bench->has_baseline)
        return true;
    return baseline_load(&bench->old, option_text(call, &BASELINE), &bench->report, &bench->options,
                         call->error);
}

static bool all_verified(const bench_run *run)
{
    for (size_t i = 0; i < run->count; i++) {
        if (!run->results[i].verified)
            return false;
    }
    return true;
}

static bool wants_another_round(const benchmark *bench, const bench_run *run)
{
    if (!bench->has_baseline || !all_verified(run))
        return false;
    return run->rounds < MAX_ROUNDS && gate_judge(&bench->rules) == GATE_UNDECIDED;
}

static bool measure_whole_scene(session *s, const scene_job *job, const benchmark *bench)
{
    if (!session_count_and_verify(s, &job->cameras))
        return false;
    do {
        if (!session_time(s))
            return false;
    } while (wants_another_round(bench, s->run));
    /* Objects move last, so that every other figure is of the scene as it was given. */
    if (bench->moving_percent == 0)
        return true;
    return session_time_refits(s, bench->moving_percent / 100) && session_verify(s, &s->timed);
}

static bool measure(const invocation *call, scene_job *job, benchmark *bench)
{
    bench_report *report = &bench->report;
    bench_options options = bench->options;
    if (!bench_gpu(report, &job->cameras, &options, call->error))
        return false;
    const occlusion_bench stage = {.chosen = &job->cameras,
                                   .occlusion = job->occlusion,
                                   .round_ns = options.round_ns,
                                   .other_threads = job->threads,
                                   .progress = options.progress};
    if (job->occlusion && !bench_occlusion(&stage, &report->occlusion, call->error))
        return false;
    if (bench->sweeps && !bench_sweep(report, &job->cameras, &options, call->error))
        return false;
    if (bench->moving_percent > 0)
        options.round_ns /= 2;
    bench_run *whole = &report->runs[report->run_count++];
    if (bench->has_baseline) {
        options.cameras = bench->old.cameras;
        bench->rules = (gate){.baseline = &bench->old.run,
                              .current = whole,
                              .allowed = bench->slowdown_percent / 100,
                              .other_machine = bench->old.other_machine};
    }
    session s;
    const bool ok = session_open(&s, job->scene, &job->cameras, &options, whole, call->error) &&
                    measure_whole_scene(&s, job, bench);
    session_close(&s);
    /* A culler is verified once, and that stands for the smaller sizes too. */
    for (bench_run *run = report->runs; ok && run < whole; run++) {
        for (size_t i = 0; i < run->count; i++)
            run->results[i].verified = whole->results[i].verified;
    }
    return ok;
}

static bool print_report(FILE *out, const benchmark *bench, fcull_error *error)
{
    switch (bench->format) {
    case AS_JSON:
        bench_print_json(out, &bench->report);
        return true;
    case AS_CSV:
        return bench_print_csv(out, &bench->report, error);
    case AS_MARKDOWN:
        return bench_print_text(out, &bench->report, TABLE_MARKDOWN, colours_for(out), error);
    default:
        return bench_print_text(out, &bench->report, TABLE_ALIGNED, colours_for(out), error);
    }
}

static outcome conclude(const invocation *call, const benchmark *bench, FILE *out)
{
    /* A report for programs stays one that can be the next baseline. */
    FILE *remarks = bench->format == AS_TABLE ? out : stderr;
    if (bench->has_baseline &&
        !gate_print(remarks, &bench->rules, colours_for(remarks), call->error))
        return TROUBLE;
    const bench_result *stage = &bench->report.occlusion;
    if (!all_verified(bench_whole_run(&bench->report)) || (stage->name && !stage->verified)) {
        print_error("a culler differs from the reference; fcull verify lists the objects");
        return DIFFERENCE;
    }
    const gate_outcome verdict = bench->has_baseline ? gate_judge(&bench->rules) : GATE_PASSED;
    if (verdict == GATE_UNDECIDED)
        return outcome_of(
            fail(call->error,
                 "the gate is undecided after %d rounds; save the baseline again with a "
                 "longer --time, or raise --max-slowdown",
                 MAX_ROUNDS));
    return verdict == GATE_PASSED ? SUCCESS : DIFFERENCE;
}

static outcome run_on_scene(invocation *call, scene_job *job, void *settings)
{
    benchmark *bench = settings;
    if (!plan(call, job, bench))
        return TROUBLE;
    /* The files are opened first, so that a bad path does not cost a whole run. */
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    const char *chart_path = option_text(call, &CHART);
    output_file chart = {0};
    if (chart_path && !output_open(&chart, chart_path, false, call->error))
        return TROUBLE;

    outcome result = TROUBLE;
    if (measure(call, job, bench) && print_report(out, bench, call->error)) {
        if (chart_path)
            bench_draw_chart(chart.stream, &bench->report);
        result = conclude(call, bench, out);
    }
    return output_close(&chart, result != TROUBLE, call->error) ? result : TROUBLE;
}

/* Left to itself, glibc serves some rebuilds from warm memory and others from a heap that keeps
 * growing, which can triple their time. This gives every large build new pages, as a first gets. */
static void steady_the_allocator(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

static outcome run(invocation *call)
{
    steady_the_allocator();
    benchmark bench = {0};
    if (!read_settings(call, &bench))
        return TROUBLE;
    outcome result = TROUBLE;
    if (plugins_load(&bench.plugins, call))
        result = with_scene(call, NEED_CAMERAS | NEED_OBJECTS, run_on_scene, &bench);
    for (size_t i = 0; i < bench.report.run_count; i++)
        release(bench.report.runs[i].results);
    release(bench.old.run.results);
    release(bench.types);
    plugins_free(&bench.plugins);
    return result;
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "SCENE...",
    .summary = "time each strategy's build and cull",
    .description =
        "Verifies each strategy and plug-in, then times its build and its cull, on one\n"
        "thread unless --threads says otherwise. A plug-in is judged as by check. Exits\n"
        "with 1 if a result is wrong or slower than the baseline, and with 2 if ten\n"
        "rounds of --time cannot tell whether it is slower.\n",
    .examples = "  fcull gen city --objects 50000 -o city.fcs\n"
                "  fcull bench city.fcs --time 0.5 --moving 1\n"
                "  fcull bench city.fcs --time 0.5 --chart sweep.svg --format markdown\n"
                "  fcull bench city.fcs --time 0.5 --format json -o baseline.json\n",
    .options = (const option_spec *const[]){&FORMAT, &TIME, &OPTION_STRATEGIES, PLUGIN_OPTIONS,
                                            &BASELINE, &MAX_SLOWDOWN, &SWEEP, &CHART, &MOVING,
                                            &OPTION_OCCLUSION, CAMERA_OPTIONS, &OPTION_ISA,
                                            &OPTION_DEVICE, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
