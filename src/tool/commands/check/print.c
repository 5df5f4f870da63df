/* A check's findings, in the same words for a terminal and for JUnit XML. */
#include "text/escape.h"
#include "tool/commands/check/check.h"

/* One camera's findings on their way out. Only names can hold what XML would need escaped. */
typedef struct {
    FILE *out;
    bool xml;
    const check_report *report;
    size_t camera;
    const camera_findings *found;
} page;

static void print_name(const page *to, fcull_text name)
{
    if (to->xml)
        write_escaped(to->out, escape_xml, name);
    else
        fwrite(name.bytes, 1, name.length, to->out);
}

static short_text weight_text(double weight)
{
    if (weight < 0x1p53 && weight == floor(weight))
        return count_text((size_t)weight);
    short_text text;
    snprintf(text.text, sizeof text.text, "%.13g", weight);
    return text;
}

static void print_cause(FILE *out, const dispute *wrong, const fcull_frustum *frustum)
{
    static const char *const causes[] = {
        [FCULL_VISIBLE] = "its bounds are endless",
        [FCULL_ALWAYS_VISIBLE] = "always visible",
        [FCULL_NO_SHARED_LAYER] = "shares no layer with the camera",
        [FCULL_EMPTY] = "its bounds are empty",
        [FCULL_BEYOND_CAMERA_DISTANCE] = "beyond the camera's max_distance",
        [FCULL_UNDER_MIN_DISTANCE] = "nearer than its min_distance",
        [FCULL_PAST_MAX_DISTANCE] = "past its max_distance",
    };
    if (wrong->margin == HUGE_VAL) {
        fputs(causes[wrong->decided.reason], out);
        return;
    }
    char buffer[PLANE_NAME_SIZE];
    const bool inside = wrong->decided.visible;
    const bool named = frustum->planes[wrong->decided.plane].name;
    fprintf(out, "%s %s %s%s%s", rounded_text(fabs(wrong->margin)).text,
            inside ? "inside" : "outside", named ? "the " : "",
            plane_name(frustum, wrong->decided.plane, buffer), named ? " plane" : "");
    if (inside && wrong->margin < wrong->plane_depth) /* what --depth-tolerance is compared with */
        fprintf(out, " (%.2g of its depth)", wrong->margin / wrong->plane_depth);
}

static void print_rest(FILE *out, excerpt list, const char *what)
{
    if (list.kept < list.count)
        fprintf(out, "  ... and %s more %s (--limit 0 lists all)\n",
                count_text(list.count - list.kept).text, what);
}

static void print_disputes(const page *to, excerpt list, const char *kind)
{
    const selection *chosen = to->report->chosen;
    fcull_frustum frustum;
    selection_frustum(chosen, to->camera, &frustum);
    for (size_t i = list.first; i < list.first + list.kept; i++) {
        fprintf(to->out, "  %s ", kind);
        print_name(to, fcull_object_id(chosen->scene, to->report->disputes[i].object));
        fputs(": ", to->out);
        print_cause(to->out, &to->report->disputes[i], &frustum);
        fputc('\n', to->out);
    }
    print_rest(to->out, list, kind);
}

static void print_disagreement(const page *to)
{
    fprintf(to->out, "%s dropped of %s visible", count_text(to->found->dropped.count).text,
            count_text(to->found->visible).text);
    if (to->found->extra.count)
        fprintf(to->out, ", %s extra", count_text(to->found->extra.count).text);
}

static void print_disputed_objects(const page *to)
{
    print_disputes(to, to->found->dropped, "dropped");
    print_disputes(to, to->found->extra, "extra");
}

static void print_excess(const page *to)
{
    const check_options *options = to->report->options;
    fputs("over budget", to->out);
    if (to->found->too_many)
        fprintf(to->out, ", %s visible (at most %s)", count_text(to->found->visible).text,
                count_text(options->max_visible).text);
    if (to->found->too_heavy)
        fprintf(to->out, ", weight %s (at most %s)", weight_text(to->found->weight).text,
                weight_text(options->max_weight).text);
}

static void print_assets(const page *to)
{
    const excerpt list = to->found->assets;
    for (size_t i = list.first; i < list.first + list.kept; i++) {
        const asset_load *load = &to->report->loads[i];
        fputs("  ", to->out);
        print_name(to, fcull_object_asset(to->report->chosen->scene, load->first_object));
        fprintf(to->out, ": %s object%s, weight %s\n", count_text(load->count).text,
                plural(load->count), weight_text(load->weight).text);
    }
    print_rest(to->out, list, list.count - list.kept == 1 ? "asset" : "assets");
}

typedef struct {
    const char *name;
    bool (*failed)(const camera_findings *found);
    void (*print_headline)(const page *to), (*print_details)(const page *to);
} test_kind;

static const test_kind AGAINST = {"against", findings_disagree, print_disagreement,
                                  print_disputed_objects};
static const test_kind BUDGET = {"budget", findings_over_budget, print_excess, print_assets};

static void print_failure(const page *to, const test_kind *kind, const palette *colours)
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
    double most_weight = 0;
    for (size_t i = 0; i < report->chosen->count; i++) {
        const camera_findings *found = &report->cameras[i];
        dropped += found->dropped.count;
        forgiven += found->forgiven;
        extra += found->extra.count + found->allowed_extra;
        most_visible = found->visible > most_visible ? found->visible : most_visible;
        most_weight = fmax(most_weight, found->weight);
    }
    if (options->against)
        fprintf(out, "Against the result: %s dropped, %s forgiven, %s extra%s.\n",
                count_text(dropped).text, count_text(forgiven).text, count_text(extra).text,
                !extra                 ? ""
                : options->allow_extra ? " (allowed)"
                                       : " (--allow-extra accepts those)");
    if (check_has_budget(options))
        fprintf(out, "Most in one camera: %s visible, weight %s.\n", count_text(most_visible).text,
                weight_text(most_weight).text);
}

void check_print(FILE *out, const check_report *report, const palette *colours)
{
    const size_t cameras = report->chosen->count, failed = report->failed_cameras;
    for (size_t i = 0; i < cameras; i++) {
        const page to = {out, false, report, i, &report->cameras[i]};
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

static void write_test_case(const page *to, const test_kind *kind)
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
    for (size_t i = 0; i < report->chosen->count; i++)
        write_test_case(&(page){out, true, report, i, &report->cameras[i]}, kind);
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
