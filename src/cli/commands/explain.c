#include "cli/command.h"

static outcome run(invocation *call)
{
    return outcome_of(fail(call->error, "explain is not built yet"));
}

const command EXPLAIN_COMMAND = {
    "explain", "", "(not built yet)", "", "", (const option_spec *const[]){NULL}, run, NULL};
