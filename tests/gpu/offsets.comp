#version 450
// Writes the shader's offset of every plane of view 0 in every node.
#extension GL_GOOGLE_include_directive : require
#include "filters.glsl"

layout(local_size_x = GPU_MAX_PLANES) in;
layout(binding = 12) writeonly buffer Offsets { int offsets[]; };

void main()
{
    offsets[gl_GlobalInvocationID.x] = plane_offset(0, gl_LocalInvocationID.x, gl_WorkGroupID.x);
}
