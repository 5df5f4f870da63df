#include "cli/command.h"

static outcome run(invocation *call)
{
    return outcome_of(fail(call->error, "plot is not built yet"));
}

const command PLOT_COMMAND = {
    "plot", "", "(not built yet)", "", "", (const option_spec *const[]){NULL}, run, NULL};
