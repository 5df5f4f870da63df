#include "base/string_list.h"

#include <assert.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "base/memory.h"

uint64_t text_hash(fcull_text text)
{
    return XXH3_64bits(text.bytes, text.length);
}

static bool take_copy(string_list *list)
{
    string_list copy = {.count = list->count};
    const size_t size = string_list_size(list);
    if (!RESERVE(copy.bytes, copy.byte_capacity, size + 1) ||
        !RESERVE(copy.offsets, copy.offset_capacity, list->count + 1)) {
        string_list_free(&copy);
        return false;
    }
    memcpy(copy.bytes, list->bytes, size);
    memcpy(copy.offsets, list->offsets, (list->count + 1) * sizeof *copy.offsets);
    *list = copy;
    return true;
}

/* Makes room for `count` more strings, of `length` bytes in all. */
static inline bool make_room(string_list *list, size_t count, size_t length, fcull_error *error)
{
    const size_t size = string_list_size(list);
    if (length >= UINT32_MAX - size)
        return fail(error, "the names come to more than the limit of 4 GiB");
    if ((list->borrowed && !take_copy(list)) ||
        !RESERVE(list->bytes, list->byte_capacity, size + length + 1) ||
        !RESERVE(list->offsets, list->offset_capacity, list->count + count + 1))
        return fail_memory(error);
    return true;
}

bool string_list_add(string_list *list, fcull_text text, fcull_error *error)
{
    const size_t size = string_list_size(list);
    if (!make_room(list, 1, text.length, error))
        return false;
    if (text.length)
        memcpy(list->bytes + size, text.bytes, text.length);
    list->offsets[list->count] = (uint32_t)size;
    list->offsets[++list->count] = (uint32_t)(size + text.length);
    return true;
}

bool string_list_append(string_list *list, const string_list *other, fcull_error *error)
{
    const size_t size = string_list_size(list), count = other->count;
    if (!make_room(list, count, string_list_size(other), error))
        return false;
    memcpy(list->bytes + size, other->bytes, string_list_size(other));
    for (size_t i = 0; i <= count; i++)
        list->offsets[list->count + i] = (uint32_t)size + other->offsets[i];
    list->count += count;
    return true;
}

void string_list_free(string_list *list)
{
    if (!list->borrowed) {
        release(list->bytes);
        release(list->offsets);
    }
    *list = (string_list){0};
}

/* Open addressing, at most half full. */
struct string_slot {
    uint32_t hash;
    uint32_t number_plus_one;
};

static struct string_slot *find_slot(const string_set *set, fcull_text text, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct string_slot *slot = &set->slots[at & (set->slot_count - 1)];
        if (!slot->number_plus_one ||
            (slot->hash == hash &&
             text_equal(text, string_at(&set->list, slot->number_plus_one - 1))))
            return slot;
    }
}

uint32_t string_set_find(const string_set *set, fcull_text text)
{
    if (!set->slot_count)
        return STRING_ABSENT;
    return find_slot(set, text, (uint32_t)text_hash(text))->number_plus_one - 1;
}

enum { FIND_BLOCK = 64 };

/* The number of the first string that has a hash, which is nearly always the one sought. */
static uint32_t number_by_hash(const string_set *set, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        const struct string_slot *slot = &set->slots[at & (set->slot_count - 1)];
        if (!slot->number_plus_one || slot->hash == hash)
            return slot->number_plus_one - 1;
    }
}

/* A look-up reads a slot, then an offset, then bytes. Each loop prefetches for the next. */
static void find_block(const string_set *set, const string_list *list, size_t first, size_t count,
                       uint32_t *numbers)
{
    uint32_t hashes[FIND_BLOCK];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = (uint32_t)text_hash(string_at(list, first + i));
        __builtin_prefetch(&set->slots[hashes[i] & (set->slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        numbers[i] = number_by_hash(set, hashes[i]);
        if (numbers[i] != STRING_ABSENT)
            __builtin_prefetch(&set->list.offsets[numbers[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] != STRING_ABSENT)
            __builtin_prefetch(string_at(&set->list, numbers[i]).bytes);
    }
    for (size_t i = 0; i < count; i++) {
        const fcull_text text = string_at(list, first + i);
        if (numbers[i] != STRING_ABSENT && !text_equal(text, string_at(&set->list, numbers[i])))
            numbers[i] = find_slot(set, text, hashes[i])->number_plus_one - 1;
    }
}

void string_set_find_all(const string_set *set, const string_list *list, size_t begin, size_t end,
                         uint32_t *numbers)
{
    assert(set->slot_count);
    for (size_t first = begin; first < end; first += FIND_BLOCK)
        find_block(set, list, first, min_size(end - first, FIND_BLOCK), numbers + first);
}

void string_set_prefetch(const string_set *set, fcull_text text)
{
    __builtin_prefetch(&set->slots[(uint32_t)text_hash(text) & (set->slot_count - 1)]);
}

bool string_set_reserve(string_set *set, size_t count, fcull_error *error)
{
    if (2 * count <= set->slot_count)
        return true;
    size_t slot_count = 16;
    while (slot_count < 2 * count)
        slot_count *= 2;
    struct string_slot *slots = allocate_zeroed(slot_count, sizeof *slots);
    if (!slots)
        return fail_memory(error);
    for (size_t i = 0; i < set->slot_count; i++) {
        if (!set->slots[i].number_plus_one)
            continue;
        size_t at = set->slots[i].hash;
        while (slots[at & (slot_count - 1)].number_plus_one)
            at++;
        slots[at & (slot_count - 1)] = set->slots[i];
    }
    release(set->slots);
    set->slots = slots;
    set->slot_count = slot_count;
    return true;
}

bool string_set_intern(string_set *set, fcull_text text, uint32_t *number, fcull_error *error)
{
    if (!string_set_reserve(set, set->list.count + 1, error))
        return false;
    const uint32_t hash = (uint32_t)text_hash(text);
    struct string_slot *slot = find_slot(set, text, hash);
    if (!slot->number_plus_one) {
        if (!string_list_add(&set->list, text, error))
            return false;
        *slot = (struct string_slot){hash, (uint32_t)set->list.count};
    }
    *number = slot->number_plus_one - 1;
    return true;
}

bool string_set_borrow(string_set *set, const string_list *list, bool *repeats, fcull_error *error)
{
    enum { AHEAD = 16 }; /* each slot is filled this many turns after it was prefetched */
    *set = (string_set){.list = {.bytes = list->bytes,
                                 .offsets = list->offsets,
                                 .count = list->count,
                                 .borrowed = true}};
    *repeats = false;
    if (!string_set_reserve(set, list->count + 1, error))
        return false;
    for (size_t i = 0; i < list->count && !*repeats; i++) {
        if (i + AHEAD < list->count)
            string_set_prefetch(set, string_at(list, i + AHEAD));
        const uint32_t hash = (uint32_t)text_hash(string_at(list, i));
        struct string_slot *slot = find_slot(set, string_at(list, i), hash);
        if (slot->number_plus_one)
            *repeats = true;
        *slot = (struct string_slot){hash, (uint32_t)i + 1};
    }
    return true;
}

void string_set_free(string_set *set)
{
    string_list_free(&set->list);
    release(set->slots);
    *set = (string_set){0};
}
