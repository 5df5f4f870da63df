/* The plug-ins that --plugin names, for the commands that set cullers side by side. */
#ifndef FCULL_TOOL_CLI_PLUGINS_H
#define FCULL_TOOL_CLI_PLUGINS_H

#include "tool/analysis/comparison.h"
#include "tool/cli/job.h"
#include "tool/cli/options.h"

extern const option_spec OPTION_PLUGIN;

#define PLUGIN_OPTIONS                                                                             \
    &OPTION_PLUGIN, &OPTION_ALLOW_EXTRA, &OPTION_MAX_EXTRA, &OPTION_TOLERANCE,                     \
        &OPTION_DEPTH_TOLERANCE

typedef struct {
    fcull_culler_type type; /* its name points to `name` */
    char name[96];          /* the plug-in's own, and any suffix */
} named_plugin;

typedef struct {
    named_plugin *each;
    size_t count;
    answer_rules rules;
} plugin_list;

/* Reads PLUGIN_OPTIONS, and loads the plug-ins in the order given. A name that a strategy or an
 * earlier plug-in has gets the suffix ~2, ~3 and so on. Free the list whatever this returns. */
bool plugins_load(plugin_list *plugins, const invocation *call);
void plugins_free(plugin_list *plugins);

/* What job_strategies gives, and then the plug-ins. The array has room for one more. */
fcull_culler_type *job_cullers(const invocation *call, const scene_job *job,
                               const plugin_list *plugins, size_t *count);

#endif
