#version 450
// Notes which mesh each object was drawn with. Mesh i is one point, whose index is i.
layout(binding = 12) readonly buffer Instances { uint instances[]; };
layout(binding = 9) buffer Drawn { uint meshes_of[]; }; // by object, a bit for each mesh

void main()
{
    atomicOr(meshes_of[instances[gl_InstanceIndex]], 1u << gl_VertexIndex);
    gl_Position = vec4(0, 0, 0, 1);
    gl_PointSize = 1;
}
