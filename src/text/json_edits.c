#include "text/json_edits.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

/* Replaces the bytes from `begin` up to `end`. */
typedef struct json_edit {
    const char *begin, *end;
    const char *replacement;
} json_edit;

static bool add_edit(json_edits *edits, json_edit edit, fcull_error *error)
{
    if (!RESERVE(edits->items, edits->capacity, edits->count + 1))
        return fail_memory(error);
    edits->items[edits->count++] = edit;
    return true;
}

bool json_edits_insert(json_edits *edits, const char *at, const char *text, fcull_error *error)
{
    return add_edit(edits, (json_edit){.begin = at, .end = at, .replacement = text}, error);
}

/* A value goes with the comma before it, or with the one after it while no earlier value stays. */
bool json_edits_remove(json_edits *edits, json_cursor cursor,
                       bool (*is_removed)(const void *context, const json_loop *loop),
                       const void *context)
{
    const int opener = json_peek(&cursor);
    if (opener != '{' && opener != '[')
        return true;
    const char *previous_end = NULL;
    bool any_stays = false;
    json_loop loop = json_enter(&cursor);
    while (json_next(&cursor, &loop)) {
        json_peek(&cursor);
        const char *begin = opener == '{' ? loop.key_at : cursor.at;
        if (!any_stays && previous_end)
            edits->items[edits->count - 1].end = begin;
        if (!json_skip(&cursor))
            return false;
        const json_edit removal = {
            .begin = any_stays ? previous_end : begin, .end = cursor.at, .replacement = ""};
        previous_end = cursor.at;
        if (!is_removed(context, &loop))
            any_stays = true;
        else if (!add_edit(edits, removal, cursor.error))
            return false;
    }
    return !loop.failed;
}

static int compare_places(const void *a, const void *b)
{
    const json_edit *first = a, *second = b;
    return (first->begin > second->begin) - (first->begin < second->begin);
}

void json_edits_settle(json_edits *edits)
{
    if (!edits->count)
        return;
    qsort(edits->items, edits->count, sizeof *edits->items, compare_places);
    size_t kept = 1;
    for (size_t i = 1; i < edits->count; i++) {
        if (edits->items[i].begin >= edits->items[kept - 1].end)
            edits->items[kept++] = edits->items[i];
    }
    edits->count = kept;
}

size_t json_edits_length(const json_edits *edits, fcull_text text)
{
    size_t length = text.length;
    for (size_t i = 0; i < edits->count; i++) {
        const json_edit *edit = &edits->items[i];
        length = length - (size_t)(edit->end - edit->begin) + strlen(edit->replacement);
    }
    return length;
}

void json_edits_write(const json_edits *edits, fcull_text text, FILE *out)
{
    const char *at = text.bytes;
    for (size_t i = 0; i < edits->count; i++) {
        const json_edit *edit = &edits->items[i];
        fwrite(at, 1, (size_t)(edit->begin - at), out);
        fputs(edit->replacement, out);
        at = edit->end;
    }
    fwrite(at, 1, (size_t)(text.bytes + text.length - at), out);
}

void json_edits_free(json_edits *edits)
{
    release(edits->items);
}
