#include "scene/objects.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/object_check.h"

const object_record OBJECT_DEFAULTS = {
    .weight = 1, .max_distance = HUGE_VAL, .layers = UINT32_MAX, .id = {"", 0}, .asset = {"", 0}};

#define FIELD(name) offsetof(object_record, name), sizeof OBJECT_DEFAULTS.name

static const struct {
    size_t offset, width;
    uint8_t part; /* the bit of the kind that says it is used; 0 if any value but the default is */
} COLUMNS[COLUMN_COUNT] = {
    [COLUMN_KIND] = {FIELD(kind), OBJECT_KIND_BITS},
    [COLUMN_BOX] = {FIELD(box), OBJECT_BOX},
    [COLUMN_SPHERE] = {FIELD(sphere), OBJECT_SPHERE},
    [COLUMN_TRANSFORM] = {FIELD(transform), OBJECT_TRANSFORM},
    [COLUMN_PADDING] = {FIELD(padding), 0},
    [COLUMN_WEIGHT] = {FIELD(weight), 0},
    [COLUMN_MIN_DISTANCE] = {FIELD(min_distance), 0},
    [COLUMN_MAX_DISTANCE] = {FIELD(max_distance), 0},
    [COLUMN_LAYERS] = {FIELD(layers), 0},
};

size_t column_width(column_id column)
{
    return COLUMNS[column].width;
}

static const char *field_of(const object_record *object, column_id column)
{
    return (const char *)object + COLUMNS[column].offset;
}

static char *cell_of(const object_table *objects, column_id column, size_t i)
{
    return (char *)objects->columns[column] + i * COLUMNS[column].width;
}

static inline bool uses_column(const object_record *object, column_id column)
{
    if (COLUMNS[column].part)
        return object->kind & COLUMNS[column].part;
    return memcmp(field_of(object, column), field_of(&OBJECT_DEFAULTS, column),
                  COLUMNS[column].width) != 0;
}

/* Gives the column memory of its own, holding what it held or else defaults. */
static bool reallocate_column(object_table *objects, column_id column, size_t capacity)
{
    const size_t width = COLUMNS[column].width;
    char *cells = allocate(capacity, width);
    if (!cells)
        return false;
    if (objects->columns[column]) {
        memcpy(cells, objects->columns[column], objects->count * width);
    } else {
        for (size_t i = 0; i < objects->count; i++)
            memcpy(cells + i * width, field_of(&OBJECT_DEFAULTS, column), width);
    }
    if (!objects->borrowed[column])
        release(objects->columns[column]);
    objects->columns[column] = cells;
    objects->borrowed[column] = false;
    return true;
}

bool objects_reserve(object_table *objects, size_t more, fcull_error *error)
{
    if (more > MAX_OBJECTS - objects->count)
        return fail(error, "more than the limit of %d objects", MAX_OBJECTS);
    if (objects->count + more <= objects->capacity)
        return true;
    const size_t capacity = max_size(objects->count + more, objects->capacity * 3 / 2);
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (objects->columns[column] && !reallocate_column(objects, column, capacity))
            return fail_memory(error);
    }
    objects->capacity = capacity;
    return true;
}

bool objects_set(object_table *objects, size_t i, const object_record *object, fcull_error *error)
{
    if (!object_check(object, error))
        return false;
    UNROLLED
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        const bool lacking = !objects->columns[column] && uses_column(object, column);
        if ((lacking || objects->borrowed[column]) &&
            !reallocate_column(objects, column, objects->capacity))
            return fail_memory(error);
    }
    UNROLLED
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (objects->columns[column])
            memcpy(cell_of(objects, column, i), field_of(object, column), COLUMNS[column].width);
    }
    return true;
}

/* A list stays empty until the first object that has such a name. */
static bool add_name(string_list *names, size_t object, fcull_text name, fcull_error *error)
{
    if (!names->count && !name.length)
        return true;
    while (names->count < object) {
        if (!string_list_add(names, text_of(""), error))
            return false;
    }
    return string_list_add(names, name, error);
}

bool objects_add(object_table *objects, const object_record *object, fcull_error *error)
{
    const size_t i = objects->count;
    if (!name_check(object->id, "id", error) || !name_check(object->asset, "asset", error) ||
        !objects_reserve(objects, 1, error) || !objects_set(objects, i, object, error) ||
        !add_name(&objects->written_ids, i, object->id, error) ||
        !add_name(&objects->assets, i, object->asset, error))
        return false;
    objects->count++;
    objects->ids_known_unique = false;
    return true;
}

void objects_get(const object_table *objects, size_t i, object_record *object)
{
    *object = OBJECT_DEFAULTS;
    UNROLLED
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (objects->columns[column])
            memcpy((char *)object + COLUMNS[column].offset, cell_of(objects, column, i),
                   COLUMNS[column].width);
    }
    if (objects->written_ids.count)
        object->id = string_at(&objects->written_ids, i);
    if (objects->assets.count)
        object->asset = string_at(&objects->assets, i);
}

bool objects_join(object_table *objects, object_table *other, fcull_error *error)
{
    if (!objects->count) {
        const object_table unused = *objects;
        *objects = *other;
        *other = unused;
        return true;
    }
    if (!objects_reserve(objects, other->count, error))
        return false;
    for (size_t i = 0; i < other->count; i++) {
        object_record object;
        objects_get(other, i, &object);
        if (!objects_add(objects, &object, error))
            return false;
    }
    return true;
}

void objects_free(object_table *objects)
{
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (!objects->borrowed[column])
            release(objects->columns[column]);
    }
    string_list_free(&objects->written_ids);
    string_list_free(&objects->assets);
    *objects = (object_table){0};
}
