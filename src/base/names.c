#include "base/names.h"

#include <stdio.h>

#include "base/memory.h"

/* How many names ahead the hash table is prefetched, which hides its cache misses. */
enum { LOOK_AHEAD = 8 };

/* Adds the first free NAME~N. `holder` is the number of NAME itself in the set. */
static bool add_with_suffix(name_set *names, fcull_text name, uint32_t holder, fcull_error *error)
{
    if (!RESERVE(names->suffixes_taken, names->suffix_capacity, (size_t)holder + 1))
        return fail_memory(error);
    while (names->suffix_count <= holder)
        names->suffixes_taken[names->suffix_count++] = 0;
    const size_t count_before = names->set.list.count;
    while (names->set.list.count == count_before) {
        char suffixed[NAME_SIZE];
        snprintf(suffixed, sizeof suffixed, "%.*s~%u", TEXT_ARGS(name),
                 2 + names->suffixes_taken[holder]);
        uint32_t number;
        if (!string_set_intern(&names->set, text_of(suffixed), &number, error))
            return false;
        names->suffixes_taken[holder]++;
    }
    if (!names->repeats)
        names->first_repeated = holder;
    names->repeats++;
    return true;
}

bool name_set_add(name_set *names, fcull_text name, size_t number, fcull_error *error)
{
    char digits[NUMBER_TEXT_SIZE];
    if (!name.length)
        name = decimal_text(digits, number);
    const size_t count_before = names->set.list.count;
    uint32_t holder;
    if (!string_set_intern(&names->set, name, &holder, error))
        return false;
    if (holder == count_before)
        return true;
    return add_with_suffix(names, name, holder, error);
}

void name_set_free(name_set *names)
{
    string_set_free(&names->set);
    release(names->suffixes_taken);
    *names = (name_set){0};
}

/* Numbers alone never repeat, so they need no set. */
static bool number_all(size_t count, string_list *names, fcull_error *error)
{
    for (size_t i = 0; i < count; i++) {
        char digits[NUMBER_TEXT_SIZE];
        if (!string_list_add(names, decimal_text(digits, i), error)) {
            string_list_free(names);
            return false;
        }
    }
    return true;
}

/* Whether every thing has a name of its own. That is usual, and quicker to find than by copying the
 * names into a set. False without memory. */
static bool serve_as_written(const string_list *written)
{
    for (size_t i = 0; i < written->count; i++) {
        if (!string_at(written, i).length)
            return false;
    }
    string_set set;
    bool repeats;
    const bool ok = string_set_borrow(&set, written, &repeats, NULL);
    string_set_free(&set);
    return ok && !repeats;
}

bool names_make_unique(const string_list *written, size_t count, const char *what,
                       warning_sink warnings, string_list *names, fcull_error *error)
{
    if (!written->count)
        return number_all(count, names, error);
    if (serve_as_written(written))
        return true;
    name_set given = {0};
    bool any_numbered = false;
    bool ok = string_set_reserve(&given.set, count, error);
    for (size_t i = 0; ok && i < count; i++) {
        if (i + LOOK_AHEAD < count)
            string_set_prefetch(&given.set, string_at(written, i + LOOK_AHEAD));
        const fcull_text name = string_at(written, i);
        any_numbered |= name.length == 0;
        ok = name_set_add(&given, name, i, error);
    }
    if (ok && given.repeats) {
        const fcull_text name = string_at(&given.set.list, given.first_repeated);
        warn_to(warnings, "%s \"%.*s\" is repeated; repeats (%zu in all) get ~2, ~3 and so on",
                what, TEXT_BRIEF(name), given.repeats);
    }
    if (ok && (any_numbered || given.repeats)) {
        *names = given.set.list;
        given.set.list = (string_list){0};
    }
    name_set_free(&given);
    return ok;
}
