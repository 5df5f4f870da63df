#version 450
// The usual culling shader, as a baseline: float32, a thread for each box and camera, six planes,
// and an atomic append. Its lists have no order. It takes the bindings that fcull's uses for the
// like data.
layout(local_size_x = 64) in;
layout(push_constant) uniform Constants { uint objects; };
layout(binding = 1) readonly buffer Boxes { float columns[]; }; // centres, then half extents
layout(binding = 7) readonly buffer Views { vec4 planes[]; };
layout(binding = 8) buffer Counts { uint counts[]; };
layout(binding = 12) writeonly buffer Instances { uint instances[]; };

void main()
{
    uint object = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 64 + gl_GlobalInvocationID.x;
    uint view = gl_GlobalInvocationID.z;
    if (object >= objects)
        return;
    uvec3 at = uvec3(0, 1, 2) * objects + object;
    vec3 center = vec3(columns[at.x], columns[at.y], columns[at.z]);
    at += 3 * objects;
    vec3 extent = vec3(columns[at.x], columns[at.y], columns[at.z]);
    bool visible = true;
    for (uint i = 0; i < 6; i++) {
        vec4 plane = planes[view * 6 + i];
        visible = visible && dot(plane.xyz, center) + dot(abs(plane.xyz), extent) + plane.w >= 0;
    }
    if (visible)
        instances[view * objects + atomicAdd(counts[view], 1)] = object;
}
