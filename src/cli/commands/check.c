#include "cli/command.h"

static outcome run(invocation *call)
{
    return outcome_of(fail(call->error, "check is not built yet"));
}

const command CHECK_COMMAND = {
    "check", "", "(not built yet)", "", "", (const option_spec *const[]){NULL}, run, NULL};
