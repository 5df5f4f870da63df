/* A plug-in as a culler. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/text.h"
#include "cull/query.h"
#include "io/plugin/convert.h"
#include "scene/scene.h"
#include "scene/verdict.h"

#define ENTRY_NAME "fcull_plugin_entry"

enum { MAX_PLUGIN_NAME_LENGTH = 64 };

static_assert(VECTOR_OVERRUN >= 16, "plugin.h promises this much spare room in a list");

/* The context of a plug-in's type. */
typedef struct {
    void *library;
    const fcull_plugin *plugin;
} plugin_file;

/* The state of a plug-in's culler. */
typedef struct {
    const fcull_plugin *plugin;
    const char *name;
    pthread_mutex_t turn; /* to cull, unless the plug-in is thread-safe */
    converted_scene scene;
    void *state; /* the plug-in's; NULL if it has no objects, or has yet to be created again */
    uint32_t *changed; /* the plug-in's numbers, for its next refit */
    size_t changed_count, changed_capacity;
} adapter;

static adapter *adapter_of(const fcull_culler *culler)
{
    return fcull_culler_describe(culler).state;
}

/* ---- Building and refitting */

static void destroy_state(adapter *own)
{
    if (own->state && own->plugin->destroy)
        own->plugin->destroy(own->state);
    own->state = NULL;
}

static bool rebuild(adapter *own, fcull_error *error)
{
    destroy_state(own);
    if (!own->scene.given.count)
        return true;
    own->state = own->plugin->create(&own->scene.given);
    return own->state || fail(error, "plug-in %s: create returned NULL", own->name);
}

static void adapter_destroy(void *state)
{
    adapter *own = state;
    destroy_state(own);
    converted_scene_free(&own->scene);
    release(own->changed);
    pthread_mutex_destroy(&own->turn);
    release(own);
}

static void *adapter_create(const fcull_culler_type *type, const fcull_scene *scene,
                            const fcull_index_options *options, fcull_error *error)
{
    (void)options;
    adapter *own = allocate(1, sizeof *own);
    if (!own) {
        (void)fail_memory(error);
        return NULL;
    }
    *own = (adapter){.plugin = fcull_plugin_describe(type),
                     .name = type->name,
                     .turn = PTHREAD_MUTEX_INITIALIZER,
                     .scene.table = &scene->objects};
    const bool converted = convert_scene(&own->scene) || fail_memory(error);
    if (converted && rebuild(own, error))
        return own;
    adapter_destroy(own);
    return NULL;
}

static bool convert_objects(adapter *own, const uint32_t *changed, size_t count, fcull_error *error)
{
    if (!RESERVE(own->changed, own->changed_capacity, count))
        return fail_memory(error);
    own->changed_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!convert_object(&own->scene, changed[i])) {
            destroy_state(own);
            return convert_scene(&own->scene) || fail_memory(error);
        }
        const uint32_t number = own->scene.number_of[changed[i]];
        if (number != WITHHELD)
            own->changed[own->changed_count++] = number;
    }
    return true;
}

static bool refit(adapter *own, fcull_error *error)
{
    if (!own->state || !own->plugin->refit)
        return rebuild(own, error);
    if (!own->plugin->refit(own->state, own->changed, own->changed_count))
        return fail(error, "plug-in %s: refit returned false", own->name);
    return true;
}

static bool adapter_refit(void *state, const uint32_t *changed, size_t count, fcull_error *error)
{
    return convert_objects(state, changed, count, error) && refit(state, error);
}

/* ---- Culling */

/* A list that starts with the plug-in's own numbers, and goes on with withheld objects. */
typedef struct {
    size_t from_plugin, count;
} answer;

static bool cull(const adapter *own, const fcull_view *view, const fcull_plugin_view *converted,
                 uint32_t *list, answer *found, fcull_error *error)
{
    const converted_scene *scene = &own->scene;
    const size_t count = own->state ? own->plugin->cull(own->state, converted, list) : 0;
    if (count == FCULL_PLUGIN_FAILED)
        return fail(error, "plug-in %s: cull failed%s", own->name,
                    view->has_matrices ? "" : ", on a view that has no matrix");
    if (count > scene->given.count)
        return fail(error,
                    "plug-in %s: cull returned a count of %zu, which is out of range for its %zu "
                    "objects",
                    own->name, count, scene->given.count);
    *found = (answer){.from_plugin = count, .count = count};
    if (scene->withheld_count)
        found->count += verdict_keep_listed(scene->table, scene->withheld, scene->withheld_count,
                                            &view->frustum, list + count);
    return true;
}

/* Replaces the plug-in's numbers with the scene's. */
static bool renumber(const adapter *own, uint32_t *list, size_t count, fcull_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (list[i] >= own->scene.given.count)
            return fail(error, "plug-in %s: object number %u is out of range; the last is %zu",
                        own->name, (unsigned)list[i], own->scene.given.count - 1);
        list[i] = own->scene.object_of[list[i]];
    }
    return true;
}

static bool adapter_query(void *state, const fcull_request *request, fcull_error *error)
{
    adapter *own = state;
    uint32_t *list = request->scratch->visible;
    for (size_t i = 0; i < request->view_count; i++) {
        fcull_plugin_view converted;
        convert_view(&request->views[i], own->plugin->depth_range, &converted);
        answer found;
        if (!own->plugin->thread_safe)
            pthread_mutex_lock(&own->turn);
        const bool culled = cull(own, &request->views[i], &converted, list, &found, error);
        if (!own->plugin->thread_safe)
            pthread_mutex_unlock(&own->turn);
        if (!culled || !renumber(own, list, found.from_plugin, error))
            return false;
        request->deliver(request->context, i,
                         &(fcull_visible){.objects = list, .count = found.count});
    }
    return true;
}

/* ---- The same work in parts, for timing */

bool fcull_plugin_rebuild(fcull_culler *culler, fcull_error *error)
{
    return rebuild(adapter_of(culler), error);
}

void fcull_plugin_convert_view(const fcull_culler *culler, const fcull_view *view,
                               fcull_plugin_view *converted)
{
    convert_view(view, adapter_of(culler)->plugin->depth_range, converted);
}

bool fcull_plugin_cull(const fcull_culler *culler, const fcull_view *view,
                       const fcull_plugin_view *converted, fcull_scratch *scratch,
                       fcull_error *error)
{
    answer unwanted;
    return cull(adapter_of(culler), view, converted, scratch->visible, &unwanted, error);
}

bool fcull_plugin_convert_objects(fcull_culler *culler, const uint32_t *changed, size_t count,
                                  fcull_error *error)
{
    return convert_objects(adapter_of(culler), changed, count, error);
}

bool fcull_plugin_refit(fcull_culler *culler, fcull_error *error)
{
    return refit(adapter_of(culler), error);
}

/* ---- Loading */

static bool check_entry(const fcull_plugin *plugin, fcull_error *error)
{
    if (!plugin)
        return fail(error, "it lacks the symbol " ENTRY_NAME "; define it as fcull/plugin.h says");
    /* Only the version may be read until it is known to be ours. */
    if (plugin->version != FCULL_PLUGIN_VERSION)
        return fail(error,
                    "it is for version %u of the plug-in interface, and this is version %d; "
                    "rebuild it with this fcull/plugin.h",
                    (unsigned)plugin->version, FCULL_PLUGIN_VERSION);
    const fcull_text name = text_of(plugin->name);
    if (!name.length || name.length > MAX_PLUGIN_NAME_LENGTH ||
        text_printable_length(name) < name.length)
        return fail(error, "its name must be 1 to %d bytes of UTF-8, with no control character",
                    MAX_PLUGIN_NAME_LENGTH);
    if (!plugin->create || !plugin->cull)
        return fail(error, "its %s function is NULL", plugin->create ? "cull" : "create");
    return true;
}

static bool open_file(plugin_file *file, const char *path, fcull_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(error, path);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%.300s is not a regular file", path);
    /* dlopen would look for a name without a slash among the system's libraries. */
    char local[NAME_MAX + sizeof "./"];
    snprintf(local, sizeof local, "./%s", path);
    /* Its code is never unmapped, since threads that it has started may outlive its cullers. */
    const int flags = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
    file->library = dlopen(strchr(path, '/') ? path : local, flags);
    if (!file->library)
        return fail(error, "cannot load a plug-in: %s", dlerror());
    file->plugin = dlsym(file->library, ENTRY_NAME);
    if (check_entry(file->plugin, error))
        return true;
    dlclose(file->library);
    return fail_within(error, "plug-in %.300s", path);
}

bool fcull_plugin_load(fcull_culler_type *type, const char *path, fcull_error *error)
{
    plugin_file *file = allocate(1, sizeof *file);
    if (!file)
        return fail_memory(error);
    if (!open_file(file, path, error)) {
        release(file);
        return false;
    }
    *type = (fcull_culler_type){.name = file->plugin->name,
                                .builds = true,
                                .context = file,
                                .create = adapter_create,
                                .query = adapter_query,
                                .refit = adapter_refit,
                                .destroy = adapter_destroy};
    return true;
}

void fcull_plugin_unload(const fcull_culler_type *type)
{
    if (!fcull_plugin_describe(type))
        return;
    plugin_file *file = type->context;
    dlclose(file->library);
    release(file);
}

const fcull_plugin *fcull_plugin_describe(const fcull_culler_type *type)
{
    const plugin_file *file = type->context;
    return type->create == adapter_create ? file->plugin : NULL;
}
