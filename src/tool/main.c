#include <string.h>
#include <unistd.h>

#include "tool/cli/file_guard.h"
#include "tool/cli/help.h"
#include "tool/cli/terminal.h"
#include "tool/cli/threads.h"

extern const command CULL_COMMAND, VERIFY_COMMAND, BENCH_COMMAND, DIFF_COMMAND, CHECK_COMMAND,
    EXPLAIN_COMMAND, PLOT_COMMAND, INFO_COMMAND, CONVERT_COMMAND, PRUNE_COMMAND, GEN_COMMAND,
    COMPLETION_COMMAND;

/* In the order of the help. */
static const command *const COMMANDS[] = {
    &CULL_COMMAND,  &CHECK_COMMAND,  &EXPLAIN_COMMAND, &PLOT_COMMAND,
    &INFO_COMMAND,  &DIFF_COMMAND,   &PRUNE_COMMAND,   &CONVERT_COMMAND,
    &BENCH_COMMAND, &VERIFY_COMMAND, &GEN_COMMAND,     &COMPLETION_COMMAND,
    NULL,
};

static const char *command_choice(size_t i)
{
    return COMMANDS[i] ? COMMANDS[i]->name : NULL;
}

static bool find_command(invocation *call, const char *name)
{
    size_t chosen;
    if (choose_word("command", name, command_choice, &chosen, call->error)) {
        call->command = COMMANDS[chosen];
        return true;
    }
    if (strchr(name, '.') && access(name, R_OK) == 0)
        return fail(call->error, "a command comes first; did you mean: fcull cull %.200s", name);
    return false;
}

/* Prepares to print help, so that a failure to write it is reported like any other. */
static FILE *standard_output(invocation *call)
{
    output_open(&call->output, NULL, false, call->error);
    return call->output.stream;
}

/* `topic` is a command's name, or NULL for the overview. */
static outcome show_help(invocation *call, const char *topic)
{
    if (!topic) {
        print_overview(standard_output(call), COMMANDS);
        return SUCCESS;
    }
    if (!find_command(call, topic))
        return TROUBLE;
    print_command_help(standard_output(call), call->command);
    return SUCCESS;
}

static outcome dispatch(invocation *call, int count, char **arguments)
{
    const char *first = arguments[0];
    if (!strcmp(first, "--version") || !strcmp(first, "-V")) {
        fputs("fcull " FCULL_VERSION "\n", standard_output(call));
        return SUCCESS;
    }
    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help"))
        return show_help(call, arguments[1]);
    if (!find_command(call, first) || !call_parse(call, count, arguments))
        return TROUBLE;
    if (option_text(call, &OPTION_HELP))
        return show_help(call, first);
    if (!guard_files(call))
        return TROUBLE;
    return call->command->run(call);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr, COMMANDS);
        return TROUBLE;
    }
    output_handle_signals();
    threads_start_on_other_cores();
    fcull_error error;
    invocation call = {.all_commands = COMMANDS, .error = &error};
    outcome result = dispatch(&call, argc - 1, argv + 1);
    if (!output_close(&call.output, result != TROUBLE, &error)) {
        print_error(error.message);
        result = TROUBLE;
    }
    call_free(&call);
    return (int)result;
}
