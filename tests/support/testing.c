#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

#include "scene/verdict.h"

void failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(__FILE__, __LINE__);
    abort();
}

void require_text(fcull_text text, const char *expected)
{
    if (text.length != strlen(expected) || memcmp(text.bytes, expected, text.length) != 0)
        failure("\"%.*s\" is not \"%s\"", (int)text.length, text.bytes, expected);
}

void require_refused(bool succeeded, const fcull_error *error, const char *words)
{
    REQUIRE(!succeeded && error->status == FCULL_BAD_INPUT);
    if (!strstr(error->message, words))
        failure("\"%s\" lacks \"%s\"", error->message, words);
}

fcull_scene *scene_from_json(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    fcull_error error;
    fcull_scene *scene = fcull_scene_parse(text, (size_t)length, "test", NULL, &error);
    free(text);
    if (!scene)
        failure("%s", error.message);
    return scene;
}

fcull_frustum frustum_of_camera(const fcull_scene *scene, size_t camera)
{
    fcull_frustum frustum;
    fcull_error error;
    if (!fcull_camera_frustum(scene, camera, &frustum, &error))
        failure("%s", error.message);
    return frustum;
}

bool sees(const fcull_scene *scene, const fcull_frustum *frustum, size_t object)
{
    return verdict_of(&scene->objects, object, frustum).visible;
}

vec3 random_vector(random_source *random, double deviation)
{
    vec3 vector;
    for (int axis = 0; axis < 3; axis++)
        vector.v[axis] = deviation * random_bell(random);
    return vector;
}
