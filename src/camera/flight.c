/* A leg is cut into chords, and the pose bounds of each chord give two samples for path_volume.c:
 * its two ends. At any moment the eye is within the bounds' shift of the line between the ends, and
 * each axis is within its drift plus the deviation of the nearer end's.
 *
 * If several clips move a camera, any of them may be playing, each at any time. So it is flown once
 * for each clip, with the properties that this clip does not drive taken to be anywhere that they
 * ever are. Whichever clips play, the one that prevails gives one of those flights. */
#include "camera/flight.h"

#include <float.h>

#include "base/memory.h"
#include "camera/camera_frustum.h"
#include "geometry/path_volume.h"
#include "geometry/region.h"

/* A leg of a whole flight is halved until it is within these limits. A frame may pass them all by
 * FRAME_LENIENCE, so that most frames are one frustum. */
#define MAX_LEG_TURN 0.05          /* radians, either way from the middle */
#define MAX_LEG_TRAVEL (1.0 / 128) /* of the flight's extent, either way from the middle */
#define MAX_LEG_ZOOM 0.02          /* of the picture's size */
#define FRAME_LENIENCE 4

/* Objects are bounded for a leg as a whole, so with moving objects a leg must also be brief. */
#define MAX_LEG_SECONDS (1.0 / 16)

#define CHORD_TURN 0.002    /* radians, either way from the middle */
#define MAX_ANGLE_ERROR 0.5 /* past this, the camera is taken to face anywhere */
#define MAX_SPOT_ANGLE 1.5  /* a wider cone is nearly a half-space, and counts as a ball */

enum {
    MAX_CHORDS = 16,
    MAX_HALVINGS = 32,
    MAX_CLIPS = 64, /* a camera with more is flown once, with every property anywhere */
    LENS_BITS = 9,  /* a changing lens is rounded up to these, so that legs can share its corners */
};

struct flight_sweeper {
    const written_camera *written;
    const timeline *line;
    uint32_t clips[MAX_CLIPS];
    size_t clip_count;
    uint32_t only_clip;
    double extent; /* the diagonal of a box around all its positions */

    flight_leg *legs;
    size_t leg_count, leg_capacity;
    pose_samples samples;
    lens_shape shape; /* that `lens` was made from; all zeros before the first */
    path_lens lens;
};

/* ---- The camera during an interval */

pose_bounds flight_poses(const written_camera *written, const timeline *line, interval time,
                         uint32_t clip)
{
    const attachment *place = &written->flight->place;
    const playback play = {.time = time, .clip = clip};
    const pose_bounds of_node = timeline_pose(line, place->node, &play, NULL);
    const pose_bounds offset = pose_bounds_of(&place->offset);
    return pose_bounds_compose(&of_node, &offset);
}

static pose_bounds poses_during(const flight_sweeper *sweeper, interval time, uint32_t clip)
{
    return flight_poses(sweeper->written, sweeper->line, time, clip);
}

/* How far the camera can turn from its pose at `s`, while s changes by up to 1. */
static double turn_from(const pose_bounds *poses, double s)
{
    const affine end = pose_bounds_at(poses, s);
    return look_turn_bound(end.axis[2], end.axis[1],
                           vec3_length(poses->drift.axis[2]) + poses->max_deviation,
                           vec3_length(poses->drift.axis[1]) + poses->max_deviation);
}

static double travel_of(const pose_bounds *poses)
{
    return vec3_length(vec3_add(vec3_abs(poses->drift.origin), poses->max_shift));
}

/* Widens `ranges` to hold the values that the lens's numbers take during a leg. */
static void include_lens(const written_camera *written, const timeline *line, const flight_leg *leg,
                         value_range ranges[LENS_NUMBER_COUNT])
{
    for (int i = 0; i < LENS_NUMBER_COUNT; i++) {
        const lens_number *number = &written->flight->lens[i];
        const animation_track *track = timeline_find_track(line, number->tracks, leg->clip);
        const value_range range = track ? track_range(track, 0, leg->time) : number->idle;
        range_include(&ranges[i], range.low);
        range_include(&ranges[i], range.high);
    }
}

static void find_lens_ranges(const written_camera *written, const timeline *line,
                             const flight_leg *legs, size_t count,
                             value_range ranges[LENS_NUMBER_COUNT])
{
    for (int i = 0; i < LENS_NUMBER_COUNT; i++)
        ranges[i] = EMPTY_RANGE;
    for (size_t i = 0; i < count; i++)
        include_lens(written, line, &legs[i], ranges);
}

static double largest_size(value_range range)
{
    return greater(fabs(range.low), fabs(range.high));
}

/* The lens that holds every lens with numbers in these ranges. Returns false if there is none. */
static bool widest_lens(const written_camera *written, const value_range ranges[LENS_NUMBER_COUNT],
                        lens_shape *lens)
{
    const camera_flight *flight = written->flight;
    const double height = largest_size(ranges[LENS_HEIGHT]);
    double width = largest_size(ranges[LENS_WIDTH]);
    *lens = (lens_shape){.perspective = true,
                         .near = greater(ranges[LENS_NEAR].low, 0),
                         .far = ranges[LENS_FAR].high};
    /* A far distance of 0 or less means that there is no far plane. */
    if (ranges[LENS_FAR].low <= 0 && ranges[LENS_NEAR].low >= 0)
        lens->far = HUGE_VAL;
    if (flight->is_light) {
        lens->half_size[0] = lens->half_size[1] = tan(height);
        return ranges[LENS_HEIGHT].low >= 0 && height > 0 && height <= MAX_SPOT_ANGLE;
    }
    if (camera_has(written, CAMERA_PERSPECTIVE)) {
        if (flight->has_open_width)
            width = greater(width, written->aspect);
        lens->half_size[1] = height < M_PI ? tan(height / 2) : 0;
        lens->half_size[0] = lens->half_size[1] * width;
    } else {
        lens->perspective = false;
        lens->near = ranges[LENS_NEAR].low;
        lens->half_size[1] = height;
        lens->half_size[0] =
            flight->has_open_width ? greater(width, height * camera_aspect(written)) : width;
    }
    lens_apply_overscan(written, lens);
    const double narrowest = lesser(lens->half_size[0], lens->half_size[1]);
    return narrowest > 0 && lens->far > lens->near;
}

bool flight_lens(const written_camera *written, const timeline *line, const flight_leg *leg,
                 lens_shape *widest, double *greatest_near)
{
    value_range ranges[LENS_NUMBER_COUNT];
    find_lens_ranges(written, line, leg, 1, ranges);
    *greatest_near = ranges[LENS_NEAR].high;
    return widest_lens(written, ranges, widest);
}

/* ---- Cutting */

/* How much a camera moves in a leg. */
typedef struct {
    double turn, travel, zoom, seconds;
} leg_size;

static leg_size size_of_leg(const flight_sweeper *sweeper, const flight_leg *leg)
{
    const pose_bounds poses = poses_during(sweeper, leg->time, leg->clip);
    leg_size size = {.turn = turn_from(&poses, 0),
                     .travel = travel_of(&poses),
                     .seconds = leg->time.end - leg->time.start};
    value_range ranges[LENS_NUMBER_COUNT];
    find_lens_ranges(sweeper->written, sweeper->line, leg, 1, ranges);
    for (int i = LENS_WIDTH; i <= LENS_HEIGHT; i++) {
        if (ranges[i].high > ranges[i].low)
            size.zoom += (ranges[i].high - ranges[i].low) / largest_size(ranges[i]);
    }
    return size;
}

/* The most that a camera may move in one leg. Even an instant's bounds may have a size, as when
 * other clips move it too. No cutting makes that `doubt` smaller, so the limits allow for it. */
static leg_size size_limit(const flight_sweeper *sweeper, const flight_leg *whole, bool is_frame)
{
    const double lenience = is_frame ? FRAME_LENIENCE : 1;
    const flight_leg instant = {{whole->time.start, whole->time.start}, whole->clip};
    const leg_size doubt = size_of_leg(sweeper, &instant);
    const bool is_brief =
        !is_frame && sweeper->line->moves_objects && sweeper->only_clip != NO_CLIP;
    return (leg_size){.turn =
                          lenience * MAX_LEG_TURN + (doubt.turn < HUGE_VAL ? 2 * doubt.turn : 0),
                      .travel = lenience * MAX_LEG_TRAVEL * sweeper->extent + 2 * doubt.travel,
                      .zoom = lenience * MAX_LEG_ZOOM + 2 * doubt.zoom,
                      .seconds = is_brief ? MAX_LEG_SECONDS : HUGE_VAL};
}

static bool is_short_enough(const flight_sweeper *sweeper, const flight_leg *leg,
                            const leg_size *limit)
{
    if (leg->time.end - leg->time.start > limit->seconds)
        return false;
    const leg_size size = size_of_leg(sweeper, leg);
    return size.turn <= limit->turn && size.travel <= limit->travel && size.zoom <= limit->zoom;
}

/* Adds from 1 to `budget` legs that cover `leg`. */
static bool add_legs(flight_sweeper *sweeper, flight_leg leg, const leg_size *limit, size_t budget,
                     int halvings)
{
    const interval time = leg.time;
    const double split = timeline_split_point(sweeper->line, time);
    const bool can_split =
        budget > 1 && halvings < MAX_HALVINGS && split > time.start && split < time.end;
    if (!can_split || is_short_enough(sweeper, &leg, limit)) {
        if (!RESERVE(sweeper->legs, sweeper->leg_capacity, sweeper->leg_count + 1))
            return false;
        sweeper->legs[sweeper->leg_count++] = leg;
        return true;
    }
    const double share = (split - time.start) / (time.end - time.start);
    const size_t first_budget = (size_t)clamp(share * (double)budget, 1, (double)(budget - 1));
    const size_t before = sweeper->leg_count;
    if (!add_legs(sweeper, (flight_leg){{time.start, split}, leg.clip}, limit, first_budget,
                  halvings + 1))
        return false;
    const size_t left = budget - (sweeper->leg_count - before);
    return add_legs(sweeper, (flight_leg){{split, time.end}, leg.clip}, limit, left, halvings + 1);
}

bool flight_cut(flight_sweeper *sweeper, const interval *frame, size_t max_legs,
                const flight_leg **legs, size_t *count, fcull_error *error)
{
    sweeper->leg_count = 0;
    for (size_t i = 0; i < sweeper->clip_count; i++) {
        flight_leg whole = {.clip = sweeper->clips[i]};
        if (frame)
            whole.time = *frame;
        else if (whole.clip != NO_CLIP)
            whole.time = timeline_clip_time(sweeper->line, whole.clip);
        const leg_size limit = size_limit(sweeper, &whole, frame != NULL);
        if (!add_legs(sweeper, whole, &limit, divide_up(max_legs, sweeper->clip_count), 0))
            return fail_memory(error);
    }
    *legs = sweeper->legs;
    *count = sweeper->leg_count;
    return true;
}

/* ---- Sweeping */

static bool sample_chord(pose_samples *samples, const pose_bounds *poses)
{
    if (!RESERVE(samples->poses, samples->capacity, samples->count + 2))
        return false;
    for (int s = -1; s <= 1; s += 2) {
        const affine end = pose_bounds_at(poses, s);
        affine *pose = &samples->poses[samples->count++];
        double turn = turn_from(poses, s);
        if (!affine_rigid_pose(&end, pose)) {
            *pose = affine_identity();
            pose->origin = end.origin;
            turn = HUGE_VAL;
        }
        samples->turn += turn;
        samples->angle_error =
            greater(samples->angle_error, turn <= MAX_ANGLE_ERROR ? turn : HUGE_VAL);
        const vec3 farthest = vec3_add(vec3_abs(end.origin), poses->max_shift);
        samples->max_coordinate = greater(
            samples->max_coordinate, all_finite(farthest.v, 3) ? vec3_max_abs(farthest) : HUGE_VAL);
    }
    for (int axis = 0; axis < 3; axis++)
        samples->position_error.v[axis] =
            greater(samples->position_error.v[axis], poses->max_shift.v[axis]);
    return true;
}

/* `whole` bounds the whole leg. */
static bool sample_leg(flight_sweeper *sweeper, const flight_leg *leg, const pose_bounds *whole)
{
    const interval time = leg->time;
    const double wanted = time.end > time.start ? ceil(turn_from(whole, 0) / CHORD_TURN) : 1;
    if (!(wanted > 1))
        return sample_chord(&sweeper->samples, whole);
    const int chords = (int)lesser(wanted, MAX_CHORDS);
    interval part = {time.start, time.start};
    for (int i = 1; i <= chords; i++) {
        part.start = part.end;
        part.end = i < chords ? time.start + (time.end - time.start) * i / chords : time.end;
        const pose_bounds poses = poses_during(sweeper, part, leg->clip);
        if (!sample_chord(&sweeper->samples, &poses))
            return false;
    }
    return true;
}

/* Rounds a number to LENS_BITS, toward the sign of `direction`. */
static double round_toward(double value, double direction)
{
    int exponent;
    const double scaled = ldexp(frexp(value, &exponent), LENS_BITS);
    return ldexp(direction > 0 ? ceil(scaled) : floor(scaled), exponent - LENS_BITS);
}

static bool has_lens_tracks(const camera_flight *flight)
{
    for (int i = 0; i < LENS_NUMBER_COUNT; i++) {
        if (flight->lens[i].tracks != NO_TRACK)
            return true;
    }
    return false;
}

static void prepare_lens(flight_sweeper *sweeper, lens_shape shape)
{
    if (has_lens_tracks(sweeper->written->flight)) {
        shape.half_size[0] = round_toward(shape.half_size[0], 1);
        shape.half_size[1] = round_toward(shape.half_size[1], 1);
        shape.near = round_toward(shape.near, -1);
        shape.far = round_toward(shape.far, 1);
    }
    const lens_shape *known = &sweeper->shape;
    const bool has_same_picture =
        known->half_size[0] == shape.half_size[0] && known->half_size[1] == shape.half_size[1];
    if (has_same_picture && known->near == shape.near && known->far == shape.far)
        return;
    sweeper->shape = shape;
    fcull_frustum local;
    frustum_from_lens(&local, &shape);
    path_lens_make(&sweeper->lens, &local, sweeper->extent);
}

/* Keeps everything, at every level of detail. */
static void make_endless(flight_volume *volume)
{
    frustum_init(&volume->frustum);
    frustum_set_eye(&volume->frustum, (vec3){{0, 0, 0}});
    volume->frustum.eye_radius = DBL_MAX;
    volume->kind = FCULL_VIEW_PLANES;
    volume->track = (eye_track){.stray = DBL_MAX};
}

/* For a camera that stands still with one lens. Returns false if the numbers make no frustum. */
static bool make_instant(flight_volume *volume, const affine *world)
{
    affine pose;
    if (!affine_rigid_pose(world, &pose) || !affine_invert(&pose, &volume->view))
        return false;
    volume->kind = volume->lens.perspective ? FCULL_VIEW_PERSPECTIVE : FCULL_VIEW_ORTHOGRAPHIC;
    volume->track = (eye_track){.from = pose.origin, .to = pose.origin};
    frustum_from_lens(&volume->frustum, &volume->lens);
    return frustum_place(&volume->frustum, &volume->view, pose.origin, NULL);
}

static void sweep_light(flight_sweeper *sweeper, bool has_cone, flight_volume *volume)
{
    fcull_frustum *frustum = &volume->frustum;
    const double range = volume->lens.far;
    if (has_cone) {
        frustum_from_samples(frustum, &sweeper->lens, &sweeper->samples);
        frustum->max_distance = range + frustum->eye_radius;
    } else {
        const aabb positions = samples_box(&sweeper->samples);
        frustum_from_region(frustum, &positions, range);
    }
    volume->kind = FCULL_VIEW_PLANES;
    frustum->eye_radius = DBL_MAX; /* as for a light that stands still */
}

bool flight_sweep(flight_sweeper *sweeper, const flight_leg *legs, size_t count,
                  flight_volume *volume, fcull_error *error)
{
    const bool is_light = sweeper->written->flight->is_light;
    value_range ranges[LENS_NUMBER_COUNT];
    find_lens_ranges(sweeper->written, sweeper->line, legs, count, ranges);
    const bool has_lens = widest_lens(sweeper->written, ranges, &volume->lens);
    pose_samples *samples = &sweeper->samples;
    *samples = (pose_samples){.poses = samples->poses, .capacity = samples->capacity};
    for (const flight_leg *leg = legs; leg < legs + count; leg++) {
        const pose_bounds poses = poses_during(sweeper, leg->time, leg->clip);
        const bool is_instant = count == 1 && has_lens && !is_light && pose_bounds_is_exact(&poses);
        if (is_instant && make_instant(volume, &poses.center))
            return true;
        /* Several legs make only a loose bound on their parts, so one chord each will do. */
        const bool sampled =
            count == 1 ? sample_leg(sweeper, leg, &poses) : sample_chord(samples, &poses);
        if (!sampled)
            return fail_memory(error);
    }
    if (samples->max_coordinate > MAX_PATH_COORDINATE || !(has_lens || is_light)) {
        make_endless(volume);
        return true;
    }
    volume->track = samples_eye_track(samples);
    if (has_lens)
        prepare_lens(sweeper, volume->lens);
    if (is_light) {
        sweep_light(sweeper, has_lens, volume);
        return true;
    }
    volume->kind = FCULL_VIEW_PATH_STEP;
    frustum_from_samples(&volume->frustum, &sweeper->lens, samples);
    return true;
}

/* ---- Opening */

/* Returns false if there are too many. */
static bool note_clips(flight_sweeper *sweeper, uint32_t list)
{
    for (; list != NO_TRACK; list = sweeper->line->tracks[list].next) {
        const uint32_t clip = sweeper->line->tracks[list].clip;
        size_t at = 0;
        while (at < sweeper->clip_count && sweeper->clips[at] != clip)
            at++;
        if (at == MAX_CLIPS)
            return false;
        sweeper->clips[at] = clip;
        sweeper->clip_count = max_size(sweeper->clip_count, at + 1);
    }
    return true;
}

static void find_clips(flight_sweeper *sweeper)
{
    const timeline *line = sweeper->line;
    const camera_flight *flight = sweeper->written->flight;
    uint32_t joined = timeline_node_clip(line, flight->place.node);
    bool fit = true;
    for (int i = 0; i < LENS_NUMBER_COUNT; i++) {
        joined = clip_join(joined, timeline_clip_of(line, flight->lens[i].tracks));
        fit &= note_clips(sweeper, flight->lens[i].tracks);
    }
    for (uint32_t node = flight->place.node; fit && node != NO_RIG_NODE;
         node = line->nodes[node].parent) {
        for (int property = 0; property < PROPERTY_COUNT; property++)
            fit &= note_clips(sweeper, line->nodes[node].tracks[property]);
    }
    if (!fit || !sweeper->clip_count) {
        sweeper->clips[0] = NO_CLIP;
        sweeper->clip_count = 1;
    }
    sweeper->only_clip = joined == SEVERAL_CLIPS ? NO_CLIP : joined;
}

flight_sweeper *flight_open(const written_camera *written, const timeline *line, fcull_error *error)
{
    flight_sweeper *sweeper = allocate_zeroed(1, sizeof *sweeper);
    if (!sweeper) {
        (void)fail_memory(error);
        return NULL;
    }
    sweeper->written = written;
    sweeper->line = line;
    find_clips(sweeper);
    const pose_bounds anywhere = poses_during(sweeper, (interval){0}, NO_CLIP);
    sweeper->extent = lesser(2 * travel_of(&anywhere), MAX_PATH_COORDINATE);
    return sweeper;
}

uint32_t flight_clip(const flight_sweeper *sweeper)
{
    return sweeper->only_clip;
}

void flight_close(flight_sweeper *sweeper)
{
    if (!sweeper)
        return;
    release(sweeper->legs);
    release(sweeper->samples.poses);
    release(sweeper);
}
