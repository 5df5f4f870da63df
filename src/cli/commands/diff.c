#include "cli/command.h"

static outcome run(invocation *call)
{
    return outcome_of(fail(call->error, "diff is not built yet"));
}

const command DIFF_COMMAND = {
    "diff", "", "(not built yet)", "", "", (const option_spec *const[]){NULL}, run, NULL};
