/* Writing a scene, for `convert` and `gen`. */
#ifndef FCULL_TOOL_CLI_SCENE_OUTPUT_H
#define FCULL_TOOL_CLI_SCENE_OUTPUT_H

#include "tool/cli/command.h"

typedef enum { SCENE_JSON, SCENE_BINARY } scene_format;

extern const option_spec OPTION_TO;

/* From --to, else the ending of the -o file; JSON if there is neither. */
bool scene_format_of(const invocation *call, scene_format *format);

outcome write_scene(invocation *call, const fcull_scene *scene, scene_format format);

#endif
