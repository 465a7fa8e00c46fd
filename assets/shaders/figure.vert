#version 120
uniform mat4 to_clip;
attribute vec3 p3d_Vertex;
attribute vec4 p3d_Color;  // already lit
varying vec4 colour;

void main() {
    colour = p3d_Color;
    gl_Position = to_clip * vec4(p3d_Vertex, 1.0);
}
