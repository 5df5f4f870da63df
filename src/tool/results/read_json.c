/* Records of {"camera", "count", "visible"}: one after another, in a list, or in a list under
 * "results". Ids go from the text straight into the set of names, with no tree between. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/random.h"
#include "text/json_values.h"
#include "tool/results/readers.h"

enum { CAMERA, VISIBLE, COUNT, RESULTS, KEY_COUNT };
static const char *const KEYS[KEY_COUNT] = {"camera", "visible", "count", "results"};

/* A number for each name, which is 0 until it is set. */
typedef struct {
    uint64_t *of;
    size_t count, capacity;
} name_marks;

typedef struct {
    json_cursor cursor;
    pair_list *pairs;
    uint64_t record_count;   /* records are numbered from 1 */
    name_marks last_record;  /* for each id, the latest record that listed it */
    name_marks fingerprints; /* for each camera, that of its earlier record */
} result_reader;

typedef struct {
    const char *at;
    const char *value_at[KEY_COUNT]; /* NULL for a key that it lacks */
    uint32_t camera;
    double count; /* as stated; NaN if it is not */
    size_t first_pair, listed, distinct;
    uint64_t fingerprint; /* a hash of the set of ids, whatever their order */
} record;

/* Returns the place of the name's mark, or NULL without memory. */
static uint64_t *mark_of(name_marks *marks, uint32_t name)
{
    if (!RESERVE(marks->of, marks->capacity, (size_t)name + 1))
        return NULL;
    while (marks->count <= name)
        marks->of[marks->count++] = 0;
    return &marks->of[name];
}

/* Reads the record's camera, or else one of its ids. */
static bool read_name(result_reader *reader, record *entry, bool is_camera)
{
    json_cursor *cursor = &reader->cursor;
    pair_list *pairs = reader->pairs;
    const char *at = cursor->at, *what = is_camera ? "the camera" : "an id";
    json_id name;
    if (!json_read_id(cursor, what, &name))
        return false;
    bool ok = check_name(name.text, what, cursor->error);
    if (ok && is_camera)
        ok = string_set_intern(&pairs->names->cameras, name.text, &entry->camera, cursor->error);
    else if (ok) /* The camera may come later in the record, so finish_record fills it in. */
        ok = pairs_add(pairs, 0, name.text, cursor->error);
    json_id_free(&name);
    return ok || json_locate(cursor, at);
}

static bool count_distinct_ids(result_reader *reader, record *entry)
{
    pair_list *pairs = reader->pairs;
    if (!pairs_number_ids(pairs, reader->cursor.error))
        return false;
    const uint64_t this_record = ++reader->record_count;
    for (size_t i = pairs->count - entry->listed; i < pairs->count; i++) {
        uint64_t *last_record = mark_of(&reader->last_record, pairs->ids[i]);
        if (!last_record)
            return fail_memory(reader->cursor.error);
        if (*last_record != this_record) {
            *last_record = this_record;
            entry->distinct++;
            entry->fingerprint += random_bits(&(random_source){pairs->ids[i]});
        }
    }
    return true;
}

static bool read_visible(result_reader *reader, record *entry)
{
    json_cursor *cursor = &reader->cursor;
    if (json_peek(cursor) != '[')
        return json_fail(cursor, cursor->at, "visible must be a list of ids");
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (!read_name(reader, entry, false))
            return false;
    }
    entry->listed = loop.count;
    return !loop.failed && count_distinct_ids(reader, entry);
}

static bool read_count(json_cursor *cursor, record *entry)
{
    const char *at = cursor->at;
    cJSON *value = json_check_and_parse(cursor);
    if (!value)
        return false;
    entry->count = cJSON_GetNumberValue(value);
    const char *digits = cJSON_GetStringValue(value); /* as protobuf writes 64-bit numbers */
    if (digits && *digits && !digits[strspn(digits, "0123456789")])
        entry->count = strtod(digits, NULL);
    const bool ok = !isnan(entry->count) || cJSON_IsNull(value);
    cJSON_Delete(value);
    return ok || json_fail(cursor, at, "count must be a number");
}

static bool finish_record(result_reader *reader, const record *entry)
{
    const json_cursor *cursor = &reader->cursor;
    pair_list *pairs = reader->pairs;
    if (!entry->value_at[CAMERA] || !entry->value_at[VISIBLE])
        return json_fail(cursor, entry->at,
                         "no \"%s\"; a result has records such as {\"camera\": \"main\", "
                         "\"visible\": [\"a\", \"b\"]}",
                         KEYS[entry->value_at[CAMERA] ? VISIBLE : CAMERA]);
    const fcull_text name = string_at(&pairs->names->cameras.list, entry->camera);
    if (!isnan(entry->count) && entry->count != (double)entry->listed &&
        entry->count != (double)entry->distinct)
        return json_fail(cursor, entry->at,
                         "camera \"%.*s\": count is %.17g, but visible lists %zu", TEXT_BRIEF(name),
                         entry->count, entry->listed);
    uint64_t *earlier = mark_of(&reader->fingerprints, entry->camera);
    if (!earlier)
        return fail_memory(cursor->error);
    const uint64_t fingerprint = entry->fingerprint | 1; /* never 0, which means no record */
    /* Joining the lists of two frames would hide what one of them dropped. */
    if (*earlier && *earlier != fingerprint)
        return json_fail(cursor, entry->at, "camera \"%.*s\" has a second record that differs",
                         TEXT_BRIEF(name));
    *earlier = fingerprint;
    for (size_t i = entry->first_pair; i < pairs->count; i++)
        pairs->cameras[i] = entry->camera;
    return pairs_add(pairs, entry->camera, text_of(""), cursor->error);
}

static bool read_records(result_reader *reader);

/* Matches in any letter case and without separators, as scenes do. Returns KEY_COUNT for a key that
 * is to be ignored. */
static size_t find_key(const char *key, bool top_level)
{
    char letters[JSON_KEY_SIZE];
    size_t length = 0;
    for (; *key; key++) {
        if (!strchr("_- ", *key))
            letters[length++] = *key;
    }
    letters[length] = '\0';
    for (size_t i = 0; i < KEY_COUNT; i++) {
        if (strcasecmp(letters, KEYS[i]) == 0 && (top_level || i != RESULTS))
            return i;
    }
    return KEY_COUNT;
}

static bool read_member(result_reader *reader, size_t key, record *entry)
{
    json_cursor *cursor = &reader->cursor;
    if (key == KEY_COUNT)
        return json_skip(cursor);
    if (entry->value_at[key]) {
        json_cursor first = *cursor, second = *cursor;
        first.at = entry->value_at[key];
        return json_skip(cursor) && json_check_repeat_at(first, second, KEYS[key]);
    }
    entry->value_at[key] = cursor->at;
    if (entry->value_at[RESULTS] && entry->value_at[VISIBLE])
        return json_fail(cursor, cursor->at, "visible belongs in a record inside results");
    switch (key) {
    case CAMERA:
        return read_name(reader, entry, true);
    case VISIBLE:
        return read_visible(reader, entry);
    case COUNT:
        return read_count(cursor, entry);
    default:
        return read_records(reader);
    }
}

/* Reads a record, or at the top level also an object that holds "results". */
static bool read_object(result_reader *reader, bool top_level)
{
    json_cursor *cursor = &reader->cursor;
    if (json_peek(cursor) != '{') {
        if (top_level || cursor->at == cursor->end)
            return json_syntax_error(cursor, cursor->at);
        return json_fail(cursor, cursor->at, "expected a record with camera and visible");
    }
    record entry = {.at = cursor->at, .count = (double)NAN, .first_pair = reader->pairs->count};
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (!read_member(reader, find_key(loop.key, top_level), &entry))
            return false;
    }
    if (loop.failed)
        return false;
    return entry.value_at[RESULTS] || finish_record(reader, &entry);
}

static bool read_records(result_reader *reader)
{
    json_cursor *cursor = &reader->cursor;
    if (json_peek(cursor) != '[')
        return json_fail(cursor, cursor->at, "results must be a list of records");
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (!read_object(reader, false))
            return false;
    }
    return !loop.failed;
}

bool pairs_from_json(pair_list *pairs, const char *source, fcull_text text, fcull_error *error)
{
    result_reader reader = {.cursor = json_open(source, text, error), .pairs = pairs};
    json_cursor *cursor = &reader.cursor;
    bool ok = true;
    while (ok && json_peek(cursor) >= 0) {
        const size_t mark = mark_length(cursor->at, cursor->end);
        if (mark)
            cursor->at += mark;
        else if (*cursor->at == '[')
            ok = read_records(&reader);
        else
            ok = read_object(&reader, true);
    }
    release(reader.last_record.of);
    release(reader.fingerprints.of);
    return ok;
}
