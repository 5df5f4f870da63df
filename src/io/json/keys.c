#include "io/json/keys.h"

#include <assert.h>

#include "base/memory.h"

/* Other names for a key. One counts only where the key itself would. */
static const struct {
    const char *spelling, *key;
} SPELLINGS[] = {
    {"centre", "center"},
    {"extents", "half_extents"},
    {"position", "translation"},
    {"location", "translation"},
    {"quaternion", "rotation"},
    {"view_matrix", "view"},
    {"world_matrix", "world"},
    {"view_projection_matrix", "view_projection"},
    /* Unity */
    {"worldToCameraMatrix", "view"},
    {"cameraToWorldMatrix", "world"},
    {"localToWorldMatrix", "world"},
    {"m_Center", "center"},
    {"m_Extent", "half_extents"},
    {"m_Extents", "half_extents"},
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
    {"matrixWorld", "world"},
    {"matrixWorldInverse", "view"},
};

/* three.js puts these on its values. They are ignored without a warning. */
static const char *const TYPE_MARKS[] = {"isBox3",    "isSphere",  "isPlane",
                                         "isVector3", "isMatrix4", "isQuaternion"};

/* One letter from a key, but words in their own right. */
static const char *const NOT_SLIPS[] = {"height", "game", "players", "sounds", "rounds", "word"};

static bool is_separator(char c)
{
    return c == '_' || c == '-' || c == ' ';
}

/* Not tolower, which follows the locale. */
static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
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

/* Most slips in a three-letter name make another word, unless they swap or double a letter. */
static bool is_slip(const char *typed, const char *name)
{
    char known[JSON_KEY_SIZE];
    const size_t length = strlen(fold(known, name));
    return (length > 3 ||
            (length == 3 && !typed[strspn(typed, known)] && !known[strspn(known, typed)])) &&
           edit_distance(typed, known) == 1;
}

const char *key_near_miss(const char *key, const char *const *names, size_t count)
{
    char typed[JSON_KEY_SIZE];
    if (find_name(fold(typed, key), NOT_SLIPS, COUNT_OF(NOT_SLIPS)) >= 0)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (names[i] && is_slip(typed, names[i]))
            return names[i];
    }
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        if (find_name(SPELLINGS[i].key, names, count) >= 0 && is_slip(typed, SPELLINGS[i].spelling))
            return SPELLINGS[i].key;
    }
    return NULL;
}

bool key_misspelt(json_reader *reader, const char *key, const char *meant)
{
    return fail(reader->error, "unknown key \"%.60s\"; did you mean \"%s\"?", key, meant);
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
    if (!first || find_name(key, TYPE_MARKS, COUNT_OF(TYPE_MARKS)) >= 0)
        return true;
    const char *meant = key_near_miss(key, names, count);
    if (meant)
        return key_misspelt(reader, key, meant);
    if (!is_first_sight(reader, "", key, &first))
        return false;
    if (first && reader->unknown_keys.list.count <= (size_t)2 * MOST_WARNINGS)
        load_warn(reader->options, "%s: unknown key \"%.60s\" is ignored (put it under \"extras\")",
                  reader->element.name, key);
    return true;
}

static bool is_repeated(const cJSON *member)
{
    const cJSON *later = member->next;
    for (int ahead = 0; later && ahead < REPEAT_HORIZON; ahead++, later = later->next) {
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
