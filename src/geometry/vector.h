/* Points, directions and axis-aligned boxes in doubles. */
#ifndef FCULL_GEOMETRY_VECTOR_H
#define FCULL_GEOMETRY_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef struct {
    double v[3];
} vec3;

typedef struct {
    vec3 min, max;
} aabb;

/* Like fmin and fmax, but one instruction each. If either argument is NaN they return `b`. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high)
{
    return lesser(greater(value, low), high);
}

/* Use this to round a number that will be read as a double again. GCC 12 drops a plain cast to
 * float and back when it vectorises, and `volatile` stops that. */
static inline float nearest_float(double value)
{
    const volatile float nearest = (float)value;
    return nearest;
}

static inline float float_at_least(double value)
{
    const float nearest = nearest_float(value);
    return (double)nearest < value ? nextafterf(nearest, HUGE_VALF) : nearest;
}

static inline float float_at_most(double value)
{
    return -float_at_least(-value);
}

/* Rounds to the nearest integer, in two's complement. Adding 1.5 * 2^52 leaves that integer in a
 * double's low bits. A value beyond 2^51 either way gives some integer at least that far out, so
 * unlike a cast this needs no clamp before it. */
static inline uint64_t nearest_integer_bits(double value)
{
    const union {
        double real;
        uint64_t bits;
    } zero = {0x1.8p52}, shifted = {value + 0x1.8p52};
    return shifted.bits - zero.bits;
}

static inline vec3 vec3_from(const double v[3])
{
    return (vec3){{v[0], v[1], v[2]}};
}

static inline vec3 vec3_add(vec3 a, vec3 b)
{
    return (vec3){{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]}};
}

static inline vec3 vec3_sub(vec3 a, vec3 b)
{
    return (vec3){{a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2]}};
}

static inline vec3 vec3_scale(vec3 a, double factor)
{
    return (vec3){{a.v[0] * factor, a.v[1] * factor, a.v[2] * factor}};
}

/* The point that is `share` of the way from `a` to `b`. It is exact at both ends. */
static inline vec3 vec3_lerp(vec3 a, vec3 b, double share)
{
    return vec3_add(vec3_scale(a, 1 - share), vec3_scale(b, share));
}

static inline vec3 vec3_abs(vec3 a)
{
    return (vec3){{fabs(a.v[0]), fabs(a.v[1]), fabs(a.v[2])}};
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

/* The largest absolute value of a coordinate. */
static inline double vec3_max_abs(vec3 a)
{
    return greater(greater(fabs(a.v[0]), fabs(a.v[1])), fabs(a.v[2]));
}

/* The axis of the largest coordinate, counting signs. Of equals it is the first. */
static inline int vec3_largest_axis(vec3 a)
{
    const int of_x_and_y = a.v[1] > a.v[0] ? 1 : 0;
    return a.v[2] > a.v[of_x_and_y] ? 2 : of_x_and_y;
}

/* The axis along which a box of this size is thinnest. Y wins a tie, since it is most often up. */
static inline int thinnest_axis(vec3 size)
{
    int thinnest = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (size.v[axis] < size.v[thinnest])
            thinnest = axis;
    }
    return thinnest;
}

/* The length, even where the squares would overflow or underflow. */
static inline double vec3_length(vec3 a)
{
    const double square = vec3_dot(a, a);
    if (square > 0x1p-900 && square < 0x1p900)
        return sqrt(square);
    const double rescale = square < 1 ? 0x1p600 : 0x1p-600;
    a = vec3_scale(a, rescale);
    return sqrt(vec3_dot(a, a)) / rescale;
}

static inline vec3 vec3_unit(vec3 a)
{
    const double length = vec3_length(a);
    return (vec3){{a.v[0] / length, a.v[1] / length, a.v[2] / length}};
}

/* a*b - c*d to within two roundings of the result, however much cancels (Kahan). */
static inline double difference_of_products(double a, double b, double c, double d)
{
    const double cd = c * d;
    return fma(a, b, -cd) + fma(-c, d, cd);
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){{difference_of_products(a.v[1], b.v[2], a.v[2], b.v[1]),
                   difference_of_products(a.v[2], b.v[0], a.v[0], b.v[2]),
                   difference_of_products(a.v[0], b.v[1], a.v[1], b.v[0])}};
}

static inline aabb aabb_empty(void)
{
    return (aabb){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}}, {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}};
}

static inline bool aabb_is_empty(const aabb *box)
{
    return box->min.v[0] > box->max.v[0];
}

/* Grows `box` to hold `other`. */
static inline void aabb_include(aabb *box, const aabb *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->min.v[axis] = lesser(box->min.v[axis], other->min.v[axis]);
        box->max.v[axis] = greater(box->max.v[axis], other->max.v[axis]);
    }
}

/* The part of `box` that lies in `other`. For two bounds on one thing, which rounding alone can
 * keep from overlapping. It is never inside out, and a NaN in `other` narrows nothing. */
static inline aabb aabb_narrowed(const aabb *box, const aabb *other)
{
    aabb both;
    for (int axis = 0; axis < 3; axis++) {
        const double low = box->min.v[axis], high = box->max.v[axis];
        both.min.v[axis] = clamp(other->min.v[axis], low, high);
        both.max.v[axis] = greater(lesser(other->max.v[axis], high), both.min.v[axis]);
    }
    return both;
}

/* Whether `other` lies wholly inside `box`. Written without branches, for hot loops. */
static inline bool aabb_holds(const aabb *box, const aabb *other)
{
    bool holds = true;
    for (int axis = 0; axis < 3; axis++)
        holds &=
            (box->min.v[axis] <= other->min.v[axis]) & (box->max.v[axis] >= other->max.v[axis]);
    return holds;
}

static inline aabb aabb_around(vec3 center, vec3 half)
{
    return (aabb){vec3_sub(center, half), vec3_add(center, half)};
}

/* The box with each side moved outward by `by`. */
static inline aabb aabb_widened(aabb box, double by)
{
    const vec3 all_round = {{by, by, by}};
    return (aabb){vec3_sub(box.min, all_round), vec3_add(box.max, all_round)};
}

/* The centre and the half extents. Halving comes first, so that an endless box does not overflow.
 */
static inline vec3 aabb_center(const aabb *box)
{
    return vec3_add(vec3_scale(box->min, 0.5), vec3_scale(box->max, 0.5));
}

static inline vec3 aabb_half(const aabb *box)
{
    return vec3_sub(vec3_scale(box->max, 0.5), vec3_scale(box->min, 0.5));
}

static inline double aabb_max_abs(const aabb *box)
{
    return greater(vec3_max_abs(box->min), vec3_max_abs(box->max));
}

/* The distance from a point to the box, which is 0 for a point inside. */
static inline double aabb_distance(const aabb *box, vec3 point)
{
    vec3 apart;
    for (int axis = 0; axis < 3; axis++)
        apart.v[axis] =
            greater(greater(box->min.v[axis] - point.v[axis], point.v[axis] - box->max.v[axis]), 0);
    return vec3_length(apart);
}

#endif
