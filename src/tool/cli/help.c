#include "tool/cli/help.h"

#include "base/memory.h"
#include "tool/cli/against.h"
#include "tool/cli/job.h"

enum { HELP_COLUMN = 24 };

typedef struct {
    const char *heading;
    const option_spec *const *options; /* ends with NULL */
} help_section;

/* A command's help lists its other options first, and then those that it has of each section. */
static const help_section SECTIONS[] = {
    {"What another culler may get wrong",
     (const option_spec *const[]){&OPTION_MAX_EXTRA, &OPTION_ALLOW_EXTRA, &OPTION_KNOWN,
                                  &OPTION_TOLERANCE, &OPTION_DEPTH_TOLERANCE, NULL}},
    {"Reading scenes",
     (const option_spec *const[]){&OPTION_ASPECT, &OPTION_DEPTH_RANGE, &OPTION_PAD,
                                  &OPTION_OVERSCAN, &OPTION_LIGHTS, &OPTION_PRIMITIVES,
                                  &OPTION_ROOT, &OPTION_STRICT, NULL}},
    {"Time", (const option_spec *const[]){&OPTION_FPS, &OPTION_FRAMES, &OPTION_SHUTTER,
                                          &OPTION_ANIMATION, NULL}},
    {"Tuning", (const option_spec *const[]){&OPTION_THREADS, INDEX_OPTIONS, &OPTION_SHARD, NULL}},
};

void print_overview(FILE *out, const command *const *commands)
{
    fputs("fcull: batch frustum culling that never drops what a camera can see\n\n"
          "Usage: fcull COMMAND [OPTION...] SCENE...\n\n"
          "A scene is JSON, binary (.fcs) or glTF; several are joined, and - is standard input.\n\n"
          "Commands:\n",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-12s%s\n", (*each)->name, (*each)->summary);
    fputs("\nExamples:\n"
          "  fcull cull scenes/level.gltf\n"
          "  fcull check scenes/room.json --max-weight 5000\n"
          "  fcull gen city | fcull bench - --time 0.5\n\n"
          "Exit status: 0 success, 1 a difference or a failed check, 2 an error.\n"
          "More: fcull COMMAND --help, fcull --version, man fcull, man fcull-scene.\n",
          out);
}

static void print_option(FILE *out, const option_spec *option)
{
    int width = fprintf(out, "  ");
    if (option->letter)
        width += fprintf(out, "-%c, ", option->letter);
    width += fprintf(out, "--%s%s%s", option->name, option->value ? " " : "",
                     option->value ? option->value : "");
    fprintf(out, "%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 2, "", option->help);
    for (size_t i = 0; option->choice && option->choice(i); i++) {
        if (i == 0)
            fprintf(out, ":\n%*s", HELP_COLUMN, "");
        fprintf(out, "%s%s", i ? ", " : "", option->choice(i));
    }
    fputc('\n', out);
}

static bool has_option(const option_spec *const *options, const option_spec *wanted)
{
    for (; *options; options++) {
        if (*options == wanted)
            return true;
    }
    return false;
}

static bool is_in_a_section(const option_spec *option)
{
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (has_option(SECTIONS[i].options, option))
            return true;
    }
    return false;
}

/* Prints nothing if the command has none of the section's options. */
static void print_section(FILE *out, const help_section *section, const command *described)
{
    bool has_heading = false;
    for (const option_spec *const *option = section->options; *option; option++) {
        if (!has_option(described->options, *option))
            continue;
        if (!has_heading)
            fprintf(out, "\n%s:\n", section->heading);
        has_heading = true;
        print_option(out, *option);
    }
}

void print_command_help(FILE *out, const command *described)
{
    fprintf(out, "Usage: fcull %s [OPTION...] %s\n\n%s\nOptions:\n", described->name,
            described->operands, described->description);
    for (const option_spec *const *option = described->options; *option; option++) {
        if (!is_in_a_section(*option))
            print_option(out, *option);
    }
    print_option(out, &OPTION_HELP);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        print_section(out, &SECTIONS[i], described);
    fprintf(out, "\nExamples:\n%s", described->examples);
}
