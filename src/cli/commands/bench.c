#include "cli/command.h"

static outcome run(invocation *call)
{
    return outcome_of(fail(call->error, "bench is not built yet"));
}

const command BENCH_COMMAND = {
    "bench", "", "(not built yet)", "", "", (const option_spec *const[]){NULL}, run, NULL};
