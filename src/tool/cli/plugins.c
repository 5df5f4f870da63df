#include "tool/cli/plugins.h"

#include <string.h>

#include "base/memory.h"

const option_spec OPTION_PLUGIN = {.name = "plugin",
                                   .value = "FILE.so",
                                   .help = "also run your own culler; may be repeated",
                                   .role = READS_FILE,
                                   .repeats = true};

/* Every strategy's name is taken, run or not, so that a baseline's names mean one thing. */
static bool is_taken(const char *name, const plugin_list *plugins, const named_plugin *newcomer)
{
    for (size_t i = 0; OPTION_STRATEGY.choice(i); i++) {
        if (strcmp(name, OPTION_STRATEGY.choice(i)) == 0)
            return true;
    }
    for (const named_plugin *earlier = plugins->each; earlier < newcomer; earlier++) {
        if (strcmp(name, earlier->name) == 0)
            return true;
    }
    return false;
}

static bool add_plugin(plugin_list *plugins, const char *path, fcull_error *error)
{
    named_plugin *added = &plugins->each[plugins->count];
    if (!fcull_plugin_load(&added->type, path, error))
        return false;
    plugins->count++;
    const fcull_plugin *plugin = fcull_plugin_describe(&added->type);
    for (const named_plugin *earlier = plugins->each; earlier < added; earlier++) {
        if (fcull_plugin_describe(&earlier->type) == plugin) /* the two would share variables */
            return fail(error, "plug-in %.300s is given twice", path);
    }
    snprintf(added->name, sizeof added->name, "%s", plugin->name);
    for (unsigned repeat = 2; is_taken(added->name, plugins, added); repeat++)
        snprintf(added->name, sizeof added->name, "%s~%u", plugin->name, repeat);
    added->type.name = added->name;
    return true;
}

bool plugins_load(plugin_list *plugins, const invocation *call)
{
    *plugins = (plugin_list){.each = allocate(call->given_count, sizeof *plugins->each)};
    if (!plugins->each)
        return fail_memory(call->error);
    if (!read_answer_rules(call, &OPTION_PLUGIN, &plugins->rules))
        return false;
    for (size_t i = 0; i < call->given_count; i++) {
        const given_option *given = &call->given[i];
        if (given->option == &OPTION_PLUGIN && !add_plugin(plugins, given->value, call->error))
            return false;
    }
    return true;
}

void plugins_free(plugin_list *plugins)
{
    for (size_t i = 0; i < plugins->count; i++)
        fcull_plugin_unload(&plugins->each[i].type);
    release(plugins->each);
    *plugins = (plugin_list){0};
}

fcull_culler_type *job_cullers(const invocation *call, const scene_job *job,
                               const plugin_list *plugins, size_t *count)
{
    fcull_culler_type *strategies = job_strategies(call, job, count);
    if (!strategies)
        return NULL;
    fcull_culler_type *types = allocate(*count + plugins->count + 1, sizeof *types);
    if (types) {
        memcpy(types, strategies, *count * sizeof *types);
        for (size_t i = 0; i < plugins->count; i++)
            types[(*count)++] = plugins->each[i].type;
    } else {
        (void)fail_memory(call->error);
    }
    release(strategies);
    return types;
}
