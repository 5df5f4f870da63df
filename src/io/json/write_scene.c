/* Numbers are not printed by cJSON, whose spelling of one in six doubles reads back changed. */
#include <float.h>

#include "io/json/camera_keys.h"
#include "io/json/json_scene.h"
#include "text/escape.h"

typedef struct {
    FILE *out;
    const char *separator;
} member_list;

static member_list open_members(FILE *out)
{
    fputc('{', out);
    return (member_list){out, "\""};
}

static FILE *member(member_list *members, const char *key)
{
    fputs(members->separator, members->out);
    fputs(key, members->out);
    fputs("\":", members->out);
    members->separator = ",\"";
    return members->out;
}

static void write_number(FILE *out, double value)
{
    char text[NUMBER_TEXT_SIZE];
    fputs(number_text(text, value), out);
}

static void write_numbers(FILE *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputc(i ? ',' : '[', out);
        write_number(out, values[i]);
    }
    fputc(']', out);
}

static bool spells_an_integer(fcull_text name)
{
    const size_t sign = name.length > 1 && name.bytes[0] == '-';
    for (size_t i = sign; i < name.length; i++) {
        if (name.bytes[i] < '0' + (i == sign && name.length > 1) || name.bytes[i] > '9')
            return false;
    }
    return name.length > 0;
}

static void write_name(FILE *out, fcull_text name, bool was_integer)
{
    if (was_integer && spells_an_integer(name))
        fwrite(name.bytes, 1, name.length, out);
    else
        write_escaped(out, escape_json, name);
}

static void write_camera_fields(FILE *out, const written_camera *written, uint64_t holder);

static void write_camera_value(FILE *out, const written_camera *written, camera_field field)
{
    const void *value = (const char *)written + CAMERA_KEYS[field].offset;
    switch (CAMERA_KEYS[field].value) {
    case VALUE_NAME:
        write_name(out, text_of(*(char *const *)value),
                   field == CAMERA_NAME && written->integer_name);
        break;
    case VALUE_NUMBER:
    case VALUE_LIMIT:
        write_number(out, lesser(*(const double *)value, DBL_MAX));
        break;
    case VALUE_COUNT:
    case VALUE_LAYERS:
        write_number(out, *(const uint32_t *)value);
        break;
    case VALUE_POINT:
    case VALUE_DIRECTION:
        write_numbers(out, value, 3);
        break;
    case VALUE_DEPTH_RANGE:
        write_numbers(out, value, 2);
        break;
    case VALUE_POSE:
    case VALUE_PROJECTION:
        write_numbers(out, value, 16);
        break;
    case VALUE_PLANES:
        for (size_t i = 0; i < written->plane_count; i++) {
            fputc(i ? ',' : '[', out);
            write_numbers(out, &written->planes[4 * i], 4);
        }
        fputc(']', out);
        break;
    case VALUE_PATH:
        for (size_t i = 0; i < written->waypoint_count; i++) {
            fputc(i ? ',' : '[', out);
            member_list point = open_members(out);
            write_numbers(member(&point, "position"), written->path[i].position.v, 3);
            write_numbers(member(&point, "target"), written->path[i].target.v, 3);
            fputc('}', out);
        }
        fputc(']', out);
        break;
    case VALUE_NESTED:
        write_camera_fields(out, written, CAMERA_BIT(field));
        break;
    }
}

static void write_camera_fields(FILE *out, const written_camera *written, uint64_t holder)
{
    member_list members = open_members(out);
    for (camera_field field = 0; field < CAMERA_FIELD_COUNT; field++) {
        if (camera_has(written, field) && camera_key_is_in(field, holder))
            write_camera_value(member(&members, CAMERA_KEYS[field].name), written, field);
    }
    fputc('}', out);
}

static void write_cameras(member_list *file, const fcull_scene *scene)
{
    const bool file_has_up = vec3_max_abs(scene->up) > 0;
    if (file_has_up)
        write_numbers(member(file, "up"), scene->up.v, 3);
    FILE *out = member(file, "cameras");
    fputc('[', out);
    for (size_t i = 0; i < scene->camera_count; i++) {
        written_camera written = scene->cameras[i];
        /* A camera from another file must not take on this one's up. */
        if (file_has_up && !camera_has(&written, CAMERA_UP)) {
            written.given |= CAMERA_BIT(CAMERA_UP);
            written.up = (vec3){{0, 1, 0}};
        }
        fputs(i ? ",\n" : "\n", out);
        write_camera_fields(out, &written, 0);
    }
    fputs("\n]", out);
}

static void write_bounds(member_list *members, const object_record *object)
{
    if (object->kind & OBJECT_BOX) {
        write_numbers(member(members, "min"), object->box.min.v, 3);
        write_numbers(member(members, "max"), object->box.max.v, 3);
    }
    if (object->kind & (OBJECT_SPHERE | OBJECT_EMPTY)) {
        const sphere ball = object->kind & OBJECT_EMPTY ? (sphere){.radius = -1} : object->sphere;
        write_numbers(member(members, "center"), ball.center.v, 3);
        write_number(member(members, "radius"), ball.radius);
    }
    if (object->kind & OBJECT_TRANSFORM) {
        double m[16];
        affine_to_matrix(&object->transform, m);
        write_numbers(member(members, "transform"), m, 16);
    }
}

static void write_object(FILE *out, const object_table *objects, size_t i)
{
    object_record object;
    objects_get(objects, i, &object);
    member_list members = open_members(out);
    if (object.id.length)
        write_name(member(&members, "id"), object.id, object.kind & OBJECT_INTEGER_ID);
    write_bounds(&members, &object);
    if (object.kind & OBJECT_ALWAYS_VISIBLE)
        fputs("true", member(&members, "always_visible"));
    if (object.asset.length)
        write_escaped(member(&members, "asset"), escape_json, object.asset);
    if (object_padding(objects, i) > 0)
        write_number(member(&members, "padding"), lesser(object_padding(objects, i), DBL_MAX));
    if (object.weight != OBJECT_DEFAULTS.weight)
        write_number(member(&members, "weight"), object.weight);
    if (object.layers != OBJECT_DEFAULTS.layers)
        write_number(member(&members, "layers"), object.layers);
    if (object.min_distance > 0)
        write_number(member(&members, "min_distance"), object.min_distance);
    if (object.max_distance < HUGE_VAL)
        write_number(member(&members, "max_distance"), object.max_distance);
    fputc('}', out);
}

void json_cameras_write(FILE *out, const fcull_scene *scene)
{
    member_list file = open_members(out);
    write_cameras(&file, scene);
    fputs("}\n", out);
}

void json_scene_write(FILE *out, const fcull_scene *scene)
{
    flockfile(out); /* once, and not for each of the many short writes */
    member_list file = open_members(out);
    write_cameras(&file, scene);
    fputc('[', member(&file, "objects"));
    for (size_t i = 0; i < scene->objects.count && !ferror(out); i++) {
        fputs(i ? ",\n" : "\n", out);
        write_object(out, &scene->objects, i);
    }
    fputs("\n]}\n", out);
    funlockfile(out);
}
