#include "tool/cli/against.h"

#include <math.h>

#include "base/memory.h"

const option_spec OPTION_AGAINST = {.name = "against",
                                    .value = "FILE",
                                    .help = "another culler's result, to compare with",
                                    .role = READS_FILE};
const option_spec OPTION_MAX_EXTRA = {
    .name = "max-extra", .value = "PCT", .help = "let it keep this much more than a camera sees"};
const option_spec OPTION_ALLOW_EXTRA = {
    .name = "allow-extra", .help = "let it keep any number of objects that fcull culls"};
const option_spec OPTION_KNOWN = {.name = "known",
                                  .value = "FILE",
                                  .help = "drops that are already known, and do not fail",
                                  .role = READS_FILE};

bool read_against_options(const invocation *call, engine_options *options)
{
    static const option_spec *const all[] = {AGAINST_OPTIONS};
    *options = (engine_options){.path = option_text(call, &OPTION_AGAINST),
                                .known_path = option_text(call, &OPTION_KNOWN),
                                .max_extra = option_text(call, &OPTION_ALLOW_EXTRA) ? HUGE_VAL : 0};
    for (size_t i = 0; !options->path && i < COUNT_OF(all); i++) {
        if (option_text(call, all[i]))
            return fail(call->error, "--%s needs --against", all[i]->name);
    }
    return option_number(call, &OPTION_MAX_EXTRA, 0, HUGE_VAL, &options->max_extra) &&
           read_drop_tolerances(call, &options->tolerances);
}
