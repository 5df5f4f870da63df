/* Flights: cameras and lights that an animation moves or zooms. Their time is cut into legs that
 * are short enough for one frustum to fit each closely. */
#ifndef FCULL_CAMERA_FLIGHT_H
#define FCULL_CAMERA_FLIGHT_H

#include "camera/camera.h"

typedef struct {
    interval time;
    uint32_t clip; /* whose tracks the camera follows */
} flight_leg;

/* All that a camera sees during some legs. */
typedef struct {
    fcull_frustum frustum;
    fcull_view_kind kind;
    eye_track track;
    lens_shape lens; /* these two only for a perspective or orthographic view */
    affine view;
} flight_volume;

/* Bounds on the camera's transform to the world. */
pose_bounds flight_poses(const written_camera *written, const timeline *line, interval time,
                         uint32_t clip);

/* The lens that holds every lens of a leg, and the greatest near distance that any of them has.
 * Returns false if there is no such lens. */
bool flight_lens(const written_camera *written, const timeline *line, const flight_leg *leg,
                 lens_shape *widest, double *greatest_near);

typedef struct flight_sweeper flight_sweeper;

/* The camera must have a flight and be usable, and it and the timeline must outlive the sweeper.
 * Returns NULL on failure. */
flight_sweeper *flight_open(const written_camera *written, const timeline *line,
                            fcull_error *error);

/* The one clip that moves the camera, or NO_CLIP if there is no such clip. */
uint32_t flight_clip(const flight_sweeper *sweeper);

/* Cuts a frame, or the whole flight if `frame` is NULL, into about `max_legs` legs or fewer. The
 * list lasts until the next call. Fails only without memory. */
bool flight_cut(flight_sweeper *sweeper, const interval *frame, size_t max_legs,
                const flight_leg **legs, size_t *count, fcull_error *error);

/* Fails only without memory. */
bool flight_sweep(flight_sweeper *sweeper, const flight_leg *legs, size_t count,
                  flight_volume *volume, fcull_error *error);

/* Accepts NULL. */
void flight_close(flight_sweeper *sweeper);

#endif
