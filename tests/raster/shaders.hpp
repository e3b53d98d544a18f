#pragma once

namespace raster {

// An attribute that a mesh lacks is an empty buffer. A wide point or line is a rectangle of two triangles around it.
inline constexpr const char* vertex_shader = R"(#version 450
layout(std430, binding = 0) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 1) readonly buffer Positions { float positions[]; };
layout(std430, binding = 2) readonly buffer Offsets { float offsets[]; };
layout(std430, binding = 3) readonly buffer MorphWeights { float morph_weights[]; };
layout(std430, binding = 4) readonly buffer Influences { vec2 influences[]; }; // Eight joints and weights a vertex.
layout(std430, binding = 5) readonly buffer Palette { mat4 palette[]; };
layout(std430, binding = 6) readonly buffer Texcoords { vec2 texcoords[]; };
layout(std430, binding = 7) readonly buffer Alphas { float alphas[]; };
layout(std430, binding = 8) readonly buffer Planes { vec4 planes[]; };
uniform mat4 model, model_view, projection, view_to_world;
uniform mat3x2 texture_transform;
uniform vec2 window; // In cursor units.
uniform float towards_viewer, half_width;
uniform uint billboard, pixel_sized, corner_count;
flat out uint triangle;
flat out vec3 first_end, last_end; // In view space, as is the next.
out vec3 seen;
out vec2 spot; // In cursor units from the window's middle.
out vec2 texcoord;
out float vertex_alpha;
out float gl_ClipDistance[4];

int vertex_at(int corner) { return indices.length() > 0 ? int(indices[corner]) : corner; }

vec4 posed(int v) {
    vec4 p = vec4(positions[3 * v], positions[3 * v + 1], positions[3 * v + 2], 1);
    for (int target = 0; target < morph_weights.length(); ++target) {
        int at = target * positions.length() + 3 * v;
        p.xyz += morph_weights[target] * vec3(offsets[at], offsets[at + 1], offsets[at + 2]);
    }
    if (palette.length() > 0) {
        vec4 sum = vec4(0);
        for (int i = 8 * v; i < 8 * v + 8; ++i) {
            if (influences[i].y > 0) sum += influences[i].y * (palette[int(influences[i].x)] * p);
        }
        if (sum.w > 0) p = vec4(sum.xyz / sum.w, 1);
    }
    return p;
}

vec4 in_view(vec4 p) {
    if (billboard + pixel_sized == 0) return model_view * p;
    vec3 offset = billboard == 1 ? mat3(model) * p.xyz * vec3(1, 1, towards_viewer) : mat3(model_view) * p.xyz;
    if (pixel_sized == 1) offset *= 2 * (projection * model_view[3]).w / (projection[1][1] * window.y);
    return model_view[3] + vec4(offset, 0);
}

vec2 on_screen(vec4 point) {
    vec4 clip = projection * point;
    return clip.xy / clip.w * window / 2;
}

void widen() {
    triangle = gl_VertexID / 6;
    vec4 a = in_view(posed(vertex_at(int(corner_count * triangle))));
    vec4 b = in_view(posed(vertex_at(int(corner_count * triangle + corner_count - 1))));
    float kept = 1;
    for (int i = 0; i < planes.length(); ++i) {
        float at_a = dot(planes[i], view_to_world * a), at_b = dot(planes[i], view_to_world * b);
        if (at_a < 0 && at_b < 0) kept = 0;
        else if (at_a < 0) a = mix(a, b, at_a / (at_a - at_b));
        else if (at_b < 0) b = mix(a, b, at_a / (at_a - at_b));
    }
    first_end = a.xyz;
    last_end = b.xyz;
    vec2 lower = min(on_screen(a), on_screen(b)) - half_width - 1, upper = max(on_screen(a), on_screen(b)) + half_width + 1;
    // On whole cursor units, so that snapping the corners moves nothing.
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    spot = mix(floor(lower), ceil(upper), vec2(corner % 2, corner / 2));
    gl_Position = vec4(kept * spot * 2 / window, 0.5, 1);
    for (int i = 0; i < 4; ++i) gl_ClipDistance[i] = 1;
}

void main() {
    if (corner_count < 3) {
        widen();
        return;
    }
    int v = vertex_at(gl_VertexID);
    vec4 p = posed(v);
    seen = in_view(p).xyz;
    gl_Position = projection * in_view(p);
    vec4 in_world = billboard + pixel_sized == 0 ? model * p : view_to_world * in_view(p);
    for (int i = 0; i < 4; ++i) gl_ClipDistance[i] = i < planes.length() ? dot(planes[i], in_world) : 1;
    triangle = gl_VertexID / 3;
    texcoord = texcoords.length() > 0 ? texture_transform * vec3(texcoords[v], 1) : vec2(0);
    vertex_alpha = alphas.length() > 0 ? alphas[v] : 1;
})";

inline constexpr const char* fragment_shader = R"(#version 450
uniform uint object, corner_count, is_cap;
uniform sampler2D map;
uniform float factor, cutoff, depth_bias, half_width, towards_viewer;
uniform mat4 projection;
uniform vec2 window, depth_ends;
flat in uint triangle;
flat in vec3 first_end, last_end;
in vec3 seen;
in vec2 spot;
in vec2 texcoord;
in float vertex_alpha;
out uvec2 id;

// Of a point in view space, once the bias has pulled it towards the eye.
float depth_of(vec3 point) {
    vec3 to_eye = projection[3][3] == 0 ? -normalize(point) : vec3(0, 0, towards_viewer);
    vec4 clip = projection * vec4(point + to_eye * depth_bias, 1);
    return depth_ends.x + depth_ends.y == 0 ? (clip.z / clip.w + 1) / 2 : clip.z / clip.w;
}

void main() {
    if (cutoff > 0 && factor * textureLod(map, texcoord, 0).r * vertex_alpha < cutoff) discard;
    gl_FragDepth = depth_bias == 0 ? gl_FragCoord.z : depth_of(seen);
    if (corner_count < 3) {
        vec4 a = projection * vec4(first_end, 1), b = projection * vec4(last_end, 1);
        vec2 from = a.xy / a.w * window / 2, way = b.xy / b.w * window / 2 - from;
        float share = dot(way, way) > 0 ? clamp(dot(spot - from, way) / dot(way, way), 0, 1) : 0;
        if (distance(spot, from + way * share) > half_width) discard;
        gl_FragDepth = depth_of(mix(first_end, last_end, share * a.w / mix(b.w, a.w, share)));
    }
    id = object == 0 ? uvec2(0) : uvec2(object, is_cap == 1 ? ~0u : triangle);
})";

} // namespace raster
