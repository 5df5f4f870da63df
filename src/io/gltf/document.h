/* The JSON of a glTF file: where each element of its lists starts, so that they can be parsed one
 * at a time in any order, and typed access to their members. */
#ifndef FCULL_IO_GLTF_DOCUMENT_H
#define FCULL_IO_GLTF_DOCUMENT_H

#include "base/memory.h"
#include "text/json_cursor.h"

typedef enum {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_LIGHTS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_LIST_COUNT,
} gltf_list;

#define GLTF_NONE UINT32_MAX

typedef struct {
    const char **starts;
    size_t count, capacity;
} gltf_elements;

typedef struct {
    json_cursor json;
    fcull_error *error;
    const char *path;
    fcull_text binary_chunk; /* NULL bytes if there is none */
    gltf_elements lists[GLTF_LIST_COUNT];
    cJSON *header; /* the top-level members that describe the file as a whole */
    uint64_t work_left;
    struct gltf_storage *storage; /* see buffers.h */
} gltf_file;

/* Fills in the lists and the header. Free the document whatever this returns. */
bool gltf_document_read(gltf_file *file);
void gltf_document_free(gltf_file *file);

static inline size_t gltf_count(const gltf_file *file, gltf_list list)
{
    return file->lists[list].count;
}

/* Parses an element for `read`, and names the element in any error. */
typedef bool gltf_reader(gltf_file *file, const cJSON *json, void *result);
bool gltf_read(gltf_file *file, gltf_list list, size_t index, gltf_reader *read, void *result);

/* Elements may share data and claim any count, so a small file can describe a vast amount of work.
 * Each byte of input earns an allowance, and whatever is made or read over again spends it, at
 * about its size in memory. That keeps time and memory linear. */
void gltf_earn(gltf_file *file, size_t input_bytes);
bool gltf_spend(gltf_file *file, uint64_t count, size_t bytes_each);

/* The last member with the key. NULL if it is absent or null, or `object` is not an object. */
const cJSON *gltf_member(const cJSON *object, const char *key);
const cJSON *gltf_extension(const cJSON *object, const char *name);

bool gltf_require(gltf_file *file, const cJSON *object, const char *key);

/* These read a member, and leave the result as it is if there is none. */
bool gltf_number(gltf_file *file, const cJSON *object, const char *key, double *number);
bool gltf_numbers(gltf_file *file, const cJSON *object, const char *key, size_t count,
                  double *numbers);
bool gltf_size(gltf_file *file, const cJSON *object, const char *key, uint64_t *size);
bool gltf_string(gltf_file *file, const cJSON *object, const char *key, const char **string);
bool gltf_array(gltf_file *file, const cJSON *object, const char *key, const cJSON **array);
bool gltf_index(gltf_file *file, const cJSON *object, const char *key, gltf_list list,
                uint32_t *index);

/* The same for an item of an array, which `what` names. */
bool gltf_number_item(gltf_file *file, const cJSON *item, const char *what, double *number);
bool gltf_index_item(gltf_file *file, const cJSON *item, const char *what, gltf_list list,
                     uint32_t *index);

#endif
