#include "tool/cli/terminal.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"

static bool is_capable_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

const palette *colours_for(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return is_capable_terminal(stream) && !(refusal && *refusal) ? &TERMINAL_COLOURS : &NO_COLOURS;
}

/* A progress line appears only once work has lasted a while, and then changes at this interval. */
static const double PROGRESS_DELAY_NS = 5e8, PROGRESS_INTERVAL_NS = 1e8;

static struct progress_state {
    const char *doing;
    double due_ns;
    bool shown;
} line;

static void progress_line_clear(void)
{
    if (line.shown)
        fputs("\r\033[K", stderr);
    line.shown = false;
}

static void show_progress(void *context, size_t done, size_t total)
{
    struct progress_state *state = context;
    const double now = clock_ns();
    if (done == total) {
        progress_line_clear();
    } else if (now >= state->due_ns) {
        fprintf(stderr, "\r%s %zu%%\033[K", state->doing, done * 100 / total);
        state->shown = true;
        state->due_ns = now + PROGRESS_INTERVAL_NS;
    }
}

fcull_progress progress_line(const char *doing, FILE *results)
{
    if (!is_capable_terminal(stderr) || (results && isatty(fileno(results))))
        return (fcull_progress){0};
    line.doing = doing;
    line.due_ns = clock_ns() + PROGRESS_DELAY_NS;
    return (fcull_progress){show_progress, &line};
}

void print_error(const char *message)
{
    const palette *colours = colours_for(stderr);
    progress_line_clear();
    fprintf(stderr, "%sfcull:%s %s\n", colours->bad, colours->reset, message);
}

void print_warning(const char *message)
{
    fprintf(stderr, "fcull: warning: %s\n", message);
}

void print_note(const char *message)
{
    progress_line_clear();
    fprintf(stderr, "fcull: note: %s\n", message);
}
