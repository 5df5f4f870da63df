/* A check's findings, in the same words for a terminal and for JUnit XML. */
#include "base/memory.h"
#include "text/escape.h"
#include "tool/commands/check/check.h"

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

static void print_omitted(FILE *out, size_t omitted, const char *what)
{
    if (omitted)
        fprintf(out, "  %s\n", omitted_text(omitted, what).text);
}

/* Adds what occlusion finds of an object that the frustum keeps. */
static void print_sighting(const printer *to, const mismatch *wrong)
{
    const selection *chosen = to->report->chosen;
    const fcull_sighting sighting = selection_sighting(
        chosen, to->camera, to->report->options->sightings, wrong->object, wrong->verdict);
    if (sighting.sight == FCULL_SIGHT_UNTESTED)
        return;
    fputs("; ", to->out);
    print_name(to, text_of(sighting_in_full(chosen->scene, &sighting).text));
}

static void print_mismatches(const printer *to, const mismatch_list *list, const char *kind)
{
    const selection *chosen = to->report->chosen;
    fcull_view view, deciding;
    selection_view(chosen, to->camera, &view);
    const size_t shown = min_size(list->count, to->report->options->limit);
    for (size_t i = 0; i < shown; i++) {
        fcull_judge_view(chosen->scene, list->worst[i].object, &view, &deciding);
        fprintf(to->out, "  %s ", kind);
        print_name(to, fcull_object_id(chosen->scene, list->worst[i].object));
        fprintf(to->out, ": %s", mismatch_in_words(&list->worst[i], &deciding.frustum).text);
        print_sighting(to, &list->worst[i]);
        fputc('\n', to->out);
    }
    print_omitted(to->out, list->count - shown, kind);
}

static void print_disagreement(const printer *to)
{
    fprintf(to->out, "%s dropped of %s visible", count_text(to->found->dropped.count).text,
            count_text(to->found->visible).text);
    if (!to->found->extra.count)
        return;
    fprintf(to->out, ", %s extra", count_text(to->found->extra.count).text);
    const double max_extra = to->report->options->against->options.rules.max_extra;
    if (max_extra > 0)
        fprintf(to->out, " (at most %s%%)", total_text(max_extra).text);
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
    const size_t shown = min_size(list->count, to->report->options->limit);
    for (size_t i = 0; i < shown; i++) {
        const asset_total *total = &list->worst[i];
        fputs("  ", to->out);
        print_name(to, fcull_object_asset(to->report->chosen->scene, total->first_object));
        fprintf(to->out, ": %s object%s, weight %s\n", count_text(total->count).text,
                plural(total->count), total_text(total->weight).text);
    }
    const size_t omitted = list->count - shown;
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

static void print_failures(FILE *out, const check_report *report, const test_kind *kind,
                           const failure_list *failures, const palette *colours)
{
    const size_t shown = min_size(failures->count, report->options->limit);
    for (size_t i = 0; i < shown; i++) {
        const printer to = printer_for(out, report, failures->worst[i].camera);
        const fcull_text name = selection_name(report->chosen, to.camera);
        fprintf(out, "%s%.*s%s: ", colours->strong, TEXT_ARGS(name), colours->reset);
        kind->print_headline(&to);
        fputc('\n', out);
        kind->print_details(&to);
    }
    const size_t omitted = failures->count - shown;
    if (omitted)
        fprintf(out, "%s\n", omitted_text(omitted, omitted == 1 ? "camera" : "cameras").text);
    if (shown)
        fputc('\n', out);
}

/* Lists the causes, commonest first, and then the hints. */
static void print_summary(FILE *out, const char *heading, cause_tally tally, hint_list hints,
                          const palette *colours)
{
    if (!tally.total)
        return;
    const short_text total = count_text(tally.total);
    fprintf(out, "%s%s, by cause%s:\n", colours->strong, heading, colours->reset);
    for (size_t left = tally.total; left > 0;) {
        cause commonest = 0;
        for (cause which = 0; which < CAUSE_COUNT; which++) {
            if (tally.of_cause[which] > tally.of_cause[commonest])
                commonest = which;
        }
        fprintf(out, "  %*s of %s %s\n", (int)strlen(total.text),
                count_text(tally.of_cause[commonest]).text, total.text, cause_phrase(commonest));
        left -= tally.of_cause[commonest];
        tally.of_cause[commonest] = 0;
    }
    for (size_t i = 0; i < hints.count; i++)
        fprintf(out, "  %s %s.\n", i ? "Or" : "This suggests", hints.texts[i]);
    fputc('\n', out);
}

static void print_mistake_counts(FILE *out, const check_report *report)
{
    const engine_options *allowed = &report->options->against->options;
    const mistake_counts *counts = &report->counts;
    fprintf(out, "Against the result: %s dropped, ", count_text(counts->dropped).text);
    if (allowed->known_path)
        fprintf(out, "%s known, ", count_text(counts->known).text);
    fprintf(out, "%s forgiven, %s extra", count_text(counts->forgiven).text,
            count_text(counts->extra).text);
    if (counts->extra && !report->extras.total)
        fputs(" (allowed)", out);
    else if (counts->extra && allowed->rules.max_extra == 0)
        fputs(" (--max-extra or --allow-extra accepts those)", out);
    fputs(".\n", out);
    if (counts->beside_corner)
        fprintf(out, "Rightly left out, being only beside a corner of the frustum: %s.\n",
                count_text(counts->beside_corner).text);
    if (counts->no_longer_dropped)
        fprintf(out, "Known drops that no longer happen: %s.\n",
                count_text(counts->no_longer_dropped).text);
}

/* Gives the number to set --max-extra by, since --allow-extra passes even the worst culler. */
static void print_looseness(FILE *out, const check_report *report)
{
    const camera_findings *loosest = &report->cameras[report->loosest];
    const fcull_text name = selection_name(report->chosen, report->loosest);
    fprintf(out, "Most extra in one camera: %s for %s visible",
            count_text(loosest->counts.extra).text, count_text(loosest->visible).text);
    if (loosest->visible) /* rounded up, so that it passes as --max-extra */
        fprintf(out, ", or %.0f%%",
                ceil(100 * (double)loosest->counts.extra / (double)loosest->visible));
    fprintf(out, " (%.*s).\n", TEXT_ARGS(name));
    if (report->culling_nothing)
        fprintf(out, "It culls nothing in %s camera%s%s.\n",
                count_text(report->culling_nothing).text, plural(report->culling_nothing),
                report->options->against->options.rules.max_extra == HUGE_VAL
                    ? "; to fail that, give --max-extra"
                    : "");
}

static void print_greatest_loads(FILE *out, const check_report *report)
{
    const fcull_text fullest = selection_name(report->chosen, report->fullest);
    const fcull_text heaviest = selection_name(report->chosen, report->heaviest);
    fprintf(out, "Most in one camera: %s visible (%.*s), weight %s (%.*s).\n",
            count_text(report->cameras[report->fullest].visible).text, TEXT_ARGS(fullest),
            total_text(report->cameras[report->heaviest].weight).text, TEXT_ARGS(heaviest));
}

void check_print(FILE *out, const check_report *report, const palette *colours)
{
    const size_t cameras = report->chosen->count, failed = report->failed_cameras;
    print_summary(out, "Dropped", report->drops, hints_for_drops(&report->drops), colours);
    print_summary(out, "Extra", report->extras, hints_for_extras(&report->extras), colours);
    print_failures(out, report, &AGAINST, &report->disagreeing, colours);
    print_failures(out, report, &BUDGET, &report->over_budget, colours);
    if (report->options->against) {
        print_mistake_counts(out, report);
        if (report->counts.extra)
            print_looseness(out, report);
    }
    if (check_has_budget(report->options) && cameras) /* a shard may have none */
        print_greatest_loads(out, report);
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
            report->disagreeing.count + report->over_budget.count);
    if (against)
        write_test_suite(out, report, &AGAINST, report->disagreeing.count);
    if (budget)
        write_test_suite(out, report, &BUDGET, report->over_budget.count);
    fputs("</testsuites>\n", out);
}
