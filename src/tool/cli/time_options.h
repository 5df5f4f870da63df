/* The options that say which moments of an animation to cull for. */
#ifndef FCULL_TOOL_CLI_TIME_OPTIONS_H
#define FCULL_TOOL_CLI_TIME_OPTIONS_H

#include "tool/cli/command.h"

extern const option_spec OPTION_FPS, OPTION_SHUTTER, OPTION_FRAMES, OPTION_ANIMATION,
    OPTION_OVERSCAN;

#define TIME_OPTIONS                                                                               \
    &OPTION_FPS, &OPTION_SHUTTER, &OPTION_FRAMES, &OPTION_ANIMATION, &OPTION_OVERSCAN

/* Release `options->animations` afterwards, whatever this returns. */
bool read_time_options(const invocation *call, fcull_load_options *options);

#endif
