/* The JSON of a glTF file. It records where each element of the top-level lists starts, so that
 * elements can be parsed one at a time, in any order, and only if they are needed. */
#ifndef FCULL_IO_GLTF_DOCUMENT_H
#define FCULL_IO_GLTF_DOCUMENT_H

#include "base/memory.h"
#include "text/json_values.h"

typedef enum {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_LIGHTS,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LIST_COUNT,
} gltf_list;

/* An index that is absent. */
#define GLTF_NONE UINT32_MAX

typedef struct {
    const char **starts;
    size_t count, capacity;
    const char *text; /* where the list starts; NULL if the file has none */
    bool is_repeated; /* the file has the same list again */
} gltf_elements;

typedef struct {
    json_cursor json;
    fcull_error *error;
    const fcull_load_options *options;
    const char *path;        /* NULL if the file lies in no folder */
    fcull_text binary_chunk; /* of a GLB; NULL bytes if there is none */
    gltf_elements lists[GLTF_LIST_COUNT];
    cJSON *header;     /* the members asset, scene, extensionsUsed and extensionsRequired */
    cJSON *extensions; /* the top-level extensions, other than the lights */
    const char *extensions_text;      /* where all of them start; NULL if there are none */
    uint64_t budget;                  /* see gltf_budget_spend */
    bool all_unbounded;               /* an extension may move any object */
    struct gltf_storage *storage;     /* see buffers.h */
    struct gltf_accessor **accessors; /* see accessors.h */
} gltf_file;

/* Fills in the lists, the header and the extensions. Free the document whatever this returns. */
bool gltf_document_read(gltf_file *file);
void gltf_document_free(gltf_file *file);

static inline size_t gltf_count(const gltf_file *file, gltf_list list)
{
    return file->lists[list].count;
}

/* Parses one element and passes it to `read`. An error is prefixed with the element's place, as in
 * "nodes[3]". The JSON is freed afterwards, so callers keep what they need of it. */
typedef bool gltf_reader(gltf_file *file, const cJSON *json, uint32_t index, void *context);
bool gltf_read(gltf_file *file, gltf_list list, uint32_t index, gltf_reader *read, void *context);
bool gltf_read_all(gltf_file *file, gltf_list list, gltf_reader *read, void *context);

/* The work budget. Elements may share data and claim any count, so a small file can describe a
 * vast scene. Each byte of input adds to the budget, and whatever is made or read repeatedly
 * spends about its size in memory. Spending fails when the budget runs out, which keeps time and
 * memory linear in the input. */
void gltf_budget_add(gltf_file *file, size_t input_bytes);
bool gltf_budget_spend(gltf_file *file, uint64_t count, size_t bytes_each);

/* The object's extension of that name, or NULL. */
const cJSON *gltf_extension(const cJSON *object, const char *name);

/* Fails unless the object has the member. */
bool gltf_require(gltf_file *file, const cJSON *object, const char *key);

/* These follow the conventions of text/json_values.h. A size is a count, offset or length, and an
 * index must be that of an element of `list`. */
bool gltf_size(gltf_file *file, const cJSON *object, const char *key, uint64_t *size);
bool gltf_index(gltf_file *file, const cJSON *object, const char *key, gltf_list list,
                uint32_t *index);
bool gltf_as_index(gltf_file *file, const cJSON *item, const char *what, gltf_list list,
                   uint32_t *index);

static inline bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

#define GLTF_LIGHTS_POINTER "/extensions/KHR_lights_punctual/lights/"

/* If a JSON pointer starts with `prefix` and an index below `count`, gives the index and moves past
 * it and its slash. So "/nodes/3/scale" gives 3 and leaves "scale". */
bool gltf_pointer_take(const char **pointer, const char *prefix, size_t count, uint32_t *index);

#endif
