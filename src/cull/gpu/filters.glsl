// The filters for planes, a camera's max_distance and objects' own distances. They are those of
// the CPU's kernel, with the same error bounds, and they use no doubles, which are optional.
#include "error_bounds.h"
#include "layout.h"

layout(binding = 0) readonly buffer Nodes { gpu_node nodes[]; };
layout(binding = 1) readonly buffer Blocks { int blocks[]; }; // six columns of 16-bit lanes each
layout(binding = 2) readonly buffer Gaps { int gaps[]; };     // one column for each block
layout(binding = 3) readonly buffer Rules { gpu_rule rules[]; };
layout(binding = 7) readonly buffer Views { gpu_view views[]; };

const uint COLUMN_WORDS = GPU_LANES / 2;

// What a filter says. Of several answers, the least counts.
const int OUT = 0, UNSURE = 1, IN = 2;

int half_of(int word, uint lane)
{
    return bitfieldExtract(word, int(lane % 2 * 16), 16);
}

// One side of a box on each axis, in steps: the high side where `high` is true.
ivec3 box_corner(uint block, uint lane, bvec3 high)
{
    uvec3 at = (block * 6 + uvec3(0, 1, 2) + 3 * uvec3(high)) * COLUMN_WORDS + lane / 2;
    return ivec3(half_of(blocks[at.x], lane), half_of(blocks[at.y], lane),
                 half_of(blocks[at.z], lane));
}

int box_gap(uint block, uint lane)
{
    return half_of(gaps[block * COLUMN_WORDS + lane / 2], lane);
}

ivec3 node_reach(uint node)
{
    return ivec3(nodes[node].reach[0], nodes[node].reach[1], nodes[node].reach[2]);
}

// ---- Planes. A uvec2 here is a 64-bit number in two's complement, low word first.

uvec2 add_64(uvec2 a, uvec2 b)
{
    uint carry;
    uint low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

// Keeps the sign. `bits` is from 0 to 63.
uvec2 shift_right_64(uvec2 a, int bits)
{
    int high = int(a.y);
    if (bits >= 32)
        return uvec2(high >> (bits - 32), high >> 31);
    return uvec2(a.x >> bits | a.y << 1 << (31 - bits), high >> bits);
}

// a * b / 2^64, off by under 3.
uvec2 high_product(gpu_wide a, gpu_wide b)
{
    int high, low, cross_1, cross_2, unused;
    imulExtended(a.high, b.high, high, low);
    imulExtended(a.high, b.low, cross_1, unused);
    imulExtended(a.low, b.high, cross_2, unused);
    int crosses = cross_1 + cross_2;
    return add_64(uvec2(low, high), uvec2(crosses, crosses >> 31));
}

// How far a node's origin is inside a plane: rounded to whole margin units, clamped, and with BIAS.
// The sum has 22 bits of fraction and is off by under 2^-15, which the error bound has room for.
int plane_offset(uint view, uint plane, uint node)
{
    const int FRACTION_BITS = 22;
    gpu_real offset = views[view].planes[plane].offset, scale = nodes[node].steps_per_unit;
    uvec2 sum = high_product(gpu_wide(offset.low, offset.high), gpu_wide(scale.low, scale.high));
    // That has 60 bits of fraction. A term too large to shift is at least 2^36 even unshifted, and
    // so outweighs the others.
    sum = shift_right_64(sum, clamp(60 - FRACTION_BITS - offset.exponent - scale.exponent, 0, 63));
    for (int axis = 0; axis < 3; axis++) {
        gpu_wide normal = views[view].planes[plane].normal[axis];
        sum = add_64(sum, high_product(normal, nodes[node].origin[axis]));
    }
    sum = add_64(sum, uvec2(1 << (FRACTION_BITS - 1), 0));
    int high = clamp(int(sum.y), -OFFSET_LIMIT, OFFSET_LIMIT); // so that the next line fits
    int whole = high * (1 << (32 - FRACTION_BITS)) + int(sum.x >> FRACTION_BITS);
    return clamp(whole, -OFFSET_LIMIT, OFFSET_LIMIT) + BIAS;
}

ivec3 plane_weight(uint view, uint plane)
{
    return ivec3(views[view].planes[plane].weight[0], views[view].planes[plane].weight[1],
                 views[view].planes[plane].weight[2]);
}

int plane_margin(ivec3 corner, ivec3 weight, int offset)
{
    ivec3 terms = corner * weight >> 16;
    return terms.x + terms.y + terms.z + offset;
}

// ---- The camera's max_distance: a ball about the eye, in world units from a node's origin.

struct ball {
    vec3 eye;
    float step_size;
    float outer_square, inner_square;
};

vec3 vector_of(float parts[3])
{
    return vec3(parts[0], parts[1], parts[2]);
}

ball ball_in_node(uint view, uint node)
{
    float step_size = nodes[node].step_size;
    if (step_size < 0)
        return ball(vec3(0), 0, 1, -1); // leaves every box unsure
    gpu_point eye = views[view].eye, origin = nodes[node].world_origin;
    precise vec3 apart = (vector_of(eye.coarse) - vector_of(origin.coarse)) +
                         (vector_of(eye.fine) - vector_of(origin.fine));
    // A device may round toward zero, which doubles the error of floats.
    float size = max(max(abs(apart.x), abs(apart.y)), abs(apart.z)) + views[view].outer_radius;
    float error = BALL_ERROR_STEPS * step_size + 2 * BALL_ERROR * size;
    float outer = views[view].outer_radius + error, inner = views[view].inner_radius - error;
    return ball(apart, step_size, outer * outer, inner > 0 ? inner * inner : -1);
}

// Whether the nearest point of a box, which is in steps, lies in the ball.
int ball_filter(ball around, ivec3 low, ivec3 high)
{
    vec3 below = low * around.step_size - around.eye, above = around.eye - high * around.step_size;
    vec3 nearest = max(max(below, above), 0);
    float square = dot(nearest, nearest);
    if (square > around.outer_square)
        return OUT;
    return square <= around.inner_square ? IN : UNSURE;
}

// ---- The objects' own distances

int distance_filter(uint view, uint position)
{
    vec3 apart = vector_of(rules[position].center) - vector_of(views[view].rule_eye);
    float away = sqrt(max(dot(apart, apart), 1e-37)); // Vulkan promises nothing of sqrt(0)
    float error = away * DISTANCE_ERROR;
    float outside = max(rules[position].min_distance - away, away - rules[position].max_distance);
    if (outside > views[view].widest + error)
        return OUT;
    return outside <= views[view].narrowest - error ? IN : UNSURE;
}
