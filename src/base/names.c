#include "base/names.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

enum { LOOK_AHEAD = 8 };

typedef struct {
    string_set taken;
    uint32_t *suffixes_tried; /* for each taken name, so that many repeats take linear time */
    size_t repeats;
    uint32_t first_repeated;
} naming;

static bool take_name(naming *state, fcull_text name, size_t count, fcull_error *error)
{
    const size_t before = state->taken.list.count;
    uint32_t holder, number;
    if (!string_set_intern(&state->taken, name, &holder, error))
        return false;
    if (holder == before)
        return true;
    if (!state->repeats++) {
        state->first_repeated = holder;
        state->suffixes_tried = allocate_zeroed(count, sizeof *state->suffixes_tried);
    }
    if (!state->suffixes_tried)
        return fail_memory(error);
    do {
        char suffixed[NAME_SIZE];
        snprintf(suffixed, sizeof suffixed, "%.*s~%u", TEXT_ARGS(name),
                 2 + state->suffixes_tried[holder]++);
        if (!string_set_intern(&state->taken, text_of(suffixed), &number, error))
            return false;
    } while (number != before);
    return true;
}

bool names_make_unique(const string_list *written, size_t count, const char *what,
                       const fcull_load_options *options, string_list *names, fcull_error *error)
{
    naming state = {0};
    bool ok = !written->count || string_set_reserve(&state.taken, count, error), numbered = false;
    for (size_t i = 0; ok && i < count; i++) {
        if (i + LOOK_AHEAD < written->count)
            string_set_prefetch(&state.taken, string_at(written, i + LOOK_AHEAD));
        char digits[NUMBER_TEXT_SIZE], *const end = digits + sizeof digits;
        fcull_text name = written->count ? string_at(written, i) : text_of("");
        if (!name.length) {
            name.bytes = decimal_before(end, i);
            name.length = (size_t)(end - name.bytes);
            numbered = true;
        }
        ok = written->count ? take_name(&state, name, count, error)
                            : string_list_add(&state.taken.list, name, error);
    }
    if (ok && state.repeats) {
        const fcull_text name = string_at(&state.taken.list, state.first_repeated);
        load_warn(options, "%s \"%.*s\" is repeated; repeats (%zu in all) get ~2, ~3 and so on",
                  what, TEXT_BRIEF(name), state.repeats);
    }
    if (ok && (numbered || state.repeats)) {
        *names = state.taken.list;
        state.taken.list = (string_list){0};
    }
    string_set_free(&state.taken);
    release(state.suffixes_tried);
    return ok;
}
