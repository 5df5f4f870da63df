/* Records of {"camera", "count", "visible"}: one after another, in a list, or in a list under
 * "results". Ids go from the text straight into the set of names, with no tree between. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "io/json/keys.h"
#include "tool/results/pairs.h"

enum { CAMERA, VISIBLE, COUNT, RESULTS, KEY_COUNT };
static const char *const KEYS[KEY_COUNT] = {"camera", "visible", "count", "results"};

/* A number for each name, which is 0 until it is set. */
typedef struct {
    uint64_t *of;
    size_t count, capacity;
} name_marks;

typedef struct {
    json_cursor cursor;
    sightings *seen;
    uint64_t record_count;
    name_marks last_record;  /* that listed each id */
    name_marks fingerprints; /* of each camera's list */
} result_reader;

typedef struct {
    const char *at;
    bool has[KEY_COUNT];
    uint32_t camera;
    double count;
    size_t first_sighting, listed, distinct;
    uint64_t fingerprint; /* the same for the same set of ids */
} record;

/* NULL without memory. */
static uint64_t *mark_of(name_marks *marks, uint32_t name)
{
    if (!RESERVE(marks->of, marks->capacity, (size_t)name + 1))
        return NULL;
    while (marks->count <= name)
        marks->of[marks->count++] = 0;
    return &marks->of[name];
}

/* An escaped string, or an integer such as 7.0, which a scene too reads as "7". */
static bool read_spelled_name(json_cursor *cursor, string_set *names, const char *what,
                              uint32_t *number)
{
    const char *at = cursor->at;
    cJSON *value = json_parse(cursor);
    if (!value)
        return false;
    char digits[NUMBER_TEXT_SIZE];
    const char *name = cJSON_GetStringValue(value);
    const double integer = cJSON_GetNumberValue(value);
    if (fabs(integer) < 0x1p53 && integer == floor(integer)) {
        snprintf(digits, sizeof digits, "%lld", (long long)integer);
        name = digits;
    }
    const bool ok = name ? sightings_name(names, text_of(name), what, number, cursor->error)
                         : fail(cursor->error, "%s must be a string or an integer", what);
    cJSON_Delete(value);
    return ok || json_locate(cursor, at);
}

static bool has_leading_zero(fcull_text integer)
{
    return integer.length > 1 && integer.bytes[integer.bytes[0] == '-'] == '0';
}

static bool read_name(json_cursor *cursor, string_set *names, const char *what, uint32_t *number)
{
    fcull_text name = json_integer_text(cursor);
    json_cursor start = *cursor;
    if (!json_skip(cursor, NULL))
        return false;
    if (*start.at == '[' || *start.at == '{')
        return json_fail(cursor, start.at, "%s must be a string or an integer", what);
    const bool quoted = *start.at == '"';
    if (quoted)
        name = (fcull_text){start.at + 1, (size_t)(cursor->at - start.at) - 2};
    if (quoted ? !memchr(name.bytes, '\\', name.length) : name.length && !has_leading_zero(name))
        return sightings_name(names, name, what, number, cursor->error) ||
               json_locate(cursor, start.at);
    *cursor = start;
    return read_spelled_name(cursor, names, what, number);
}

static bool read_visible(result_reader *reader, record *entry)
{
    json_cursor *cursor = &reader->cursor;
    if (json_peek(cursor) != '[')
        return json_fail(cursor, cursor->at, "visible must be a list of ids");
    const uint64_t this_record = ++reader->record_count;
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        uint32_t id = 0;
        if (!read_name(cursor, &reader->seen->names->ids, "an id", &id))
            return false;
        uint64_t *last_record = mark_of(&reader->last_record, id);
        if (!last_record || !sightings_add(reader->seen, (sighting){0, id}, cursor->error))
            return fail_memory(cursor->error);
        if (*last_record != this_record) {
            *last_record = this_record;
            entry->distinct++;
            entry->fingerprint += random_bits(&(random_source){id});
        }
    }
    entry->listed = loop.count;
    return !loop.failed;
}

static bool read_count(json_cursor *cursor, record *entry)
{
    json_cursor checked = *cursor;
    const char *at = cursor->at;
    cJSON *value = json_skip(&checked, NULL) ? json_parse(cursor) : NULL;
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
    sightings *seen = reader->seen;
    if (!entry->has[CAMERA] || !entry->has[VISIBLE])
        return json_fail(cursor, entry->at,
                         "no \"%s\"; a result has records such as {\"camera\": \"main\", "
                         "\"visible\": [\"a\", \"b\"]}",
                         KEYS[entry->has[CAMERA] ? VISIBLE : CAMERA]);
    const fcull_text name = string_at(&seen->names->cameras.list, entry->camera);
    if (!isnan(entry->count) && entry->count != (double)entry->listed &&
        entry->count != (double)entry->distinct)
        return json_fail(cursor, entry->at,
                         "camera \"%.*s\": count is %.17g, but visible lists %zu", TEXT_BRIEF(name),
                         entry->count, entry->listed);
    uint64_t *earlier = mark_of(&reader->fingerprints, entry->camera);
    if (!earlier)
        return fail_memory(cursor->error);
    /* Joining the lists of two frames would hide what one of them dropped. */
    if (*earlier && *earlier != (entry->fingerprint | 1))
        return json_fail(cursor, entry->at, "camera \"%.*s\" has a second record that differs",
                         TEXT_BRIEF(name));
    *earlier = entry->fingerprint | 1;
    for (size_t i = entry->first_sighting; i < seen->count; i++)
        seen->items[i].camera = entry->camera;
    return sightings_add(seen, (sighting){entry->camera, STRING_ABSENT}, cursor->error);
}

static bool read_records(result_reader *reader);

static bool read_member(result_reader *reader, int key, record *entry)
{
    json_cursor *cursor = &reader->cursor;
    switch (key) {
    case CAMERA:
        return read_name(cursor, &reader->seen->names->cameras, "the camera", &entry->camera);
    case VISIBLE:
        return read_visible(reader, entry);
    case COUNT:
        return read_count(cursor, entry);
    case RESULTS:
        return read_records(reader);
    default:
        return json_skip(cursor, NULL);
    }
}

/* A record, or at the top level also an object that holds "results". */
static bool read_object(result_reader *reader, bool top_level)
{
    json_cursor *cursor = &reader->cursor;
    if (json_peek(cursor) != '{')
        return top_level || cursor->at == cursor->end
                   ? json_syntax_error(cursor, cursor->at)
                   : json_fail(cursor, cursor->at, "expected a record with camera and visible");
    record entry = {.at = cursor->at, .count = (double)NAN, .first_sighting = reader->seen->count};
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        const int key = key_find(loop.key, KEYS, top_level ? KEY_COUNT : RESULTS);
        if (key >= 0 && entry.has[key])
            return json_fail(cursor, loop.key_at, "%s is given twice", KEYS[key]);
        if (key >= 0)
            entry.has[key] = true;
        if (entry.has[RESULTS] && entry.has[VISIBLE])
            return json_fail(cursor, loop.key_at, "visible belongs in a record inside results");
        if (!read_member(reader, key, &entry))
            return false;
    }
    return !loop.failed && (entry.has[RESULTS] || finish_record(reader, &entry));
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

bool sightings_from_json(sightings *seen, const char *source, fcull_text text, fcull_error *error)
{
    result_reader reader = {.cursor = json_open(source, text, error), .seen = seen};
    json_cursor *cursor = &reader.cursor;
    bool ok = true;
    for (int next; ok && (next = json_peek(cursor)) >= 0;) {
        const size_t mark = mark_length(cursor->at, cursor->end);
        cursor->at += mark;
        if (!mark)
            ok = next == '[' ? read_records(&reader) : read_object(&reader, true);
    }
    release(reader.last_record.of);
    release(reader.fingerprints.of);
    return ok;
}
