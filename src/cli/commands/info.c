#include "cli/command.h"

static outcome run(invocation *call)
{
    return outcome_of(fail(call->error, "info is not built yet"));
}

const command INFO_COMMAND = {
    "info", "", "(not built yet)", "", "", (const option_spec *const[]){NULL}, run, NULL};
