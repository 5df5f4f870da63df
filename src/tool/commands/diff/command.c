#include "base/parallel.h"
#include "tool/cli/options.h"
#include "tool/cli/terminal.h"
#include "tool/commands/diff/diff.h"

static bool read_options(const invocation *call, diff_options *options)
{
    report_form form;
    if (!read_report_form(call, &form))
        return false;
    *options = (diff_options){.json = form.json, .limit = form.limit};
    if (call->operand_count != 2)
        return fail(call->error,
                    "diff needs two saved results, OLD and NEW; see fcull diff --help");
    return true;
}

static outcome compare(invocation *call, const result_pair *pair, diff_options *options)
{
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    options->colours = colours_for(out);
    bool differs;
    if (!diff_write(out, pair, options, &differs, call->error))
        return TROUBLE;
    return differs ? DIFFERENCE : SUCCESS;
}

static outcome run(invocation *call)
{
    diff_options options;
    if (!read_options(call, &options))
        return TROUBLE;
    result_pair pair = {.names = {.threads = usable_cores()}};
    outcome result = TROUBLE;
    if (result_load_both(&pair.old, &pair.new, &pair.names, call->operands, call->error))
        result = compare(call, &pair, &options);
    result_free(&pair.old);
    result_free(&pair.new);
    result_names_free(&pair.names);
    return result;
}

const command DIFF_COMMAND = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "compare two saved results, camera by camera",
    .description =
        "Prints the ids that each camera gained and lost between two saved results, and\n"
        "exits with 1 if there are any. Each may be tsv, json or jsonl, in any order; -\n"
        "is standard input. --format json lists every id.\n",
    .examples = "  fcull cull scenes/room.json -o old.tsv\n"
                "  fcull cull scenes/room.json --format json | fcull diff old.tsv -\n"
                "  fcull cull scenes/room.json --pad 1 -o new.tsv\n"
                "  fcull diff old.tsv new.tsv --format json || test $? = 1\n",
    .options = (const option_spec *const[]){&OPTION_REPORT_FORMAT, &OPTION_LIST_LIMIT,
                                            OUTPUT_OPTIONS, NULL},
    .run = run,
};
