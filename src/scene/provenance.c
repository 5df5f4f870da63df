#include "scene/provenance.h"

#include "base/memory.h"

bool provenance_add_origin(scene_provenance *provenance, size_t object, fcull_origin origin,
                           fcull_error *error)
{
    if (!RESERVE(provenance->origins, provenance->origin_capacity, object + 1))
        return fail_memory(error);
    while (provenance->origin_count < object)
        provenance->origins[provenance->origin_count++] = NO_ORIGIN;
    provenance->origins[provenance->origin_count++] = origin;
    return true;
}

bool provenance_add_needs(scene_provenance *provenance, size_t object, object_needs needs,
                          fcull_error *error)
{
    if (!RESERVE(provenance->needs, provenance->need_capacity, object + 1))
        return fail_memory(error);
    while (provenance->need_count < object)
        provenance->needs[provenance->need_count++] = (object_needs){0};
    provenance->needs[provenance->need_count++] = needs;
    return true;
}

void provenance_free(scene_provenance *provenance)
{
    for (size_t kind = 0; kind < RESOURCE_KINDS; kind++) {
        resource_table *table = &provenance->resources[kind];
        name_set_free(&table->names);
        string_set_free(&table->files);
        release(table->items);
        release(table->listed);
        release(table->file_numbers);
    }
    release(provenance->origins);
    release(provenance->needs);
    input_close(&provenance->model.content);
    release(provenance->model.name);
    release(provenance->model.folder);
}

bool resources_add(resource_table *table, const fcull_resource *resource, uint32_t *number,
                   fcull_error *error)
{
    const size_t count = table->names.set.list.count;
    if (!RESERVE(table->items, table->capacity, count + 1))
        return fail_memory(error);
    table->items[count] = (struct stored_resource){.resource = *resource};
    table->items[count].resource.name = text_of("");
    *number = (uint32_t)count;
    return name_set_add(&table->names, resource->name, count, error);
}

bool resources_add_file(resource_table *table, fcull_text path, const fcull_resource *resource,
                        uint32_t *number, fcull_error *error)
{
    const size_t count = table->files.list.count;
    uint32_t file;
    if (!RESERVE(table->file_numbers, table->file_capacity, count + 1))
        return fail_memory(error);
    if (!string_set_intern(&table->files, path, &file, error))
        return false;
    if (file == count && !resources_add(table, resource, &table->file_numbers[file], error))
        return false;
    *number = table->file_numbers[file];
    return true;
}

bool resources_list(resource_table *table, resource_list *list, uint32_t number, fcull_error *error)
{
    if (table->items[number].listed_end > list->first)
        return true;
    if (table->listed_count == UINT32_MAX ||
        !RESERVE(table->listed, table->listed_capacity, table->listed_count + 1))
        return fail_memory(error);
    table->listed[table->listed_count++] = number;
    table->items[number].listed_end = (uint32_t)table->listed_count;
    list->count++;
    return true;
}

uint64_t resources_total_bytes(const resource_table *table, resource_list list)
{
    uint64_t total = 0;
    for (size_t i = 0; i < list.count; i++)
        total = fcull_bytes_add(total, table->items[table->listed[list.first + i]].resource.bytes);
    return total;
}

uint64_t fcull_bytes_add(uint64_t a, uint64_t b)
{
    return b < FCULL_UNKNOWN_BYTES - a ? a + b : FCULL_UNKNOWN_BYTES;
}
