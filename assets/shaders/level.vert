#version 120
uniform mat4 to_clip;  // from a world vector that starts at the eye
uniform vec3 eye;
uniform float recede;  // scales depth without moving any pixel
attribute vec3 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec4 p3d_Color;
attribute vec2 p3d_MultiTexCoord0;
varying vec3 from_eye;
varying vec3 normal;
varying vec4 colour;
varying vec2 uv;

void main() {
    from_eye = p3d_Vertex - eye;
    normal = p3d_Normal;
    colour = p3d_Color;
    uv = vec2(p3d_MultiTexCoord0.x, 1.0 - p3d_MultiTexCoord0.y);  // textures are stored top row first
    gl_Position = to_clip * vec4(from_eye * recede, 1.0);
}
