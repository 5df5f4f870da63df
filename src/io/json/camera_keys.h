/* The keys of a camera: a table of where each is kept, for the reader and the writer. */
#ifndef FCULL_IO_JSON_CAMERA_KEYS_H
#define FCULL_IO_JSON_CAMERA_KEYS_H

#include "camera/camera.h"

typedef enum {
    VALUE_NAME,
    VALUE_NUMBER,
    VALUE_LIMIT, /* a number that may be endless */
    VALUE_COUNT,
    VALUE_LAYERS,
    VALUE_PAIR,
    VALUE_POINT,
    VALUE_DIRECTION,
    VALUE_DEPTH_RANGE,
    VALUE_POSE,
    VALUE_PROJECTION,
    VALUE_PLANES,
    VALUE_PLANE_ROLES,
    VALUE_PATH,
    VALUE_NESTED,
} camera_value;

typedef struct {
    const char *name;
    camera_value value;
    size_t offset;
    uint64_t within; /* the nested fields that hold it; 0 if the camera itself does */
} camera_key;

extern const camera_key CAMERA_KEYS[CAMERA_FIELD_COUNT];

/* Whether a field belongs in `holder`: a nested field's bit, or 0 for the camera itself. */
static inline bool camera_key_is_in(camera_field field, uint64_t holder)
{
    const uint64_t within = CAMERA_KEYS[field].within;
    return holder ? (within & holder) != 0 : within == 0;
}

/* How a role is spelt in plane_roles. */
static inline const char *plane_role_word(fcull_plane_role role)
{
    return role == FCULL_PLANE_OTHER ? "other" : PLANE_ROLE_NAMES[role];
}

#endif
