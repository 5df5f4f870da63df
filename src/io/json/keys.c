#include "io/json/keys.h"

#include "base/memory.h"

/* Other names for a key. One counts only where the key itself would. Each starts in lower case. */
static const struct {
    char spelling[24];
    const char *key;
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

/* One letter from a key, but words in their own right. */
static const char *const NOT_SLIPS[] = {"height", "game", "players", "sounds",
                                        "rounds", "word", "shiftx",  "shifty"};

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

/* What key_is compares first. Testing it beforehand rules out most names quickly. */
static char initial_of(const char *key)
{
    while (is_separator(*key))
        key++;
    return lower(*key);
}

static int find_name(const char *key, const char *const *names, size_t count)
{
    const char initial = initial_of(key);
    for (size_t i = 0; i < count; i++) {
        if (!names[i] || lower(names[i][0]) != initial)
            continue;
        if (strcmp(key, names[i]) == 0 || key_is(key, names[i]))
            return (int)i;
    }
    return -1;
}

int key_find(const char *key, const char *const *names, size_t count)
{
    int found = find_name(key, names, count);
    const char initial = initial_of(key);
    for (size_t i = 0; found < 0 && i < COUNT_OF(SPELLINGS); i++) {
        if (SPELLINGS[i].spelling[0] == initial && key_is(key, SPELLINGS[i].spelling))
            found = find_name(SPELLINGS[i].key, names, count);
    }
    return found;
}

const char *key_fold(char folded[JSON_KEY_SIZE], const char *key)
{
    size_t length = 0;
    for (; *key && length + 1 < JSON_KEY_SIZE; key++) {
        if (!is_separator(*key))
            folded[length++] = lower(*key);
    }
    folded[length] = '\0';
    return folded;
}

/* Whether the folded key `typed` is one edit from `name`. Most edits of a short name make another
 * word, so three letters must all still be there, and fewer never count. */
static bool is_slip(const char *typed, const char *name)
{
    char known[JSON_KEY_SIZE];
    const size_t length = strlen(key_fold(known, name));
    if (length < 3 || edit_distance(typed, known) != 1)
        return false;
    const bool same_letters = !typed[strspn(typed, known)] && !known[strspn(known, typed)];
    return length > 3 || same_letters;
}

const char *key_near_miss(const char *key, const char *const *names, size_t count)
{
    char typed[JSON_KEY_SIZE];
    if (find_name(key_fold(typed, key), NOT_SLIPS, COUNT_OF(NOT_SLIPS)) >= 0)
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
        json_skip(&cursor);
    }
    return reader->element;
}
