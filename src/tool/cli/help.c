#include "tool/cli/help.h"

enum { HELP_COLUMN = 24 };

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
          "  fcull gen city --objects 100000 -o city.fcs\n"
          "  fcull cull city.fcs --format summary\n"
          "  fcull verify city.fcs\n\n"
          "Exit status: 0 success, 1 a difference or a failed check, 2 trouble.\n"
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

void print_command_help(FILE *out, const command *described)
{
    fprintf(out, "Usage: fcull %s [OPTION...] %s\n\n%s\nOptions:\n", described->name,
            described->operands, described->description);
    for (const option_spec *const *option = described->options; *option; option++)
        print_option(out, *option);
    print_option(out, &OPTION_HELP);
    fprintf(out, "\nExamples:\n%s", described->examples);
}
