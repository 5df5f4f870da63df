/* Loads a plug-in, as plugin.h describes one, and makes it a culler. */
#ifndef FCULL_PUBLIC_PLUGIN_LOADER_H
#define FCULL_PUBLIC_PLUGIN_LOADER_H

#include "fcull/culler.h"
#include "fcull/plugin.h"

FCULL_BEGIN_DECLARATIONS

/* Loads a shared object, which runs its code, and fills in a type whose name may then be changed.
 * The path is a file's, and is never searched for. Keep to one culler of a plug-in at a time, as
 * plugin.h promises. Any threads may query it: they take turns unless it is thread-safe. A query
 * fails if the plug-in lists an object that it was not given. */
bool fcull_plugin_load(fcull_culler_type *type, const char *path, fcull_error *error);

/* Call it once the type's cullers are freed. It does nothing to a type that is not a plug-in.
 * The code stays in memory, so load a rebuilt plug-in under another path. */
void fcull_plugin_unload(const fcull_culler_type *type);

/* NULL for a type that is not a plug-in. */
const fcull_plugin *fcull_plugin_describe(const fcull_culler_type *type);

/* ---- For timing. A plug-in's culler converts what the plug-in is given and checks what it
 * answers, which an engine would not do. These take its work apart, so that a benchmark can leave
 * that out. They need a plug-in's culler, and do not make threads take turns. */

/* Destroys the plug-in's state and creates it again, from the objects as last converted. After a
 * failure, free the culler. */
bool fcull_plugin_rebuild(fcull_culler *culler, fcull_error *error);

void fcull_plugin_convert_view(const fcull_culler *culler, const fcull_view *view,
                               fcull_plugin_view *converted);

/* Culls for a view that has been converted, and discards the answer. */
bool fcull_plugin_cull(const fcull_culler *culler, const fcull_view *view,
                       const fcull_plugin_view *converted, fcull_scratch *scratch,
                       fcull_error *error);

/* One call of each, in this order, does what fcull_culler_refit does. */
bool fcull_plugin_convert_objects(fcull_culler *culler, const uint32_t *changed, size_t count,
                                  fcull_error *error);
bool fcull_plugin_refit(fcull_culler *culler, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
