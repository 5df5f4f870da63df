/* Time per camera against the number of objects, on logarithmic axes. */
#include "base/memory.h"
#include "text/escape.h"
#include "tool/commands/bench/report.h"
#include "tool/print/svg.h"

enum {
    WIDTH = 760,
    HEIGHT = 460,
    LEFT = 72,
    RIGHT = 610,
    TOP = 68,
    BOTTOM = 404,
    LABEL_HEIGHT = 15
};

/* Told apart by people who confuse red and green, and legible on white and on black. */
static const char *const COLOURS[] = {"#8a8f98", "#d55e00", "#009e73",
                                      "#2b87d1", "#cc79a7", "#c79500"};

typedef struct {
    double low, high;
} interval;

/* The ranges of the axes, in powers of ten. */
typedef struct {
    interval size, time;
} axes;

static double x_of(const axes *scale, double objects)
{
    return LEFT + (log10(objects) - scale->size.low) / (scale->size.high - scale->size.low) *
                      (RIGHT - LEFT);
}

static double y_of(const axes *scale, double ns)
{
    return BOTTOM -
           (log10(ns) - scale->time.low) / (scale->time.high - scale->time.low) * (BOTTOM - TOP);
}

static double time_of(const bench_run *run, size_t result)
{
    return greater(samples_median(&run->results[result].cull), 1);
}

static axes fit_axes(const bench_report *report)
{
    interval time = {HUGE_VAL, 0};
    for (const bench_run *run = report->runs; run < report->runs + report->run_count; run++) {
        for (size_t i = 0; i < run->count; i++)
            time = (interval){lesser(time.low, log10(time_of(run, i))),
                              greater(time.high, log10(time_of(run, i)))};
    }
    const double largest = log10((double)bench_whole_run(report)->objects);
    return (axes){{lesser(log10((double)report->runs[0].objects), largest - 1), largest},
                  {floor(time.low), floor(time.high) + 1}};
}

static void draw_grid_line(const svg_page *page, double x1, double y1, double x2, double y2)
{
    svg_begin_group(page, INK_BORDER, "stroke=\"currentColor\"");
    fprintf(page->out, "<path d='M%.1f %.1f %.1f %.1f'/>", x1, y1, x2, y2);
    svg_end_group(page);
}

static void draw_axes(const svg_page *page, const axes *scale)
{
    FILE *out = page->out;
    for (int power = (int)scale->time.low; power <= (int)scale->time.high; power++) {
        static const char *const units[] = {"ns", "µs", "ms", "s"};
        const int unit = power / 3 < 3 ? power / 3 : 3;
        const double y = y_of(scale, pow(10, power));
        draw_grid_line(page, LEFT, y, RIGHT, y);
        fprintf(out, "<text x='%d' y='%.1f' text-anchor='end'>%.0f %s</text>\n", LEFT - 8, y + 4,
                pow(10, power - 3 * unit), units[unit]);
    }
    for (int power = (int)ceil(greater(scale->size.low, 0)); power <= scale->size.high; power++) {
        const double x = x_of(scale, pow(10, power));
        draw_grid_line(page, x, TOP, x, BOTTOM);
        fprintf(out, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n", x, BOTTOM + 18,
                count_text((size_t)llround(pow(10, power))).text);
    }
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>objects</text>\n", (LEFT + RIGHT) / 2,
            BOTTOM + 40);
}

/* Ties go to the one that is listed first. */
static bool is_slower(const bench_run *run, size_t a, size_t b)
{
    const double time_a = time_of(run, a), time_b = time_of(run, b);
    return time_a > time_b || (time_a == time_b && a < b);
}

/* A label stands beside the end of its line, unless that of the next slower one pushes it down. */
static double label_y(const axes *scale, const bench_run *whole, size_t result)
{
    size_t above = result;
    for (size_t i = 0; i < whole->count; i++) {
        if (is_slower(whole, i, result) && (above == result || is_slower(whole, above, i)))
            above = i;
    }
    const double y = y_of(scale, time_of(whole, result));
    return above == result ? y : greater(y, label_y(scale, whole, above) + LABEL_HEIGHT);
}

static void draw_strategy(FILE *out, const bench_report *report, const axes *scale, size_t result)
{
    const bench_run *whole = bench_whole_run(report);
    const char *name = whole->results[result].name;
    const char *colour = COLOURS[result % COUNT_OF(COLOURS)];
    fprintf(out, "<g fill='%s'><path fill='none' stroke='%s' stroke-width='2' d='", colour, colour);
    for (const bench_run *run = report->runs; run <= whole; run++)
        fprintf(out, "%c%.1f %.1f", run == report->runs ? 'M' : 'L',
                x_of(scale, (double)run->objects), y_of(scale, time_of(run, result)));
    fputs("'/>\n", out);
    for (const bench_run *run = report->runs; run <= whole; run++)
        fprintf(out,
                "<circle cx='%.1f' cy='%.1f' r='3'><title>%s, %s objects: %s</title></circle>\n",
                x_of(scale, (double)run->objects), y_of(scale, time_of(run, result)), name,
                count_text(run->objects).text, duration_text(time_of(run, result)).text);
    fprintf(out, "<text x='%d' y='%.1f' font-weight='bold'>%s %s</text></g>\n", RIGHT + 10,
            label_y(scale, whole, result) + 4, name, duration_text(time_of(whole, result)).text);
}

void bench_draw_chart(FILE *out, const bench_report *report)
{
    const axes scale = fit_axes(report);
    const svg_page page = {.out = out, .theme = THEME_AUTO, .width = WIDTH, .height = HEIGHT};
    svg_begin(&page);
    svg_draw_background(&page);
    svg_begin_group(&page, INK_TEXT, "font-size=\"12\"");
    fprintf(
        out,
        "<text x='%d' y='28' font-size='16' font-weight='bold'>Time to cull for one camera</text>\n"
        "<text x='%d' y='47'>",
        LEFT, LEFT);
    write_escaped(out, escape_xml, text_of(report->cpu));
    fprintf(out, ", %s, %u thread%s; lower is better</text>\n", report->isa, report->threads,
            plural(report->threads));
    draw_axes(&page, &scale);
    for (size_t i = 0; i < bench_whole_run(report)->count; i++)
        draw_strategy(out, report, &scale, i);
    svg_end_group(&page);
    svg_end(&page);
}
