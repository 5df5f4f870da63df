/* A key is refused if a rule of key_rules.c names it and its value would do anything. Whatever its
 * name, it is also refused if it holds a transform, or objects or cameras. */
#include "io/json/unknown_keys.h"

#include "base/memory.h"
#include "io/json/key_rules.h"

/* three.js puts these on its values. They are ignored without a warning. */
static const char *const TYPE_MARKS[] = {"isBox3",    "isSphere",  "isPlane",
                                         "isVector3", "isMatrix4", "isQuaternion"};

enum { MATRIX_SIZE = 16 };

/* The numbers in a value, at any depth. */
typedef struct {
    double first[MATRIX_SIZE];
    size_t count, zeros, ones;
} number_census;

/* Whether a value is a vector as an engine prints it: "(1, 2, 3)" or "X=1 Y=2 Z=3". */
static bool is_printed_vector(const cJSON *value)
{
    const char *string = cJSON_GetStringValue(value);
    if (!string || !strpbrk(string, "123456789"))
        return false;
    return !string[strspn(string, "0123456789+-.eE ,;=:()[]<>xyzwXYZWPR")];
}

static void count_numbers(const cJSON *value, number_census *census)
{
    if (cJSON_IsNumber(value) || is_printed_vector(value)) {
        const double number = cJSON_GetNumberValue(value);
        if (census->count < MATRIX_SIZE)
            census->first[census->count] = number;
        census->count++;
        census->zeros += number == 0;
        census->ones += number == 1;
    }
    for (const cJSON *part = value->child; part; part = part->next)
        count_numbers(part, census);
}

/* Zero angles, the quaternion (0, 0, 0, 1), or a 3x3 or 4x4 unit matrix. */
static bool is_identity(const number_census *numbers)
{
    if (numbers->zeros == numbers->count)
        return true;
    if (numbers->count == 4)
        return numbers->zeros == 3 && numbers->first[3] == 1;
    const size_t side = numbers->count == 9 ? 3 : 4;
    if (numbers->count != side * side || numbers->zeros != numbers->count - side)
        return false;
    for (size_t i = 0; i < side; i++) {
        if (numbers->first[i * side + i] != 1)
            return false;
    }
    return true;
}

/* Whether it has the last row or column of an affine 4x4 matrix, and is not the identity. */
static bool is_transform(const number_census *numbers)
{
    const double *m = numbers->first;
    if (numbers->count != MATRIX_SIZE || m[15] != 1 || is_identity(numbers))
        return false;
    return (m[3] == 0 && m[7] == 0 && m[11] == 0) || (m[12] == 0 && m[13] == 0 && m[14] == 0);
}

static bool is_harmless(const cJSON *value, const number_census *numbers, harmless_value harmless)
{
    const char *string = cJSON_GetStringValue(value);
    const double number = cJSON_GetNumberValue(value);
    switch (harmless) {
    case IF_ZERO:
        return numbers->zeros == numbers->count;
    case IF_ONE:
        return numbers->ones == numbers->count;
    case IF_IDENTITY:
        return is_identity(numbers);
    case IF_TRUE:
        return !cJSON_IsFalse(value) && number != 0;
    case IF_FALSE:
        return !cJSON_IsTrue(value) && number != 1;
    case IF_Y:
        if (string)
            return key_is(string + (*string == '+'), "y") && *string != '-';
        return numbers->count == 3 && numbers->zeros == 2 && numbers->first[1] > 0;
    case IF_NULL:
        return cJSON_IsNull(value);
    case IF_EMPTY:
        break;
    }
    if (string)
        return !*string;
    return cJSON_IsNumber(value) ? number == -1 : !value->child; /* -1 is "no index" */
}

static bool has_parts(const cJSON *object, const char *name)
{
    const cJSON *member = json_member(object, name);
    return member && member->child;
}

static bool has_bounds(const cJSON *value)
{
    if (has_parts(value, "center"))
        return json_member(value, "radius") || has_parts(value, "half_extents");
    return (has_parts(value, "min") && has_parts(value, "max")) || has_parts(value, "bounds");
}

static bool has_lens(const cJSON *value)
{
    return has_parts(value, "perspective") || has_parts(value, "orthographic");
}

static bool has_camera_form(const cJSON *value)
{
    return has_lens(value) || has_parts(value, "planes") || has_parts(value, "projection") ||
           has_parts(value, "view_projection");
}

static bool is_element(const cJSON *value)
{
    return has_bounds(value) || has_camera_form(value);
}

/* Whether the test passes for something in a list, or with a name, anywhere inside the value. A
 * lone box with no name is more often a note, such as the extent of the whole scene. */
static bool holds_item(const cJSON *value, bool (*test)(const cJSON *item))
{
    for (const cJSON *part = value->child; part; part = part->next) {
        if (!part->child || (part->string && key_is(part->string, "extras")))
            continue;
        const bool is_item = !part->string || json_member(part, "id") || json_member(part, "name");
        if ((is_item && test(part)) || holds_item(part, test))
            return true;
    }
    return false;
}

/* NeRF and nerfstudio, Gaussian splatting, Open3D, COLMAP, and the names that scripts use. */
static bool is_vision_camera(const cJSON *value)
{
    static const char *const keys[] = {
        "transform_matrix", "camera_angle_x", "fl_x", "fy",   "extrinsic", "extrinsics",
        "intrinsic",        "intrinsics",     "qvec", "tvec", "c2w",       "w2c",
        "cam_from_world"};
    if (is_element(value))
        return false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_member(value, keys[i]))
            return true;
    }
    return false;
}

static bool holds_vision_camera(const cJSON *value)
{
    if (is_vision_camera(value))
        return true;
    for (const cJSON *part = value->child; part; part = part->next) {
        if (holds_vision_camera(part))
            return true;
    }
    return false;
}

static bool refuse_vision_poses(json_reader *reader)
{
    return fail(reader->error,
                "this looks like camera poses from a vision tool (NeRF, Gaussian splatting, Open3D "
                "or COLMAP), which state no axes and no near or far plane. Write each under "
                "\"cameras\" with a \"world\" or \"view\" matrix, a \"perspective\" lens and, for "
                "OpenCV's axes, \"forward\": \"+z\" and \"up\": \"-y\"");
}

void explain_vision_poses(json_reader *reader)
{
    if (is_element(reader->tree) || !holds_vision_camera(reader->tree))
        return;
    reader->culprit = reader->tree;
    refuse_vision_poses(reader);
}

static unsigned places_of(const json_reader *reader, const cJSON *holder)
{
    if (!holder)
        return IN_SCENE;
    const bool is_top = holder == reader->tree;
    const char *name = holder->string ? holder->string : "";
    if (!reader->is_camera)
        return is_top || key_is(name, "bounds") ? IN_OBJECT : 0;
    const bool has_target =
        has_parts(holder, "target") || has_parts(holder, "targets") || has_parts(holder, "path");
    if (is_top)
        return IN_CAMERA | (has_target ? BESIDE_TARGET : 0U) |
               (has_lens(holder) ? BESIDE_LENS : 0U);
    if (key_is(name, "perspective") || key_is(name, "orthographic"))
        return IN_PART | BESIDE_LENS;
    if (has_target)
        return IN_PART | IN_WAYPOINT | BESIDE_TARGET | BESIDE_LENS;
    return key_is(name, "region") ? IN_PART | BESIDE_TARGET : 0;
}

/* Why the key cannot be ignored, or NULL. */
static const char *advice_for(uint32_t rules, unsigned places, const cJSON *value)
{
    if (!places || rules == OTHER_SUBJECT || cJSON_IsNull(value) || (!rules && !value->child))
        return NULL;
    number_census numbers = {0};
    count_numbers(value, &numbers);
    for (size_t i = 0; i < KEY_RULE_COUNT; i++) {
        const bool applies = (rules >> i & 1) && (KEY_RULES[i].places & places);
        if (applies && !is_harmless(value, &numbers, KEY_RULES[i].harmless))
            return KEY_RULES[i].advice;
    }
    if (is_transform(&numbers) && (places & (IN_OBJECT | BESIDE_TARGET)))
        return places & IN_OBJECT ? PLACES_OBJECT : PLACES_CAMERA;
    if (holds_item(value, is_element))
        return "holds what look like objects or cameras, which would be lost. List them under "
               "\"objects\" or \"cameras\", in world space, or move it under \"extras\"";
    return NULL;
}

/* Warns the first time that the file has the key, up to a number that a person would read. */
static bool warn_once(json_reader *reader, const char *key)
{
    enum { MAX_WARNINGS = 100 };
    const size_t warned = reader->warned_keys.list.count;
    if (warned == MAX_WARNINGS || key_find(key, TYPE_MARKS, COUNT_OF(TYPE_MARKS)) >= 0)
        return true;
    uint32_t number = 0;
    if (!string_set_intern(&reader->warned_keys, text_of(key), &number, reader->error))
        return false;
    if (number == warned)
        load_warn(reader->options, "%s: unknown key \"%.60s\" is ignored (put it under \"extras\")",
                  reader->element.name, key);
    return true;
}

/* Finds the key's rules, and the first time also checks its spelling. That is too slow
 * to repeat for a million objects, so the outcome is kept for each key and set of known names. */
static bool look_up_key(json_reader *reader, const char *key, const char *const *names,
                        size_t count, uint32_t *rules)
{
    /* The addresses of the first and last known names tell the sets apart. */
    const char *const *first = names, *const *last = names + count - 1;
    while (!*first)
        first++;
    while (!*last)
        last--;
    const char *const set[] = {*first, *last};
    char entry[sizeof set + JSON_KEY_SIZE];
    const size_t length = strnlen(key, JSON_KEY_SIZE);
    memcpy(entry, set, sizeof set);
    memcpy(entry + sizeof set, key, length);

    const size_t judged = reader->judged_keys.list.count;
    uint32_t number = 0;
    if (!RESERVE(reader->key_rules, reader->key_rule_capacity, judged + 1))
        return fail_memory(reader->error);
    if (!string_set_intern(&reader->judged_keys, (fcull_text){entry, sizeof set + length}, &number,
                           reader->error))
        return false;
    if (number < judged) {
        *rules = reader->key_rules[number];
        return true;
    }
    *rules = reader->key_rules[number] = key_rules_for(key);
    const char *meant = key_near_miss(key, names, count);
    return meant ? key_misspelt(reader, key, meant) : true;
}

bool judge_unknown_key(json_reader *reader, const cJSON *holder, const char *key,
                       const cJSON *value, const char *const *names, size_t count)
{
    if (key_is(key, "extras"))
        return true;
    const size_t judged = reader->judged_keys.list.count;
    uint32_t rules = 0;
    if (!look_up_key(reader, key, names, count, &rules))
        return false;
    if (!holder && rules != OTHER_SUBJECT && holds_vision_camera(value))
        return refuse_vision_poses(reader);
    if (key_is(key, "overrides") && json_member(value->child, "match"))
        return fail(reader->error, "overrides belong at the top of a scene, beside the lists "
                                   "\"cameras\" and \"objects\", or in a file of their own");
    const unsigned places = places_of(reader, holder);
    const char *advice = advice_for(rules, places, value);
    if (advice)
        return fail(reader->error, "\"%.60s\" %s", key, advice);
    /* Rows from a table have null in the columns that they do not use. */
    if (cJSON_IsNull(value) && rules && rules != OTHER_SUBJECT)
        return true;
    const bool seen_before = reader->judged_keys.list.count == judged;
    return seen_before || warn_once(reader, key);
}

void unknown_keys_free(json_reader *reader)
{
    string_set_free(&reader->judged_keys);
    string_set_free(&reader->warned_keys);
    release(reader->key_rules);
}
