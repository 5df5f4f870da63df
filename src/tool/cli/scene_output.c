#include "tool/cli/scene_output.h"

#include <strings.h>
#include <unistd.h>

#include "io/binary/binary_scene.h"
#include "io/json/json_scene.h"

static const char *format_choice(size_t i)
{
    return i == SCENE_JSON ? "json" : i == SCENE_BINARY ? "binary" : NULL;
}

const option_spec OPTION_TO = {"to", "F", "the format, if -o does not end in .json or .fcs",
                               format_choice, 0};

bool scene_format_of(const invocation *call, scene_format *format)
{
    const char *path = option_text(call, &OPTION_OUTPUT), *dot = path ? strrchr(path, '.') : NULL;
    size_t chosen = dot && strcasecmp(dot, ".fcs") == 0 ? SCENE_BINARY : SCENE_JSON;
    const bool told = !path || strcmp(path, "-") == 0 || chosen == SCENE_BINARY ||
                      (dot && strcasecmp(dot, ".json") == 0);
    if (!told && !option_text(call, &OPTION_TO))
        return fail(call->error,
                    "%.200s ends in neither .json nor .fcs; add --to json or --to binary", path);
    const bool ok = option_choice(call, &OPTION_TO, &chosen);
    *format = (scene_format)chosen;
    return ok;
}

outcome write_scene(invocation *call, const fcull_scene *scene, scene_format format)
{
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    if (format == SCENE_JSON) {
        json_scene_write(out, scene);
        return SUCCESS;
    }
    if (isatty(fileno(out)))
        return outcome_of(fail(call->error, "a binary scene would garble the terminal; use -o"));
    return outcome_of(binary_scene_write(out, scene, call->error));
}
