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
    name_marks latest_record; /* for each camera, the first pair of its latest record, plus 1 */
    uint64_t scan_count;      /* of the calls of summarise */
    name_marks latest_scan;   /* for each id, the latest of those that met it */
} result_reader;

typedef struct {
    const char *at;
    const char *value_at[KEY_COUNT]; /* NULL for a key that it lacks */
    uint32_t camera;
    double count; /* as stated; NaN if it is not */
    size_t first_pair, listed;
} record;

/* Of the set of a record's ids, whatever their order and repeats. */
typedef struct {
    size_t count;
    uint64_t hash;
} set_summary;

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

/* Reads the ids that follow in a list for as long as they are plain strings, as most are. */
static bool read_plain_ids(result_reader *reader)
{
    json_cursor *cursor = &reader->cursor;
    const char *const end = cursor->end;
    while (cursor->at < end && *cursor->at == ',') {
        const char *at = cursor->at + 1;
        while (at < end && (*at == ' ' || *at == '\n'))
            at++;
        if (at == end || *at != '"')
            break;
        const fcull_text id = plain_text_at(at + 1, end);
        at = id.bytes + id.length;
        if (!id.length || at == end || *at != '"')
            break;
        if (!pairs_add(reader->pairs, 0, id, cursor->error))
            return false;
        cursor->at = at + 1;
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
        if (!read_name(reader, entry, false) || !read_plain_ids(reader))
            return false;
    }
    entry->listed = reader->pairs->count - entry->first_pair;
    return !loop.failed;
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

/* For a finished record, whose pairs end with one that has no id. */
static bool summarise(result_reader *reader, size_t first_pair, set_summary *summary)
{
    pair_list *pairs = reader->pairs;
    if (!pairs_number_ids(pairs, reader->cursor.error))
        return false;
    const uint64_t this_scan = ++reader->scan_count;
    *summary = (set_summary){0};
    for (const uint32_t *id = &pairs->ids[first_pair]; *id != STRING_ABSENT; id++) {
        uint64_t *latest_scan = mark_of(&reader->latest_scan, *id);
        if (!latest_scan)
            return fail_memory(reader->cursor.error);
        if (*latest_scan != this_scan) {
            *latest_scan = this_scan;
            summary->count++;
            summary->hash += random_bits(&(random_source){*id});
        }
    }
    return true;
}

static fcull_text camera_name(const result_reader *reader, const record *entry)
{
    return string_at(&reader->pairs->names->cameras.list, entry->camera);
}

/* A stated count may be with repeats or without. */
static bool check_count(result_reader *reader, const record *entry)
{
    if (isnan(entry->count) || entry->count == (double)entry->listed)
        return true;
    set_summary distinct;
    if (!summarise(reader, entry->first_pair, &distinct))
        return false;
    if (entry->count == (double)distinct.count)
        return true;
    return json_fail(&reader->cursor, entry->at,
                     "camera \"%.*s\": count is %.17g, but visible lists %zu",
                     TEXT_BRIEF(camera_name(reader, entry)), entry->count, entry->listed);
}

/* A camera's records must agree. Joining the lists of two frames would hide what one dropped. */
static bool check_earlier_record(result_reader *reader, const record *entry)
{
    uint64_t *latest = mark_of(&reader->latest_record, entry->camera);
    if (!latest)
        return fail_memory(reader->cursor.error);
    const size_t earlier = *latest;
    *latest = entry->first_pair + 1;
    if (!earlier)
        return true;
    set_summary before, now;
    if (!summarise(reader, earlier - 1, &before) || !summarise(reader, entry->first_pair, &now))
        return false;
    if (before.count == now.count && before.hash == now.hash)
        return true;
    return json_fail(&reader->cursor, entry->at, "camera \"%.*s\" has a second record that differs",
                     TEXT_BRIEF(camera_name(reader, entry)));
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
    for (size_t i = entry->first_pair; i < pairs->count; i++)
        pairs->cameras[i] = entry->camera;
    if (!pairs_add(pairs, entry->camera, text_of(""), cursor->error))
        return false;
    return check_count(reader, entry) && check_earlier_record(reader, entry);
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
    release(reader.latest_record.of);
    release(reader.latest_scan.of);
    return ok;
}
