/* Completion is generated from the table of commands, so it cannot drift from the options. */
#include <string.h>

#include "tool/cli/command.h"

static void print_words(FILE *out, const char *(*choice)(size_t))
{
    for (size_t i = 0; choice(i); i++)
        fprintf(out, "%s%s", i ? " " : "", choice(i));
}

/* Prints a branch's body that offers only the given words, of which there may be none. */
static void print_bash_words(FILE *out, const char *(*choice)(size_t))
{
    fputs(" files='' words='", out);
    if (choice)
        print_words(out, choice);
    fputc('\'', out);
}

static void print_bash_command(FILE *out, const command *described)
{
    fprintf(out, "    %s)\n        options='--help", described->name);
    for (const option_spec *const *option = described->options; *option; option++)
        fprintf(out, " --%s", (*option)->name);
    fputs("'\n        case $previous in\n", out);
    for (const option_spec *const *option = described->options; *option; option++) {
        if (!(*option)->value)
            continue;
        fprintf(out, "        --%s", (*option)->name);
        if ((*option)->letter)
            fprintf(out, " | -%c", (*option)->letter);
        fputc(')', out);
        if ((*option)->role == NOT_A_PATH)
            print_bash_words(out, (*option)->choice);
        fputs(" ;;\n", out);
    }
    if (described->operand_choice) {
        fputs("        *)", out);
        print_bash_words(out, described->operand_choice);
        fputs(" ;;\n", out);
    }
    fputs("        esac ;;\n", out);
}

static void print_bash(FILE *out, const command *const *commands)
{
    fputs("_fcull() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local options='--help --version' words='' files=yes\n"
          "    [[ $current == = ]] && current=''\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    if ((COMP_CWORD == 1)); then files='' words='",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "%s ", (*each)->name);
    fputs("'; else case ${COMP_WORDS[1]} in\n", out);
    for (const command *const *each = commands; *each; each++)
        print_bash_command(out, *each);
    fputs("    esac fi\n"
          "    [[ $current == -* ]] && files='' words=$options\n"
          "    mapfile -t COMPREPLY < <(compgen ${files:+-f} -W \"$words\" -- \"$current\")\n"
          "}\n"
          "complete -o filenames -F _fcull fcull\n",
          out);
}

/* Escapes text to stand in single quotes, between the brackets of an _arguments specification. */
static void print_zsh_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr("[]:", *text) ? "\\" : "", *text);
    }
}

static void print_zsh_action(FILE *out, const char *(*choice)(size_t), bool files)
{
    if (choice) {
        fputc('(', out);
        print_words(out, choice);
        fputc(')', out);
    } else {
        fputs(files ? "_files" : " ", out);
    }
}

static void print_zsh_option(FILE *out, const option_spec *option)
{
    fprintf(out, " \\\n        '*--%s%s[", option->name, option->value ? "=" : "");
    print_zsh_text(out, option->help);
    fputc(']', out);
    if (option->value) {
        fprintf(out, ":%s:", option->value);
        print_zsh_action(out, option->choice, option->role != NOT_A_PATH);
    }
    fputc('\'', out);
}

static void print_zsh(FILE *out, const command *const *commands)
{
    fputs("#compdef fcull\nlocal -a subcommands=(\n", out);
    for (const command *const *each = commands; *each; each++) {
        fprintf(out, "    '%s:", (*each)->name);
        print_zsh_text(out, (*each)->summary);
        fputs("'\n", out);
    }
    fputs(")\nif ((CURRENT == 2)); then\n    _describe command subcommands\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          out);
    for (const command *const *each = commands; *each; each++) {
        fprintf(out, "%s)\n    _arguments '*:operand:", (*each)->name);
        print_zsh_action(out, (*each)->operand_choice, true);
        fputc('\'', out);
        print_zsh_option(out, &OPTION_HELP);
        for (const option_spec *const *option = (*each)->options; *option; option++)
            print_zsh_option(out, *option);
        fputs(" ;;\n", out);
    }
    fputs("esac\n", out);
}

enum { BASH, ZSH };

static const char *shell_choice(size_t i)
{
    static const char *const names[] = {[BASH] = "bash", [ZSH] = "zsh", NULL};
    return names[i];
}

static outcome run(invocation *call)
{
    size_t shell;
    if (call->operand_count != 1)
        return outcome_of(fail(call->error, "completion needs a shell: bash or zsh"));
    if (!choose_word("shell", call->operands[0], shell_choice, &shell, call->error))
        return TROUBLE;
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    if (shell == BASH)
        print_bash(out, call->all_commands);
    else
        print_zsh(out, call->all_commands);
    return SUCCESS;
}

const command COMPLETION_COMMAND = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "print a completion script for bash or zsh",
    .description = "Prints a completion script. `make install` puts both where the shells look.\n",
    .examples = "  source <(fcull completion bash)\n"
                "  fcull completion zsh -o _fcull\n",
    .options = (const option_spec *const[]){OUTPUT_OPTIONS, NULL},
    .run = run,
    .operand_choice = shell_choice,
};
