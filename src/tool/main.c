#include <string.h>
#include <unistd.h>

#include "tool/cli/help.h"
#include "tool/cli/json_arena.h"
#include "tool/cli/terminal.h"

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

static outcome show(invocation *call, void (*print)(FILE *out))
{
    output_open(&call->output, NULL, false, call->error);
    if (print)
        print(stdout);
    else
        print_command_help(stdout, call->command);
    return SUCCESS;
}

static void print_version(FILE *out)
{
    fputs("fcull " FCULL_VERSION "\n", out);
}

static outcome dispatch(invocation *call, int count, char **arguments)
{
    const char *first = arguments[0];
    if (!strcmp(first, "--version") || !strcmp(first, "-V"))
        return show(call, print_version);
    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
        if (count == 1)
            return show(call, print_overview);
        return find_command(call, arguments[1]) ? show(call, NULL) : TROUBLE;
    }
    if (!find_command(call, first) || !call_parse(call, count, arguments))
        return TROUBLE;
    return option_text(call, &OPTION_HELP) ? show(call, NULL) : call->command->run(call);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return TROUBLE;
    }
    output_handle_signals();
    json_arena_install();
    fcull_error error;
    invocation call = {.error = &error};
    outcome result = dispatch(&call, argc - 1, argv + 1);
    if (!output_close(&call.output, result != TROUBLE, &error)) {
        print_error(error.message);
        result = TROUBLE;
    }
    call_free(&call);
    return (int)result;
}
