#include "tool/cli/against.h"

const option_spec OPTION_AGAINST = {.name = "against",
                                    .value = "FILE",
                                    .help = "another culler's result, to compare with",
                                    .role = READS_FILE};
const option_spec OPTION_KNOWN = {.name = "known",
                                  .value = "FILE",
                                  .help = "drops that are already known, and do not fail",
                                  .role = READS_FILE};

bool read_against_options(const invocation *call, engine_options *options)
{
    *options = (engine_options){.path = option_text(call, &OPTION_AGAINST),
                                .known_path = option_text(call, &OPTION_KNOWN)};
    if (options->known_path && !options->path)
        return fail(call->error, "--known needs --against");
    return read_answer_rules(call, &OPTION_AGAINST, &options->rules);
}
