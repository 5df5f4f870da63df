#include "formats/json/keys.h"

#include <assert.h>

#include "base/memory.h"

/* Other names for a key. One counts only where the key itself would. */
static const struct {
    const char *spelling, *key;
} SPELLINGS[] = {
    {"centre", "center"},
    {"extents", "half_extents"},
    /* Unity */
    {"m_Center", "center"},
    {"m_Extent", "half_extents"},
    {"m_Normal", "normal"},
    {"m_Distance", "constant"},
    {"distance", "constant"},
    /* Unreal */
    {"origin", "center"},
    {"boxExtent", "half_extents"},
    {"sphereRadius", "radius"},
    {"scale3D", "scale"},
    /* three.js */
    {"projectionMatrix", "projection"},
    {"matrixWorldInverse", "view"},
};

static bool is_separator(char c)
{
    return c == '_' || c == '-' || c == ' ';
}

/* Not tolower, which follows the locale. */
static char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

bool key_is(const char *key, const char *name)
{
    for (;; key++, name++) {
        while (is_separator(*key))
            key++;
        while (is_separator(*name))
            name++;
        if (lower(*key) != lower(*name))
            return false;
        if (!*key)
            return true;
    }
}

static int find_name(const char *key, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (names[i] && key[0] == names[i][0] && strcmp(key, names[i]) == 0)
            return (int)i;
    }
    for (size_t i = 0; i < count; i++) {
        if (names[i] && key_is(key, names[i]))
            return (int)i;
    }
    return -1;
}

int key_find(const char *key, const char *const *names, size_t count)
{
    int found = find_name(key, names, count);
    for (size_t i = 0; found < 0 && i < COUNT_OF(SPELLINGS); i++) {
        if (key_is(key, SPELLINGS[i].spelling))
            found = find_name(SPELLINGS[i].key, names, count);
    }
    return found;
}

static const char *fold(char folded[JSON_KEY_SIZE], const char *key)
{
    size_t length = 0;
    for (; *key && length + 1 < JSON_KEY_SIZE; key++) {
        if (!is_separator(*key))
            folded[length++] = lower(*key);
    }
    folded[length] = '\0';
    return folded;
}

/* One slip, in a name long enough for that to be no accident. */
static const char *near_miss(const char *key, const char *const *names, size_t count)
{
    char typed[JSON_KEY_SIZE], known[JSON_KEY_SIZE];
    fold(typed, key);
    for (size_t i = 0; i < count; i++) {
        if (names[i] && strlen(fold(known, names[i])) >= 4 && edit_distance(typed, known) == 1)
            return names[i];
    }
    return NULL;
}

/* A key is judged once in each kind of place, which is known by the last of its names. */
static bool is_first_sight(json_reader *reader, const char *place, const char *key, bool *first)
{
    char entry[2 * JSON_KEY_SIZE];
    const size_t place_length = strlen(place), key_length = strnlen(key, JSON_KEY_SIZE);
    memcpy(entry, place, place_length + 1);
    memcpy(entry + place_length + 1, key, key_length);
    const size_t before = reader->unknown_keys.list.count;
    uint32_t number = 0;
    const bool ok =
        string_set_intern(&reader->unknown_keys, (fcull_text){entry, place_length + 1 + key_length},
                          &number, reader->error);
    *first = number == before;
    return ok;
}

bool key_unknown(json_reader *reader, const char *key, const char *const *names, size_t count)
{
    enum { MOST_WARNINGS = 100 };
    if (key_is(key, "extras"))
        return true;
    size_t last = count - 1;
    while (!names[last])
        last--;
    bool first;
    if (!is_first_sight(reader, names[last], key, &first))
        return false;
    const char *meant = first ? near_miss(key, names, count) : NULL;
    if (meant)
        return fail(reader->error, "unknown key \"%.60s\"; did you mean \"%s\"?", key, meant);
    if (first && !is_first_sight(reader, "", key, &first))
        return false;
    if (first && reader->unknown_keys.list.count <= (size_t)2 * MOST_WARNINGS)
        load_warn(reader->options, "%s: unknown key \"%.60s\" is ignored (put it under \"extras\")",
                  reader->element.name, key);
    return true;
}

/* Looks a bounded way ahead, so that an object with very many keys takes linear time. */
static bool is_repeated(const cJSON *member)
{
    const cJSON *later = member->next;
    for (int ahead = 0; later && ahead < 64; ahead++, later = later->next) {
        if (strcmp(later->string, member->string) == 0)
            return true;
    }
    return false;
}

bool json_members(json_reader *reader, const cJSON *object, const char *what,
                  const char *const *names, size_t count, const cJSON **found)
{
    assert(count <= 64);
    for (size_t i = 0; i < count; i++)
        found[i] = NULL;
    reader->culprit = object;
    if (!cJSON_IsObject(object))
        return fail(reader->error, "%s must be a JSON object, in braces", what);
    uint64_t seen = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        reader->culprit = member;
        const int i = key_find(member->string, names, count);
        if (i < 0 ? is_repeated(member) : seen >> i & 1)
            return fail(reader->error, "\"%.60s\" is given twice",
                        i < 0 ? member->string : names[i]);
        if (i < 0) {
            if (!key_unknown(reader, member->string, names, count))
                return false;
            continue;
        }
        seen |= (uint64_t)1 << i;
        found[i] = member->type == cJSON_NULL ? NULL : member;
    }
    return true;
}

const cJSON *json_member(const cJSON *object, const char *name)
{
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next) {
        if (key_find(member->string, &name, 1) == 0)
            return member;
    }
    return NULL;
}

static bool holds(const cJSON *tree, const cJSON *item)
{
    for (const cJSON *child = tree->child; child; child = child->next) {
        if (holds(child, item))
            return true;
    }
    return tree == item;
}

/* cJSON keeps no positions, so this walks the text beside the tree. */
json_cursor json_place_of(const json_reader *reader, const cJSON *item)
{
    fcull_error ignored;
    json_cursor cursor = reader->element;
    cursor.error = &ignored;
    if (!cJSON_IsObject(reader->tree))
        return reader->element;
    json_loop loop = json_enter(&cursor);
    for (const cJSON *member = reader->tree->child; member && json_next(&cursor, &loop);
         member = member->next) {
        if (holds(member, item)) {
            cursor.error = reader->error;
            return cursor;
        }
        json_skip(&cursor, NULL);
    }
    return reader->element;
}
