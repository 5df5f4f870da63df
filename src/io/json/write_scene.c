/* Writes a scene as JSON that reads back as the same scene, one camera or object to a line. */
#include <float.h>

#include "io/json/camera_keys.h"
#include "io/json/json_scene.h"
#include "io/json/values.h"
#include "text/json_writer.h"

static void write_camera_fields(json_writer *json, const char *key, const written_camera *written,
                                uint64_t holder);

/* Beside a view and a projection, only a `forward` that is written as a name is sure to be obeyed:
 * see was_copied_by_first_convert in read_camera.c. */
static void write_direction(json_writer *json, const written_camera *written, camera_field field,
                            vec3 direction)
{
    const char *key = CAMERA_KEYS[field].name, *axis = json_axis_name(direction);
    if (axis && field == CAMERA_FORWARD && camera_has(written, CAMERA_VIEW) &&
        camera_has(written, CAMERA_PROJECTION))
        json_write_string(json, key, axis);
    else
        json_write_numbers(json, key, direction.v, 3);
}

static void write_camera_value(json_writer *json, const written_camera *written, camera_field field)
{
    const char *key = CAMERA_KEYS[field].name;
    const void *value = (const char *)written + CAMERA_KEYS[field].offset;
    switch (CAMERA_KEYS[field].value) {
    case VALUE_NAME:
        json_write_id(json, key, text_of(*(char *const *)value),
                      field == CAMERA_NAME && written->integer_name);
        break;
    case VALUE_NUMBER:
    case VALUE_LIMIT:
        json_write_number(json, key, lesser(*(const double *)value, DBL_MAX));
        break;
    case VALUE_COUNT:
    case VALUE_LAYERS:
        json_write_number(json, key, *(const uint32_t *)value);
        break;
    case VALUE_POINT:
        json_write_numbers(json, key, value, 3);
        break;
    case VALUE_DIRECTION:
        write_direction(json, written, field, *(const vec3 *)value);
        break;
    case VALUE_PAIR:
    case VALUE_DEPTH_RANGE:
        json_write_numbers(json, key, value, 2);
        break;
    case VALUE_POSE:
    case VALUE_PROJECTION:
        json_write_numbers(json, key, value, 16);
        break;
    case VALUE_PLANES:
        json_begin_list(json, key);
        for (size_t i = 0; i < written->plane_count; i++)
            json_write_numbers(json, NULL, &written->planes[4 * i], 4);
        json_end_list(json);
        break;
    case VALUE_PLANE_ROLES:
        json_begin_list(json, key);
        for (size_t i = 0; i < written->plane_role_count; i++)
            json_write_string(json, NULL, plane_role_word(written->plane_roles[i]));
        json_end_list(json);
        break;
    case VALUE_PATH:
        json_begin_list(json, key);
        for (size_t i = 0; i < written->waypoint_count; i++) {
            json_begin_object(json, NULL);
            json_write_numbers(json, "position", written->path[i].position.v, 3);
            json_write_numbers(json, "target", written->path[i].target.v, 3);
            json_end_object(json);
        }
        json_end_list(json);
        break;
    case VALUE_NESTED:
        write_camera_fields(json, key, written, CAMERA_BIT(field));
        break;
    }
}

static void write_camera_fields(json_writer *json, const char *key, const written_camera *written,
                                uint64_t holder)
{
    json_begin_object(json, key);
    for (camera_field field = 0; field < CAMERA_FIELD_COUNT; field++) {
        if (camera_has(written, field) && camera_key_is_in(field, holder))
            write_camera_value(json, written, field);
    }
    json_end_object(json);
}

static void write_cameras(json_writer *json, const fcull_scene *scene)
{
    const bool file_has_up = vec3_max_abs(scene->up) > 0;
    if (file_has_up)
        json_write_numbers(json, "up", scene->up.v, 3);
    json_begin_list(json, "cameras");
    for (size_t i = 0; i < scene->cameras.written_count; i++) {
        written_camera written = scene->cameras.written[i];
        /* A camera from another file must not take on this one's up. */
        if (file_has_up && !camera_has(&written, CAMERA_UP)) {
            written.given |= CAMERA_BIT(CAMERA_UP);
            written.up = (vec3){{0, 1, 0}};
        }
        json_break_line(json);
        write_camera_fields(json, NULL, &written, 0);
    }
    json_break_line(json);
    json_end_list(json);
}

static void write_bounds(json_writer *json, const object_record *object)
{
    if (object->kind & OBJECT_BOX) {
        json_write_numbers(json, "min", object->box.min.v, 3);
        json_write_numbers(json, "max", object->box.max.v, 3);
    }
    if (object->kind & (OBJECT_SPHERE | OBJECT_EMPTY)) {
        const sphere ball = object->kind & OBJECT_EMPTY ? (sphere){.radius = -1} : object->sphere;
        json_write_numbers(json, "center", ball.center.v, 3);
        json_write_number(json, "radius", ball.radius);
    }
    if (object->kind & OBJECT_TRANSFORM) {
        double m[16];
        affine_to_matrix(&object->transform, m);
        json_write_numbers(json, "transform", m, 16);
    }
}

static void write_object(json_writer *json, const object_table *objects, size_t i)
{
    object_record object;
    objects_get(objects, i, &object);
    json_begin_object(json, NULL);
    if (object.id.length)
        json_write_id(json, "id", object.id, object.kind & OBJECT_INTEGER_ID);
    write_bounds(json, &object);
    if (object.kind & OBJECT_ALWAYS_VISIBLE)
        json_write_flag(json, "always_visible", true);
    if (object.kind & OBJECT_BLOCKER && object.kind & OBJECT_BOX)
        json_write_flag(json, "blocker", true);
    if (object.asset.length)
        json_write_text(json, "asset", object.asset);
    if (object_padding(objects, i) > 0)
        json_write_number(json, "padding", lesser(object_padding(objects, i), DBL_MAX));
    if (object.weight != OBJECT_DEFAULTS.weight)
        json_write_number(json, "weight", object.weight);
    if (object.layers != OBJECT_DEFAULTS.layers)
        json_write_number(json, "layers", object.layers);
    if (object.min_distance > 0)
        json_write_number(json, "min_distance", object.min_distance);
    if (object.max_distance < HUGE_VAL)
        json_write_number(json, "max_distance", object.max_distance);
    json_end_object(json);
}

void json_cameras_write(FILE *out, const fcull_scene *scene)
{
    json_writer json = {.out = out, .numbers = JSON_SAME_BITS};
    json_begin_object(&json, NULL);
    write_cameras(&json, scene);
    json_end_document(&json);
}

void json_scene_write(FILE *out, const fcull_scene *scene)
{
    json_writer json = {.out = out, .numbers = JSON_SAME_BITS};
    json_begin_object(&json, NULL);
    write_cameras(&json, scene);
    json_begin_list(&json, "objects");
    for (size_t i = 0; i < scene->objects.count && !ferror(out); i++) {
        json_break_line(&json);
        write_object(&json, &scene->objects, i);
    }
    json_break_line(&json);
    json_end_list(&json);
    json_end_document(&json);
}
