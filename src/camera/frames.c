#include "camera/frames.h"

/* Keys' times are floats, so a key that is meant to lie on a frame may miss it by this share. */
#define KEY_TIME_ERROR 0x1p-22

/* Frames' numbers have at most the seven digits that steps' numbers have. */
enum { MAX_FRAME = 9999999 };

bool frame_plan_make(frame_plan *plan, const timeline *line, const fcull_load_options *options,
                     fcull_error *error)
{
    *plan = (frame_plan){
        .line = line, .fps = options->fps, .shutter = options->has_shutter ? options->shutter : 1};
    if (plan->fps == 0) {
        if (options->has_shutter || options->has_frames)
            return fail(error, "a shutter or a range of frames needs a frame rate, as in --fps 24");
        return true;
    }
    if (!isnormal(plan->fps) || plan->fps < 0)
        return fail(error, "the frame rate must be positive");
    if (!(plan->shutter >= 0 && plan->shutter <= 1))
        return fail(error, "the shutter must be from 0 to 1");
    double last = floor(line->end * (1 + KEY_TIME_ERROR) * plan->fps);
    if (options->has_frames) {
        if (options->first_frame > options->last_frame)
            return fail(error, "the first frame comes after the last");
        if ((double)options->first_frame > last)
            return fail(error, "there is no frame %zu: the animation ends at %.9g s, in frame %.0f",
                        options->first_frame, line->end, last);
        plan->first = options->first_frame;
        last = lesser(last, (double)options->last_frame);
    }
    if (last > MAX_FRAME)
        return fail(error, "the frames pass the limit of number %d; lower --fps, or give --frames",
                    MAX_FRAME);
    plan->count = (size_t)last - plan->first + 1;
    return true;
}

interval frame_time(const frame_plan *plan, size_t frame)
{
    interval time = {(double)frame / plan->fps, ((double)frame + plan->shutter) / plan->fps};
    /* A cut that rounding has put just after the frame's start is shown in the frame by some
     * players and not by others, so the frame covers both sides of it. */
    const double latest_start = time.start * (1 + KEY_TIME_ERROR);
    if (timeline_next_cut(plan->line, time.start) <= latest_start)
        time.end = greater(time.end, nextafter(latest_start, HUGE_VAL));
    return time;
}
