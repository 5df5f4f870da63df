/* What a scene remembers of its glTF files. The reader fills it in; fcull/gltf.h reads it. */
#ifndef FCULL_SCENE_PROVENANCE_H
#define FCULL_SCENE_PROVENANCE_H

#include "base/input.h"
#include "base/names.h"

#define NO_ORIGIN ((fcull_origin){FCULL_NO_INDEX, FCULL_NO_INDEX, FCULL_NO_INDEX, FCULL_NO_INDEX})

#define RESOURCE_KINDS (FCULL_IMAGES + 1)

/* A run of a table's `listed`. */
typedef struct {
    uint32_t first, count;
} resource_list;

/* The materials, or the images, of every file. */
typedef struct {
    name_set names;
    struct stored_resource {
        fcull_resource resource; /* without its name */
        uint32_t listed_end;     /* one past its latest place in `listed`, or 0 */
    } * items;
    size_t capacity;
    uint32_t *listed; /* the lists, end to end */
    size_t listed_count, listed_capacity;
    string_set files; /* of the resources that are files, whose numbers follow */
    uint32_t *file_numbers;
    size_t file_capacity;
} resource_table;

typedef struct {
    resource_list of_kind[RESOURCE_KINDS];
} object_needs;

/* A glTF file that is kept for pruning. */
typedef struct {
    input_file content; /* its name is the next field */
    char *name;
    char *folder; /* where its relative URIs start, as a real path; NULL if nowhere */
} kept_model;

/* All zeros is empty. */
typedef struct {
    uint32_t current_file; /* the place, among the paths, of the file that is being read */
    fcull_origin *origins; /* by object; those from `origin_count` on have none */
    size_t origin_count, origin_capacity;

    bool has_resources;
    resource_table resources[RESOURCE_KINDS];
    object_needs *needs; /* by object; those from `need_count` on have none */
    size_t need_count, need_capacity;

    kept_model model;
} scene_provenance;

/* For each of these two, objects must come in order, but some may be left out. */
bool provenance_add_origin(scene_provenance *provenance, size_t object, fcull_origin origin,
                           fcull_error *error);
bool provenance_add_needs(scene_provenance *provenance, size_t object, object_needs needs,
                          fcull_error *error);

static inline fcull_origin provenance_origin(const scene_provenance *provenance, size_t object)
{
    return object < provenance->origin_count ? provenance->origins[object] : NO_ORIGIN;
}

void provenance_free(scene_provenance *provenance);

/* Gives the resource the next number. A name that is taken gets a suffix. */
bool resources_add(resource_table *table, const fcull_resource *resource, uint32_t *number,
                   fcull_error *error);

/* The same, unless a resource with that path has been added, whose number it then gives. */
bool resources_add_file(resource_table *table, fcull_text path, const fcull_resource *resource,
                        uint32_t *number, fcull_error *error);

static inline resource_list resources_start_list(const resource_table *table)
{
    return (resource_list){.first = (uint32_t)table->listed_count};
}

/* Adds a resource to the list that was started last, unless it is there already. */
bool resources_list(resource_table *table, resource_list *list, uint32_t number,
                    fcull_error *error);

/* FCULL_UNKNOWN_BYTES if those of any of them are. */
uint64_t resources_total_bytes(const resource_table *table, resource_list list);

#endif
