#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/memory.h"
#include "tool/cli/job.h"
#include "tool/cli/terminal.h"
#include "tool/commands/bench/baseline.h"

typedef enum { AS_TABLE, AS_JSON, AS_CSV, AS_MARKDOWN } report_format;

static const char *format_choice(size_t i)
{
    static const char *const names[] = {"table", "json", "csv", "markdown", NULL};
    return names[i];
}

static const option_spec FORMAT = {"format", "F", "the shape of the report", format_choice, 0};
static const option_spec TIME = {"time", "SECONDS", "how long to measure for (3)", NULL, 0};
static const option_spec SWEEP = {"sweep", NULL, "also time subsets of the objects, from 100 up",
                                  NULL, 0};
static const option_spec CHART = {"chart", "FILE", "sweep, and draw it as SVG", NULL, 0};
static const option_spec MOVING = {
    "moving", "PCT", "also time frames in which this share of objects moves", NULL, 0};
static const option_spec BASELINE = {"baseline", "FILE",
                                     "fail if slower than this saved JSON report", NULL, 0};
static const option_spec MAX_SLOWDOWN = {"max-slowdown", "PCT", "how much slower is allowed (15)",
                                         NULL, 0};

typedef struct {
    size_t format;
    double seconds, moving_percent, slowdown_percent;
    bench_options options;
    bench_report report;
    baseline old;
} benchmark;

static bool read_settings(const invocation *call, benchmark *bench)
{
    bench->seconds = 3;
    bench->slowdown_percent = 15;
    if (option_text(call, &MAX_SLOWDOWN) && !option_text(call, &BASELINE))
        return fail(call->error, "--max-slowdown needs --baseline FILE");
    return option_choice(call, &FORMAT, &bench->format) &&
           option_number(call, &TIME, 0.001, 86400, &bench->seconds) &&
           option_number(call, &MOVING, 0, 100, &bench->moving_percent) &&
           option_number(call, &MAX_SLOWDOWN, 0, HUGE_VAL, &bench->slowdown_percent);
}

static bool read_baseline(const invocation *call, benchmark *bench)
{
    bench_options *options = &bench->options;
    if (options->strategies[0] != &SCALAR_STRATEGY) { /* the gate measures against it */
        memmove(options->strategies + 1, options->strategies,
                options->strategy_count++ * sizeof *options->strategies);
        options->strategies[0] = &SCALAR_STRATEGY;
    }
    input_file input;
    const bool ok = input_open(&input, option_text(call, &BASELINE), call->error) &&
                    baseline_read(&bench->old, &input, &bench->report, call->error);
    input_close(&input);
    return ok;
}

static bool plan(const invocation *call, const scene_job *job, benchmark *bench)
{
    bench_options *options = &bench->options;
    *options = (bench_options){.isa = option_text(call, &OPTION_ISA),
                               .threads = option_text(call, &OPTION_THREADS) ? job->threads : 1,
                               .other_threads = job->threads,
                               .budget_ns = bench->seconds * 1e9,
                               .moving_share = bench->moving_percent / 100,
                               .progress = progress_line("measuring", NULL)};
    options->strategy_count = job_strategies(call, job, options->strategies);
    if (!job->cameras.count)
        return fail(call->error, "this shard has no camera to time");
    bench_describe(&bench->report, &job->cameras, options);
    return options->strategy_count && (!option_text(call, &BASELINE) || read_baseline(call, bench));
}

static bool measure(const invocation *call, scene_job *job, benchmark *bench)
{
    bench_report *report = &bench->report;
    const bool sweeps = option_text(call, &SWEEP) || option_text(call, &CHART);
    return (!sweeps || bench_sweep(report, &job->cameras, &bench->options, call->error)) &&
           bench_measure(job->scene, &job->cameras, &bench->options,
                         &report->runs[report->run_count++], call->error);
}

static bool print_report(FILE *out, const benchmark *bench, fcull_error *error)
{
    if (bench->format == AS_CSV)
        return bench_print_csv(out, &bench->report, error);
    if (bench->format != AS_JSON)
        return bench_print_text(out, &bench->report,
                                bench->format == AS_MARKDOWN ? TABLE_MARKDOWN : TABLE_ALIGNED,
                                colours_for(out), error);
    bench_print_json(out, &bench->report);
    return true;
}

static bool all_verified(const bench_report *report)
{
    bool verified = true;
    for (const bench_run *run = report->runs; run < report->runs + report->run_count; run++) {
        for (size_t i = 0; i < run->count; i++)
            verified &= run->results[i].verified;
    }
    return verified;
}

/* Now and then one process runs the vector code a fifth slower from start to end, which no noise
 * within it shows. So a failure is tried again in a new one. */
static bool passes_in_a_new_process(scene_job *job, benchmark *bench)
{
    const pid_t child = fork();
    if (child == 0) {
        fcull_error error;
        bench_run *again = &bench->report.runs[0];
        bench->options.moving_share = 0;
        _exit(bench_measure(job->scene, &job->cameras, &bench->options, again, &error) &&
                      baseline_judge(&bench->old, again, bench->slowdown_percent / 100) ==
                          GATE_PASSED
                  ? SUCCESS
                  : DIFFERENCE);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool apply_gate(const invocation *call, scene_job *job, benchmark *bench, gate_outcome *gate)
{
    const bench_run *whole = bench_whole_run(&bench->report);
    const double allowed = bench->slowdown_percent / 100;
    if (baseline_judge(&bench->old, whole, allowed) == GATE_FAILED &&
        passes_in_a_new_process(job, bench))
        bench->old.doubt = "it was slower, and then not when measured again";
    *gate = baseline_judge(&bench->old, whole, allowed);
    /* A report for programs stays one that can be the next baseline. */
    FILE *remarks = bench->format == AS_TABLE ? call->output.stream : stderr;
    return baseline_print(remarks, &bench->old, whole, allowed, colours_for(remarks), call->error);
}

static outcome run_on_scene(invocation *call, scene_job *job, void *settings)
{
    benchmark *bench = settings;
    const char *chart_path = option_text(call, &CHART);
    output_file chart = {0};
    /* The files are opened first, so that a bad path does not cost a whole run. */
    FILE *out = plan(call, job, bench) ? call_output(call) : NULL;
    bool ok = out && (!chart_path || output_open(&chart, chart_path, false, call->error)) &&
              measure(call, job, bench) && print_report(out, bench, call->error);
    gate_outcome gate = GATE_PASSED;
    ok = ok && (!option_text(call, &BASELINE) || apply_gate(call, job, bench, &gate));
    if (ok && chart_path)
        bench_draw_chart(chart.stream, &bench->report);
    if (!output_close(&chart, ok, call->error))
        return TROUBLE;
    if (!all_verified(&bench->report))
        print_error("a strategy differs from the reference; fcull verify lists the objects");
    return all_verified(&bench->report) && gate != GATE_FAILED ? SUCCESS : DIFFERENCE;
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
    benchmark *bench = allocate_zeroed(1, sizeof *bench);
    const bool ready = bench ? read_settings(call, bench) : fail_memory(call->error);
    const outcome result =
        ready ? with_scene(call, NEED_CAMERAS | NEED_OBJECTS, run_on_scene, bench) : TROUBLE;
    release(bench);
    return result;
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "SCENE...",
    .summary = "time each strategy's build and cull",
    .description =
        "Verifies each strategy on every camera, then times its build and its cull, on one\n"
        "thread unless --threads says otherwise. Exits with 1 if a result is wrong, or\n"
        "surely slower than the baseline.\n",
    .examples = "  fcull gen city --objects 50000 -o city.fcs\n"
                "  fcull bench city.fcs --time 0.5 --moving 1\n"
                "  fcull bench city.fcs --time 0.5 --chart sweep.svg --format markdown\n"
                "  fcull bench city.fcs --time 0.5 --format json -o baseline.json\n",
    .options = (const option_spec *const[]){&FORMAT, &TIME, &SWEEP, &CHART, &MOVING, &BASELINE,
                                            &MAX_SLOWDOWN, &OPTION_STRATEGIES, &OPTION_ISA,
                                            CAMERA_OPTIONS, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
