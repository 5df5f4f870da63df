/* Where each key of a camera is kept. The reader and the writer both follow this table. */
#ifndef FCULL_IO_JSON_CAMERA_KEYS_H
#define FCULL_IO_JSON_CAMERA_KEYS_H

#include "camera/camera.h"

typedef enum {
    VALUE_NAME,
    VALUE_NUMBER,
    VALUE_LIMIT, /* a number that may be endless */
    VALUE_COUNT,
    VALUE_LAYERS,
    VALUE_POINT,
    VALUE_DIRECTION,
    VALUE_DEPTH_RANGE,
    VALUE_POSE,
    VALUE_PROJECTION,
    VALUE_PLANES,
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

/* `holder` is a nested field's bit, or 0 for the camera itself. */
static inline bool camera_key_is_in(camera_field field, uint64_t holder)
{
    return holder ? CAMERA_KEYS[field].within & holder : !CAMERA_KEYS[field].within;
}

#endif
