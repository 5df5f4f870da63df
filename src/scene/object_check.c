#include "scene/object_check.h"

#include <float.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/parallel.h"

/* False for NaN too. */
static inline bool in_order(double low, double high)
{
    return (low >= -DBL_MAX) & (low <= high) & (high <= DBL_MAX);
}

static inline bool box_is_valid(const aabb *box)
{
    return in_order(box->min.v[0], box->max.v[0]) && in_order(box->min.v[1], box->max.v[1]) &&
           in_order(box->min.v[2], box->max.v[2]);
}

static inline bool sphere_is_valid(const sphere *ball)
{
    const double *center = ball->center.v;
    return (fabs(center[0]) <= DBL_MAX) & (fabs(center[1]) <= DBL_MAX) &
           (fabs(center[2]) <= DBL_MAX) & in_order(0, ball->radius);
}

/* Zero times a number is zero, unless the number is infinite or NaN. Two are tried at a time. */
static inline bool transform_is_valid(const affine *m)
{
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    pair numbers[6], zeros = {0, 0};
    memcpy(numbers, m, sizeof numbers);
    for (size_t k = 0; k < 6; k++)
        zeros += 0 * numbers[k];
    return zeros[0] + zeros[1] == 0;
}

static const char NO_BOUNDS[] =
    "no bounds: give center and radius, min and max, or center and half_extents";

/* The rule that an object of this kind breaks, or NULL. */
static inline const char *kind_fault(unsigned kind)
{
    if (kind & ~(unsigned)OBJECT_KIND_BITS || (kind & OBJECT_EMPTY && kind & OBJECT_PARTS))
        return "its kind is not valid";
    return lacks_bounds(kind) ? NO_BOUNDS : NULL;
}

static ALWAYS_INLINE bool all_not_negative(const double *column, size_t begin, size_t end)
{
    bool valid = true;
    for (size_t i = begin; column && i < end; i++)
        valid &= in_order(0, column[i]);
    return valid;
}

/* The first rule that the numbers of some object in the range break, or NULL. It goes column by
 * column, because checking is a large share of loading a binary scene, and of moving an object. */
static ALWAYS_INLINE const char *number_fault(const object_table *t, size_t begin, size_t end)
{
    unsigned parts = 0;
    for (size_t i = begin; i < end; i++)
        parts |= t->kind[i];
    for (size_t i = begin; parts & OBJECT_BOX && i < end; i++) {
        if (t->kind[i] & OBJECT_BOX && !(t->box && box_is_valid(&t->box[i])))
            return "the box is missing or not finite";
    }
    for (size_t i = begin; parts & OBJECT_SPHERE && i < end; i++) {
        if (t->kind[i] & OBJECT_SPHERE && !(t->sphere && sphere_is_valid(&t->sphere[i])))
            return "the sphere needs a finite center and a radius that is not negative";
    }
    for (size_t i = begin; parts & OBJECT_TRANSFORM && i < end; i++) {
        if (t->kind[i] & OBJECT_TRANSFORM &&
            !(t->transform && transform_is_valid(&t->transform[i])))
            return "the transform is missing or not finite";
    }
    if (!all_not_negative(t->padding, begin, end))
        return "padding must be finite and not negative";
    if (!all_not_negative(t->weight, begin, end))
        return "weight must be finite and not negative";
    if (!all_not_negative(t->min_distance, begin, end))
        return "min_distance must be finite and not negative";
    for (size_t i = begin; t->max_distance && i < end; i++) {
        if (!(object_max_distance(t, i) >= object_min_distance(t, i)))
            return "max_distance must not be negative or less than min_distance";
    }
    return NULL;
}

/* Sets the error for a fault of object `i`, in more detail if its box is inside out. */
static bool refuse_object(const object_table *t, size_t i, const char *fault, fcull_error *error)
{
    if (!(t->kind[i] & OBJECT_BOX) || !t->box)
        return fail(error, "%s", fault);
    for (int axis = 0; axis < 3; axis++) {
        const double low = t->box[i].min.v[axis], high = t->box[i].max.v[axis];
        if (low > high)
            return fail(error, "min.%c (%.9g) exceeds max.%c (%.9g): the box is inside out",
                        "xyz"[axis], low, "xyz"[axis], high);
    }
    return fail(error, "%s", fault);
}

static ALWAYS_INLINE bool check_row(const object_table *t, size_t i, fcull_error *error)
{
    const char *fault = kind_fault(t->kind[i]);
    if (!fault)
        fault = number_fault(t, i, i + 1);
    return fault ? refuse_object(t, i, fault, error) : true;
}

bool object_check(const object_record *object, fcull_error *error)
{
    object_record copy = *object;
    const object_table row = objects_of_record(&copy);
    return check_row(&row, 0, error);
}

bool refuse_lack_of_bounds(fcull_error *error)
{
    return fail(error, "%s", NO_BOUNDS);
}

bool objects_check_numbers(const object_table *objects, size_t *faulty, fcull_error *error)
{
    if (!number_fault(objects, 0, objects->count))
        return true;
    for (size_t i = 0; i < objects->count; i++) {
        const char *fault = number_fault(objects, i, i + 1);
        if (fault) {
            *faulty = i;
            return refuse_object(objects, i, fault, error);
        }
    }
    return true;
}

bool name_check(fcull_text name, const char *what, fcull_error *error)
{
    if (name.length > MAX_NAME_LENGTH)
        return fail(error, "%s is longer than the limit of %d bytes", what, MAX_NAME_LENGTH);
    if (text_printable_length(name) < name.length)
        return fail(error, "%s holds a control character or invalid UTF-8", what);
    return true;
}

bool object_is_marked_empty(const object_table *objects, size_t i)
{
    const double mark = 3.4028e38; /* a little under FLT_MAX, as files spell it with few digits */
    if (objects->kind[i] & OBJECT_SPHERE && objects->sphere[i].radius == -1)
        return true;
    if (!(objects->kind[i] & OBJECT_BOX))
        return false;
    const aabb *box = &objects->box[i];
    for (int axis = 0; axis < 3; axis++) {
        if (!(box->min.v[axis] >= mark && box->max.v[axis] <= -mark))
            return false;
    }
    return true;
}

void object_note_emptiness(object_record *object)
{
    const object_table row = objects_of_record(object);
    if (object_is_marked_empty(&row, 0))
        object->kind = (uint8_t)((object->kind & ~OBJECT_PARTS) | OBJECT_EMPTY);
}

/* The offsets must not lead outside the list, and each name must pass name_check. */
static bool names_are_valid(const string_list *names, size_t begin, size_t end, size_t shortest)
{
    if (!names->count)
        return true;
    const uint32_t *offsets = names->offsets, size = offsets[names->count];
    /* A length under `shortest` wraps round, so one comparison tests both of its limits. */
    unsigned faults = 0;
    for (size_t i = begin; i < end; i++)
        faults |= (offsets[i] > offsets[i + 1]) |
                  (offsets[i + 1] - offsets[i] - (uint32_t)shortest > MAX_NAME_LENGTH - shortest);
    if (faults || offsets[end] > size)
        return false;
    const fcull_text all = {names->bytes + offsets[begin], offsets[end] - offsets[begin]};
    if (text_is_printable_ascii(all))
        return true;
    if (text_printable_length(all) < all.length)
        return false;
    /* No name may start in the middle of a character. */
    for (size_t i = begin; i < end && offsets[i] < size; i++)
        faults |= ((unsigned char)names->bytes[offsets[i]] & 0xC0) == 0x80;
    return !faults;
}

static bool all_names_are_valid(const object_table *objects, size_t begin, size_t end)
{
    return names_are_valid(&objects->written_ids, begin, end, objects->ids_known_unique) &&
           names_are_valid(&objects->assets, begin, end, 0);
}

typedef struct {
    const object_table *objects;
    atomic_bool faulty;
} table_check;

/* A short cut that vectorises, for the commonest scene. A size that is negative, infinite or NaN
 * has its top bit set, or gets it when 1 is added to its exponent. */
static bool are_surely_plain_boxes(const object_table *t, size_t begin, size_t end)
{
    if (!t->box || t->padding || t->weight || t->min_distance || t->max_distance)
        return false;
    uint8_t others = 0;
    for (size_t i = begin; i < end; i++)
        others |= !is_plain_box(t->kind[i]);
    if (others)
        return false;
    uint64_t marks[3] = {0};
    for (size_t i = begin; i < end; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double size = t->box[i].max.v[axis] - t->box[i].min.v[axis];
            uint64_t bits;
            memcpy(&bits, &size, sizeof bits);
            marks[axis] |= bits | (bits + ((uint64_t)1 << 52));
        }
    }
    return !((marks[0] | marks[1] | marks[2]) >> 63);
}

static void check_range(void *context, size_t begin, size_t end)
{
    table_check *shared = context;
    const object_table objects = *shared->objects;
    bool valid = all_names_are_valid(&objects, begin, end);
    if (!are_surely_plain_boxes(&objects, begin, end)) {
        for (size_t i = begin; i < end; i++)
            valid &= !kind_fault(objects.kind[i]);
        valid &= !number_fault(&objects, begin, end);
    }
    if (!valid)
        shared->faulty = true;
}

bool objects_check_all(const object_table *objects, unsigned threads, fcull_error *error)
{
    table_check shared = {objects, false};
    parallel_for(threads, objects->count, 1 << 15, check_range, &shared);
    if (!shared.faulty)
        return true;
    /* Go through again, slowly, to name the first fault. */
    for (size_t i = 0; i < objects->count; i++) {
        if (!check_row(objects, i, error))
            return fail_within(error, "object %zu", i);
        if (!all_names_are_valid(objects, i, i + 1))
            return fail(error, "object %zu: its id or asset is misplaced, too long or not text", i);
    }
    return fail(error, "the file changed while it was being read");
}
