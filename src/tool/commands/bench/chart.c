/* The time to cull and the time to build, against the number of objects, on logarithmic axes. */
#include "base/memory.h"
#include "tool/commands/bench/report.h"
#include "tool/print/svg.h"

/* In pixels. */
enum {
    WIDTH = 800,
    LEFT = 72,
    RIGHT = 560,
    HEADING_HEIGHT = 62,
    CULL_HEIGHT = 320,
    BUILD_HEIGHT = 180,
    TITLE_HEIGHT = 34, /* above a panel */
    AXIS_HEIGHT = 20,  /* below it */
    LINE_HEIGHT = 15,
};

/* In bytes. */
enum { LONGEST_LABEL = 18, LONGEST_HEADING = 64 };

/* Told apart by people who confuse red and green, and legible on white and on black. */
static const char *const COLOURS[] = {"#8a8f98", "#d55e00", "#009e73", "#2b87d1", "#cc79a7",
                                      "#c79500", "#9467f0", "#17a5b8", "#e0455f", "#7a9a1f"};

/* A range of an axis, in powers of ten. */
typedef struct {
    double low, high;
} interval;

typedef struct {
    const svg_page *page;
    const bench_report *report;
    bool shows_builds; /* else culls */
    int top, bottom;
    interval size, time;
} panel;

static const samples *samples_of(const panel *p, const bench_run *run, size_t culler)
{
    return p->shows_builds ? &run->results[culler].build : &run->results[culler].cull;
}

/* False for a culler that builds nothing, in the panel of builds. */
static bool is_shown(const panel *p, size_t culler)
{
    return samples_of(p, bench_whole_run(p->report), culler)->count > 0;
}

static double time_of(const panel *p, const bench_run *run, size_t culler, double quantile)
{
    return greater(samples_quantile(samples_of(p, run, culler), quantile), 1);
}

static double x_of(const panel *p, double objects)
{
    return LEFT + (log10(objects) - p->size.low) / (p->size.high - p->size.low) * (RIGHT - LEFT);
}

static double y_of(const panel *p, double ns)
{
    return p->bottom -
           (log10(ns) - p->time.low) / (p->time.high - p->time.low) * (p->bottom - p->top);
}

static void fit_axes(panel *p)
{
    const bench_run *first = p->report->runs, *whole = bench_whole_run(p->report);
    double shortest = HUGE_VAL, longest = 1;
    for (const bench_run *run = first; run <= whole; run++) {
        for (size_t i = 0; i < run->count; i++) {
            if (!is_shown(p, i))
                continue;
            shortest = lesser(shortest, time_of(p, run, i, 0.25));
            longest = greater(longest, time_of(p, run, i, 0.75));
        }
    }
    const double largest = log10((double)whole->objects);
    p->size = (interval){lesser(log10((double)first->objects), largest - 1), largest};
    p->time = (interval){floor(log10(shortest)), floor(log10(longest)) + 1};
}

static void draw_grid_line(const svg_page *page, double x1, double y1, double x2, double y2)
{
    svg_begin_group(page, INK_BORDER, "stroke=\"currentColor\"");
    fprintf(page->out, "<path d='M%.1f %.1f %.1f %.1f'/>", x1, y1, x2, y2);
    svg_end_group(page);
}

static void draw_axes(const panel *p)
{
    FILE *out = p->page->out;
    for (int power = (int)p->time.low; power <= (int)p->time.high; power++) {
        static const char *const units[] = {"ns", "µs", "ms", "s"};
        const int unit = power / 3 < 3 ? power / 3 : 3;
        const double y = y_of(p, pow(10, power));
        draw_grid_line(p->page, LEFT, y, RIGHT, y);
        fprintf(out, "<text x='%d' y='%.1f' text-anchor='end'>%.0f %s</text>\n", LEFT - 8, y + 4,
                pow(10, power - 3 * unit), units[unit]);
    }
    for (int power = (int)ceil(greater(p->size.low, 0)); power <= p->size.high; power++) {
        const double x = x_of(p, pow(10, power));
        draw_grid_line(p->page, x, p->top, x, p->bottom);
        fprintf(out, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n", x, p->bottom + 18,
                count_text((size_t)llround(pow(10, power))).text);
    }
}

/* On the whole scene. Ties go to the one that is listed first. */
static bool is_slower(const panel *p, size_t a, size_t b)
{
    const bench_run *whole = bench_whole_run(p->report);
    const double time_a = time_of(p, whole, a, 0.5), time_b = time_of(p, whole, b, 0.5);
    return time_a > time_b || (time_a == time_b && a < b);
}

/* A label stands beside the end of its line, unless that of the next slower culler pushes it down,
 * or those of the faster ones need the room. */
static double label_y(const panel *p, size_t culler)
{
    const bench_run *whole = bench_whole_run(p->report);
    size_t above = culler;
    double lowest = p->bottom;
    for (size_t i = 0; i < whole->count; i++) {
        if (i == culler || !is_shown(p, i))
            continue;
        if (!is_slower(p, i, culler))
            lowest -= LINE_HEIGHT;
        else if (above == culler || is_slower(p, above, i))
            above = i;
    }
    double y = y_of(p, time_of(p, whole, culler, 0.5));
    if (above != culler)
        y = greater(y, label_y(p, above) + LINE_HEIGHT);
    return lesser(y, lowest);
}

static void write_point(const panel *p, const bench_run *run, size_t culler, double quantile)
{
    fprintf(p->page->out, " %.1f,%.1f", x_of(p, (double)run->objects),
            y_of(p, time_of(p, run, culler, quantile)));
}

/* The median as a line, in a band between the quartiles. */
static void draw_line(const panel *p, size_t culler)
{
    FILE *out = p->page->out;
    const bench_report *report = p->report;
    fputs("<polygon opacity='0.25' points='", out);
    for (size_t i = 0; i < report->run_count; i++)
        write_point(p, &report->runs[i], culler, 0.75);
    for (size_t i = report->run_count; i-- > 0;)
        write_point(p, &report->runs[i], culler, 0.25);
    fprintf(out, "'/>\n<polyline fill='none' stroke='currentColor' stroke-width='1.5'%s points='",
            report->runs->results[culler].is_plugin ? " stroke-dasharray='5 4'" : "");
    for (size_t i = 0; i < report->run_count; i++)
        write_point(p, &report->runs[i], culler, 0.5);
    fputs("'/>\n", out);
}

static void write_time(FILE *out, const samples *taken)
{
    fprintf(out, " %s ±%.0f%%", duration_text(samples_median(taken)).text,
            100 * samples_spread(taken));
}

/* A dot at each size, which gives its figures when it is pointed at. */
static void draw_dots(const panel *p, size_t culler)
{
    FILE *out = p->page->out;
    for (const bench_run *run = p->report->runs; run <= bench_whole_run(p->report); run++) {
        fprintf(out, "<circle cx='%.1f' cy='%.1f' r='2.5'><title>", x_of(p, (double)run->objects),
                y_of(p, time_of(p, run, culler, 0.5)));
        svg_write_name(p->page, text_of(run->results[culler].name), SIZE_MAX);
        fprintf(out, ", %s objects:", count_text(run->objects).text);
        write_time(out, samples_of(p, run, culler));
        fputs("</title></circle>\n", out);
    }
}

static bool is_inexact(const bench_result *result)
{
    return result->dropped || result->extra;
}

static void draw_culler(const panel *p, size_t culler)
{
    FILE *out = p->page->out;
    const bench_run *whole = bench_whole_run(p->report);
    const bench_result *result = &whole->results[culler];
    fprintf(out, "<g color='%s' fill='currentColor'>", COLOURS[culler % COUNT_OF(COLOURS)]);
    draw_line(p, culler);
    if (!p->shows_builds || p->report->run_count == 1) /* one size makes no line */
        draw_dots(p, culler);
    fprintf(out, "<text x='%d' y='%.1f'><tspan font-weight='bold'>", RIGHT + 10,
            label_y(p, culler) + 4);
    svg_write_name(p->page, text_of(result->name), LONGEST_LABEL);
    fprintf(out, "%s</tspan>", is_inexact(result) ? "*" : "");
    write_time(out, samples_of(p, whole, culler));
    fputs("</text></g>\n", out);
}

static void draw_panel(panel *p, const char *title)
{
    fit_axes(p);
    fprintf(p->page->out, "<text x='%d' y='%d' font-size='13' font-weight='bold'>%s</text>\n", LEFT,
            p->top - 10, title);
    draw_axes(p);
    for (size_t i = 0; i < bench_whole_run(p->report)->count; i++) {
        if (is_shown(p, i))
            draw_culler(p, i);
    }
}

static void draw_heading(const svg_page *page, const bench_report *report)
{
    const bench_run *whole = bench_whole_run(report);
    fprintf(page->out, "<text x='%d' y='28' font-size='16' font-weight='bold'>", LEFT);
    svg_write_name(page, text_of(report->scene_name), LONGEST_HEADING);
    fprintf(page->out, "</text>\n<text x='%d' y='47'>%s object%s, %s camera%s; ", LEFT,
            count_text(whole->objects).text, plural(whole->objects),
            count_text(whole->cameras).text, plural(whole->cameras));
    svg_write_name(page, text_of(report->cpu), LONGEST_HEADING);
    fprintf(page->out, ", %s, %u thread%s</text>\n", report->isa, report->threads,
            plural(report->threads));
}

/* A line of explanation, and one for each culler that is not exact. */
static void draw_notes(const svg_page *page, const bench_run *whole, int y)
{
    svg_begin_group(page, INK_FAINT, "");
    fprintf(page->out,
            "<text x='%d' y='%d'>Lower is better. Lines are medians, and bands reach the "
            "quartiles.%s</text>\n",
            LEFT, y, bench_has_plugins(whole) ? " Plug-ins are dashed." : "");
    for (const bench_result *result = whole->results; result < whole->results + whole->count;
         result++) {
        if (!is_inexact(result))
            continue;
        y += LINE_HEIGHT;
        fprintf(page->out, "<text x='%d' y='%d'>* ", LEFT, y);
        svg_write_name(page, text_of(result->name), LONGEST_HEADING);
        fprintf(page->out, " is not exact: %s dropped, %s extra</text>\n",
                count_text(result->dropped).text, count_text(result->extra).text);
    }
    svg_end_group(page);
}

void bench_draw_chart(FILE *out, const bench_report *report)
{
    const bench_run *whole = bench_whole_run(report);
    bool any_builds = false;
    int notes = 1;
    for (size_t i = 0; i < whole->count; i++) {
        any_builds |= whole->results[i].build.count > 0;
        notes += is_inexact(&whole->results[i]);
    }
    const size_t labels_height = whole->count * LINE_HEIGHT;
    svg_page page = {.out = out, .theme = THEME_AUTO, .width = WIDTH};
    panel culls = {.page = &page, .report = report, .top = HEADING_HEIGHT + TITLE_HEIGHT};
    culls.bottom = culls.top + (int)max_size(CULL_HEIGHT, labels_height);
    panel builds = {.page = &page, .report = report, .shows_builds = true};
    builds.top = culls.bottom + AXIS_HEIGHT + TITLE_HEIGHT;
    builds.bottom = builds.top + (int)max_size(BUILD_HEIGHT, labels_height);
    const int axis_name_y = (any_builds ? builds.bottom : culls.bottom) + AXIS_HEIGHT + LINE_HEIGHT;
    page.height = axis_name_y + (notes + 2) * LINE_HEIGHT;

    svg_begin(&page);
    svg_draw_background(&page);
    svg_begin_group(&page, INK_TEXT, "font-size=\"12\"");
    draw_heading(&page, report);
    draw_panel(&culls, "Time to cull for one camera");
    if (any_builds)
        draw_panel(&builds, "Time to build");
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>objects</text>\n", (LEFT + RIGHT) / 2,
            axis_name_y);
    draw_notes(&page, whole, axis_name_y + 2 * LINE_HEIGHT);
    svg_end_group(&page);
    svg_end(&page);
}
