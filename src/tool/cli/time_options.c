#include "tool/cli/time_options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

const option_spec OPTION_FPS = {
    .name = "fps", .value = "F", .help = "make each glTF camera a camera for each frame"};
const option_spec OPTION_SHUTTER = {
    .name = "shutter", .value = "S", .help = "the share of its time that a frame covers (1)"};
const option_spec OPTION_FRAMES = {
    .name = "frames", .value = "A:B", .help = "only these frames, both included"};
const option_spec OPTION_ANIMATION = {
    .name = "animation", .value = "NAME", .help = "play this clip, index or glob; may be repeated"};
const option_spec OPTION_OVERSCAN = {
    .name = "overscan", .value = "PCT", .help = "widen every picture by this much on each side"};

/* Reads a frame's number and the character `after` it, and moves past both. */
static bool take_frame(const char **text, char after, size_t *frame)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *frame = strtoul(*text, &end, 10);
    *text = end + 1;
    return *end == after;
}

static bool read_frames(const invocation *call, fcull_load_options *options)
{
    const char *text = option_text(call, &OPTION_FRAMES);
    options->has_frames = text != NULL;
    if (!text)
        return true;
    const bool is_pair = take_frame(&text, ':', &options->first_frame) &&
                         take_frame(&text, '\0', &options->last_frame);
    if (!is_pair || options->first_frame > options->last_frame)
        return fail(call->error, "--frames needs a first and a last frame, such as 0:71");
    return true;
}

bool read_time_options(const invocation *call, fcull_load_options *options)
{
    options->has_shutter = option_text(call, &OPTION_SHUTTER);
    if (!option_number(call, &OPTION_FPS, 0, HUGE_VAL, &options->fps) ||
        !option_number(call, &OPTION_SHUTTER, 0, 1, &options->shutter) ||
        !option_number(call, &OPTION_OVERSCAN, 0, HUGE_VAL, &options->overscan_percent) ||
        !read_frames(call, options))
        return false;
    if (options->fps == 0 && option_text(call, &OPTION_FPS))
        return fail(call->error, "--fps must be more than 0");
    if (options->fps == 0 && (options->has_shutter || options->has_frames))
        return fail(call->error, "--%s needs --fps", options->has_frames ? "frames" : "shutter");
    options->animations = option_values(call, &OPTION_ANIMATION, &options->animation_count);
    return options->animations != NULL;
}
