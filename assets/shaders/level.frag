#version 120
uniform vec4 material;
uniform vec3 ambient;
uniform vec3 sun;
uniform vec3 to_sun;
uniform sampler2D p3d_Texture0;
varying vec3 from_eye;
varying vec3 normal;
varying vec4 colour;
varying vec2 uv;

void main() {
    vec4 surface = material * colour;
#ifdef TEXTURED
    // Panda3D takes the bytes for BGRA. The bias keeps ground sharp at the grazing angles of a standing eye.
    surface *= texture2D(p3d_Texture0, uv, -0.75).bgra;
#endif
    // Whichever side is seen is lit, since winding and normals in real levels often point the wrong way.
    vec3 seen_side = cross(dFdy(from_eye), dFdx(from_eye));
    vec3 lit_side = dot(normal, normal) > 1e-12 ? faceforward(normal, -seen_side, normal) : seen_side;
#ifdef CUTOFF
    if (surface.a < CUTOFF) discard;
#endif
    vec3 light = ambient + sun * max(dot(normalize(lit_side), to_sun), 0.0);
    gl_FragColor = vec4((surface.rgb * light).bgr, 0.0);
}
