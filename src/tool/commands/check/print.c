/* A check's findings, in the same words for a terminal and for JUnit XML. */
#include "base/memory.h"
#include "text/escape.h"
#include "tool/commands/check/check.h"
#include "tool/print/phrases.h"

/* Prints one camera's findings. For XML only names are escaped, since no other text needs it. */
typedef struct {
    FILE *out;
    bool xml;
    const check_report *report;
    size_t camera;
    const camera_findings *found;
} printer;

static void print_name(const printer *to, fcull_text name)
{
    if (to->xml)
        write_escaped(to->out, escape_xml, name);
    else
        fwrite(name.bytes, 1, name.length, to->out);
}

static void print_cause(FILE *out, const mismatch *wrong, const fcull_frustum *frustum)
{
    const fcull_verdict *verdict = &wrong->verdict;
    if (verdict->margin == HUGE_VAL) {
        const bool is_endless = verdict->reason == FCULL_VISIBLE;
        fputs(is_endless ? "its bounds are endless" : reason_in_brief(verdict->reason), out);
        return;
    }
    fprintf(out, "%s %s %s", measure_text(fabs(verdict->margin)).text,
            verdict->visible ? "inside" : "outside", plane_phrase(frustum, verdict->plane).text);
    /* This is the number that --depth-tolerance is compared with. */
    if (verdict->visible && verdict->margin < wrong->plane_depth)
        fprintf(out, " (%s of its depth)", rounded_text(verdict->margin / wrong->plane_depth).text);
}

static void print_omitted(FILE *out, size_t omitted, const char *what)
{
    if (omitted)
        fprintf(out, "  %s\n", omitted_text(omitted, what).text);
}

static void print_mismatches(const printer *to, const mismatch_list *list, const char *kind)
{
    const selection *chosen = to->report->chosen;
    fcull_view view, deciding;
    selection_view(chosen, to->camera, &view);
    for (size_t i = 0; i < list->kept; i++) {
        fcull_judge_view(chosen->scene, list->worst[i].object, &view, &deciding);
        fprintf(to->out, "  %s ", kind);
        print_name(to, fcull_object_id(chosen->scene, list->worst[i].object));
        fputs(": ", to->out);
        print_cause(to->out, &list->worst[i], &deciding.frustum);
        fputc('\n', to->out);
    }
    print_omitted(to->out, list->count - list->kept, kind);
}

static void print_disagreement(const printer *to)
{
    fprintf(to->out, "%s dropped of %s visible", count_text(to->found->dropped.count).text,
            count_text(to->found->visible).text);
    if (to->found->extra.count)
        fprintf(to->out, ", %s extra", count_text(to->found->extra.count).text);
}

static void print_mismatched_objects(const printer *to)
{
    print_mismatches(to, &to->found->dropped, "dropped");
    print_mismatches(to, &to->found->extra, "extra");
}

static void print_excess(const printer *to)
{
    const check_options *options = to->report->options;
    fputs("over budget", to->out);
    if (to->found->too_many)
        fprintf(to->out, ", %s visible (at most %s)", count_text(to->found->visible).text,
                count_text(options->max_visible).text);
    if (to->found->too_heavy)
        fprintf(to->out, ", weight %s (at most %s)", total_text(to->found->weight).text,
                total_text(options->max_weight).text);
}

static void print_assets(const printer *to)
{
    const asset_list *list = &to->found->assets;
    for (size_t i = 0; i < list->kept; i++) {
        const asset_total *total = &list->worst[i];
        fputs("  ", to->out);
        print_name(to, fcull_object_asset(to->report->chosen->scene, total->first_object));
        fprintf(to->out, ": %s object%s, weight %s\n", count_text(total->count).text,
                plural(total->count), total_text(total->weight).text);
    }
    const size_t omitted = list->count - list->kept;
    print_omitted(to->out, omitted, omitted == 1 ? "asset" : "assets");
}

/* One of the two tests that a camera may fail. */
typedef struct {
    const char *name;
    bool (*failed)(const camera_findings *found);
    void (*print_headline)(const printer *to);
    void (*print_details)(const printer *to);
} test_kind;

static const test_kind AGAINST = {.name = "against",
                                  .failed = findings_disagree,
                                  .print_headline = print_disagreement,
                                  .print_details = print_mismatched_objects};
static const test_kind BUDGET = {.name = "budget",
                                 .failed = findings_over_budget,
                                 .print_headline = print_excess,
                                 .print_details = print_assets};

static printer printer_for(FILE *out, const check_report *report, size_t camera)
{
    return (printer){
        .out = out, .report = report, .camera = camera, .found = &report->cameras[camera]};
}

static void print_failure(const printer *to, const test_kind *kind, const palette *colours)
{
    if (!kind->failed(to->found))
        return;
    const fcull_text name = selection_name(to->report->chosen, to->camera);
    fprintf(to->out, "%s%.*s%s: ", colours->strong, TEXT_ARGS(name), colours->reset);
    kind->print_headline(to);
    fputc('\n', to->out);
    kind->print_details(to);
}

static void print_totals(FILE *out, const check_report *report)
{
    const check_options *options = report->options;
    size_t dropped = 0, forgiven = 0, extra = 0, most_visible = 0;

    for (size_t i = 0; i < report->chosen->count; i++) {
        const camera_findings *found = &report->cameras[i];
        dropped += found->dropped.count;
        forgiven += found->forgiven;
        extra += found->extra.count + found->allowed_extra;
        most_visible = max_size(found->visible, most_visible);
    }
    const char *remark = options->allow_extra ? " (allowed)" : " (--allow-extra accepts those)";
    if (options->against)
        fprintf(out, "Against the result: %s dropped, %s forgiven, %s extra%s.\n",
                count_text(dropped).text, count_text(forgiven).text, count_text(extra).text,
                extra ? remark : "");
    if (check_has_budget(options))
        fprintf(out, "Most in one camera: %s visible, weight %s.\n", count_text(most_visible).text,
                total_text(report->greatest_weight).text);
}

void check_print(FILE *out, const check_report *report, const palette *colours)
{
    const size_t cameras = report->chosen->count, failed = report->failed_cameras;
    for (size_t i = 0; i < cameras; i++) {
        const printer to = printer_for(out, report, i);
        print_failure(&to, &AGAINST, colours);
        print_failure(&to, &BUDGET, colours);
    }
    if (failed)
        fputc('\n', out);
    print_totals(out, report);
    if (failed)
        fprintf(out, "%sFAILED%s: %s of ", colours->bad, colours->reset, count_text(failed).text);
    else
        fprintf(out, "%sPassed%s: ", colours->good, colours->reset);
    fprintf(out, "%s camera%s.\n", count_text(cameras).text, plural(cameras));
}

static void write_test_case(const printer *to, const test_kind *kind)
{
    fprintf(to->out, "    <testcase classname=\"fcull.%s\" name=\"", kind->name);
    print_name(to, selection_name(to->report->chosen, to->camera));
    if (!kind->failed(to->found)) {
        fputs("\"/>\n", to->out);
        return;
    }
    fprintf(to->out, "\">\n      <failure type=\"%s\" message=\"", kind->name);
    kind->print_headline(to);
    fputs("\">\n", to->out);
    kind->print_details(to);
    fputs("      </failure>\n    </testcase>\n", to->out);
}

static void write_test_suite(FILE *out, const check_report *report, const test_kind *kind,
                             size_t failures)
{
    fprintf(out, "  <testsuite name=\"fcull.%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
            kind->name, report->chosen->count, failures);
    for (size_t i = 0; i < report->chosen->count; i++) {
        printer to = printer_for(out, report, i);
        to.xml = true;
        write_test_case(&to, kind);
    }
    fputs("  </testsuite>\n", out);
}

void check_write_junit(FILE *out, const check_report *report)
{
    const bool against = report->options->against, budget = check_has_budget(report->options);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites name=\"fcull check\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
            report->chosen->count * ((size_t)against + budget),
            report->disagreeing_cameras + report->cameras_over_budget);
    if (against)
        write_test_suite(out, report, &AGAINST, report->disagreeing_cameras);
    if (budget)
        write_test_suite(out, report, &BUDGET, report->cameras_over_budget);
    fputs("</testsuites>\n", out);
}
