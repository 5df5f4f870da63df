#include "scene/objects.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/object_check.h"

const object_record OBJECT_DEFAULTS = {
    .weight = 1, .max_distance = HUGE_VAL, .layers = UINT32_MAX, .id = {"", 0}, .asset = {"", 0}};

#define FIELD(name) offsetof(object_record, name), sizeof OBJECT_DEFAULTS.name

static const struct {
    size_t offset, width;
    /* An object uses the column if its kind has one of these bits. Where they are 0, it uses the
     * column if its value is not the default. */
    uint8_t part;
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

void object_take_bounds(object_record *object, const fcull_bounds *bounds)
{
    bounds_parts parts = {object->box, object->sphere, object->transform};
    bounds_from_public(bounds, 0, &parts);
    object->box = parts.box;
    object->sphere = parts.sphere;
    object->transform = parts.transform;
    const unsigned kept = object->kind & ~(unsigned)(OBJECT_PARTS | OBJECT_EMPTY);
    object->kind = (uint8_t)(kept | bounds->parts);
}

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

static void fill_with_defaults(char *cells, column_id column, size_t count)
{
    const size_t width = COLUMNS[column].width;
    for (size_t i = 0; i < count; i++)
        memcpy(cells + i * width, field_of(&OBJECT_DEFAULTS, column), width);
}

/* Gives the column memory of its own, holding what it held or else defaults. */
static bool reallocate_column(object_table *objects, column_id column, size_t capacity)
{
    const size_t width = COLUMNS[column].width;
    char *cells = allocate(capacity, width);
    if (!cells)
        return false;
    if (objects->columns[column])
        memcpy(cells, objects->columns[column], objects->count * width);
    else
        fill_with_defaults(cells, column, objects->count);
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

bool objects_own_column(object_table *objects, column_id column, fcull_error *error)
{
    if (objects->columns[column] && !objects->borrowed[column])
        return true;
    if (!reallocate_column(objects, column, objects->capacity))
        return fail_memory(error);
    return true;
}

static ALWAYS_INLINE void store_record(object_table *objects, size_t i, const object_record *object)
{
    UNROLLED
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (objects->columns[column])
            memcpy(cell_of(objects, column, i), field_of(object, column), COLUMNS[column].width);
    }
}

void objects_reset(object_table *objects, size_t i)
{
    store_record(objects, i, &OBJECT_DEFAULTS);
}

void objects_scatter(object_table *objects, const object_table *rows, const uint32_t *targets)
{
    UNROLLED
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        const size_t width = COLUMNS[column].width, count = rows->count;
        const char *from = rows->columns[column];
        char *to = objects->columns[column];
        for (size_t row = 0; from && row < count; row++)
            memcpy(to + targets[row] * width, from + row * width, width);
    }
}

bool objects_set(object_table *objects, size_t i, const object_record *object, fcull_error *error)
{
    if (!object_check(object, error))
        return false;
    UNROLLED
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        const bool lacking = !objects->columns[column] && uses_column(object, column);
        if ((lacking || objects->borrowed[column]) && !objects_own_column(objects, column, error))
            return false;
    }
    store_record(objects, i, object);
    return true;
}

/* Gives the first `count` objects an entry. */
static bool fill_names(string_list *names, size_t count, fcull_error *error)
{
    while (names->count < count) {
        if (!string_list_add(names, text_of(""), error))
            return false;
    }
    return true;
}

/* A list stays empty until the first object that has such a name. */
static bool add_name(string_list *names, size_t object, fcull_text name, fcull_error *error)
{
    if (!names->count && !name.length)
        return true;
    return fill_names(names, object, error) && string_list_add(names, name, error);
}

bool objects_add_names(object_table *objects, size_t i, fcull_text id, fcull_text asset,
                       fcull_error *error)
{
    return add_name(&objects->written_ids, i, id, error) &&
           add_name(&objects->assets, i, asset, error);
}

bool objects_add(object_table *objects, const object_record *object, fcull_error *error)
{
    const size_t i = objects->count;
    if (!name_check(object->id, "id", error) || !name_check(object->asset, "asset", error))
        return false;
    if (!objects_reserve(objects, 1, error) || !objects_set(objects, i, object, error) ||
        !objects_add_names(objects, i, object->id, object->asset, error))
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
    /* An edited object keeps its transform while it is empty, but has no parts to show. */
    if (object->kind & OBJECT_EMPTY)
        object->kind &= (uint8_t)~OBJECT_PARTS;
    if (objects->written_ids.count)
        object->id = string_at(&objects->written_ids, i);
    if (objects->assets.count)
        object->asset = string_at(&objects->assets, i);
}

/* `added` holds the names, if any, of the `count` objects from number `first` on. */
static bool append_names(string_list *names, const string_list *added, size_t first, size_t count,
                         fcull_error *error)
{
    if (added->count)
        return fill_names(names, first, error) && string_list_append(names, added, error);
    return !names->count || fill_names(names, first + count, error);
}

bool objects_append(object_table *objects, const object_table *other, fcull_error *error)
{
    const size_t first = objects->count, count = other->count;
    if (!objects_reserve(objects, count, error))
        return false;
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (!objects->columns[column] && !other->columns[column])
            continue;
        if (!objects_own_column(objects, column, error))
            return false;
        char *cells = cell_of(objects, column, first);
        if (other->columns[column])
            memcpy(cells, other->columns[column], count * COLUMNS[column].width);
        else
            fill_with_defaults(cells, column, count);
    }
    if (!append_names(&objects->written_ids, &other->written_ids, first, count, error) ||
        !append_names(&objects->assets, &other->assets, first, count, error))
        return false;
    objects->count += count;
    objects->ids_known_unique = false;
    return true;
}

bool objects_join(object_table *objects, object_table *other, fcull_error *error)
{
    if (!objects->count) {
        const object_table unused = *objects;
        *objects = *other;
        *other = unused;
        return true;
    }
    return objects_append(objects, other, error);
}

bool objects_have_distances(const object_table *objects)
{
    if (!objects->min_distance && !objects->max_distance)
        return false;
    for (size_t i = 0; i < objects->count; i++) {
        if (object_has_distances(objects, i) && !(objects->kind[i] & OBJECT_ALWAYS_VISIBLE))
            return true;
    }
    return false;
}

void objects_clear(object_table *objects)
{
    objects->count = objects->written_ids.count = objects->assets.count = 0;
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
