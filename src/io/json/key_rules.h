/* The keys that fcull does not read, but whose values could change the answer. No list can have
 * every engine's names, but they are built from few words. So most rules go by a key's last word
 * (world_pos, localPosition, m_Offset). */
#ifndef FCULL_IO_JSON_KEY_RULES_H
#define FCULL_IO_JSON_KEY_RULES_H

#include <stddef.h>
#include <stdint.h>

/* Where a key stands. A camera is in several at once. */
enum {
    IN_SCENE = 1,
    IN_OBJECT = 2,
    IN_CAMERA = 4,
    /* These are not set where a matrix says it all, and such keys would only repeat it. */
    BESIDE_TARGET = 8, /* a waypoint, or a camera that is posed by a position or path */
    BESIDE_LENS = 16,  /* a lens, or a camera that has one */
    IN_PART = 32,      /* a lens, region or waypoint */
    IN_WAYPOINT = 64,  /* or in a path's object of lists */
};

/* The value with which a key would change nothing. */
typedef enum {
    IF_ZERO,
    IF_ONE,
    IF_IDENTITY,
    IF_TRUE,
    IF_FALSE,
    IF_EMPTY,
    IF_Y,
    IF_NULL
} harmless_value;

typedef struct {
    /* Each lies between spaces, and matches a key's last word or all of it. After WHOLE_KEYS, they
     * match only all of it. */
    const char *words;
    unsigned places;
    harmless_value harmless;
    const char *advice;
} key_rule;

#define PLACES_OBJECT                                                                              \
    "seems to place the object. If the bounds are local, give the object a \"transform\"; if "     \
    "they are in world space, move it under \"extras\""
#define PLACES_CAMERA                                                                              \
    "seems to place or turn the camera; give its whole pose as position, target and up, or as a "  \
    "\"world\" matrix"

/* Where several apply, the first gives the advice. */
extern const key_rule KEY_RULES[];
extern const size_t KEY_RULE_COUNT;

/* Returns a bit for each rule that names the key. If none does, and the key is about something
 * other than bounds and cameras, such as a texture, it returns OTHER_SUBJECT. */
#define OTHER_SUBJECT ((uint32_t)1 << 31)
uint32_t key_rules_for(const char *key);

#endif
