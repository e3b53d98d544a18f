#pragma once

// The shaders' bodies, written once for both front ends. Each wraps them in its own declarations, and OpenGL's maps
// HLSL's names to GLSL's. They keep to the HLSL that Wine 8 compiles rightly: no functions, loops, `?:` or `discard`.
namespace pickray::viewer::shading {

/// The members of `Constants`, after a definition of `MATRIX`.
inline constexpr const char* constants = R"(
    MATRIX projection;
    MATRIX clips_a;
    MATRIX clips_b;
    MATRIX clips_c;
    float4 base_color;
    float4 surface; // cutoff, blended, clipped, lit
    float4 sprite;  // radius x, radius y, round, textured
    float4 lens;    // orthographic, pull, outline step x, outline step y
    float4 layer;   // side, thickness, solid
)";

/// From `position`, `normal`, `texcoord` and the instance's `row0` to `row2`, gives `projected`, `at` and `facing`.
inline constexpr const char* place_vertex = R"(
    float4 whole = float4(position, 1.0);
    float3 at = float3(dot(row0, whole), dot(row1, whole), dot(row2, whole));
    float3 facing = float3(dot(cross(row1.xyz, row2.xyz), normal), dot(cross(row2.xyz, row0.xyz), normal),
                           dot(cross(row0.xyz, row1.xyz), normal));
    facing = facing / max(length(facing), 1.0e-30);
    float4 projected = mul(projection, float4(at, 1.0));
    if (lens.y > 0.0) {
        float3 to_eye = normalize(at * (lens.x - 1.0) + float3(0.0, 0.0, lens.x));
        projected = mul(projection, float4(at + to_eye * (lens.y * projected.w), 1.0));
    }
    if (sprite.x > 0.0) {
        // Taken without dividing by w, the direction on screen is right even if one end is behind the eye.
        float4 run = mul(projection, float4(dot(row0.xyz, normal), dot(row1.xyz, normal), dot(row2.xyz, normal), 0.0));
        float2 along = (run.xy * projected.w - projected.xy * run.w) / sprite.xy;
        if (dot(along, along) > 0.0) {
            along = normalize(along);
        } else {
            along = float2(1.0, 0.0);
        }
        float2 spread = float2(-along.y, along.x) * texcoord.x + along * texcoord.y;
        projected = float4(projected.xy + spread * sprite.xy * projected.w, projected.zw);
    }
)";

/// From `at`, `texcoord` and `color`, gives `alpha` and `kept`, which is negative where the fragment is absent.
/// `TOP_LEVEL` samples the texture as the picker does: its top level, through the magnification filter.
inline constexpr const char* keep_fragment = R"(
    float alpha = base_color.a * color.a;
    if (sprite.w * surface.x > 0.0) {
        alpha = alpha * TOP_LEVEL.a;
    }
    float kept = alpha - surface.x;
    if (surface.z > 0.0) {
        float4 whole = float4(at, 1.0);
        float4 least = min(mul(clips_a, whole), min(mul(clips_b, whole), mul(clips_c, whole)));
        kept = min(kept, min(min(least.x, least.y), min(least.z, least.w)));
    }
    if (sprite.z > 0.0) {
        kept = min(kept, 1.0 - dot(texcoord, texcoord));
    }
)";

/// After `keep_fragment`, and from `facing` and `tint` too, gives `result`. `FILTERED` samples the texture smoothly.
inline constexpr const char* shade_fragment = R"(
    float3 albedo = base_color.rgb * color.rgb;
    if (sprite.w > 0.0) {
        albedo = albedo * FILTERED.rgb;
    }
    if (surface.w > 0.0) {
        float3 to_eye = normalize(at * (lens.x - 1.0) + float3(0.0, 0.0, lens.x));
        float3 n = normalize(facing + to_eye * 0.0001);
        // Either side is lit. Smooth normals turn a little away at a silhouette, and must not flip there.
        if (dot(n, to_eye) < -0.3) {
            n = -n;
        }
        float3 key = float3(-0.42, 0.62, 0.66);
        float3 light = lerp(float3(0.09, 0.085, 0.085), float3(0.21, 0.23, 0.27), n.y * 0.5 + 0.5);
        light = light + float3(0.70, 0.67, 0.62) * saturate(dot(n, key));
        light = light + float3(0.13, 0.15, 0.19) * saturate(dot(n, float3(0.80, -0.10, 0.59)));
        albedo = albedo * light + 0.06 * pow(max(dot(n, normalize(key + to_eye)), 0.001), 40.0);
    }
    float3 encoded = pow(max(albedo, float3(0.000001, 0.000001, 0.000001)), float3(0.4545, 0.4545, 0.4545));
    float4 result = float4(lerp(encoded, tint.rgb, tint.a), lerp(1.0, alpha, surface.y));
)";

/// After `shade_fragment`, clears the `result` unless the fragment is on the batch's side of the front layer.
/// `FRONT_Z` is the z in view space of the nearest blended surface at this pixel.
inline constexpr const char* choose_layer = R"(
    float ahead = at.z - FRONT_Z + layer.y * lerp(-at.z, 1.0, lens.x);
    kept = min(kept, min(ahead * layer.x, layer.z - alpha));
    if (kept < 0.0) {
        result = float4(0.0, 0.0, 0.0, 0.0);
    }
)";

/// After `keep_fragment`, gives the `result` that `FRONT_Z` reads.
inline constexpr const char* depth_fragment = "float4 result = float4(at.z, 0.0, 0.0, 1.0);";

/// After `keep_fragment`, gives the `result` to write to the mask.
inline constexpr const char* mark_fragment = R"(
    float4 result = tint;
    if (kept < 0.0) {
        result = float4(0.0, 0.0, 0.0, 0.0);
    }
)";

/// From `texcoord` and `MASK(texcoord)`, whose red is the selection and green what is hovered, gives `result`.
inline constexpr const char* outline_fragment = R"(
    float2 straight = lens.zw;
    float2 slant = lens.zw * 0.7;
    float2 inside = MASK(texcoord).rg;
    float2 around = MASK(texcoord + straight * float2(1.0, 0.0)).rg + MASK(texcoord - straight * float2(1.0, 0.0)).rg;
    around = around + MASK(texcoord + straight * float2(0.0, 1.0)).rg + MASK(texcoord - straight * float2(0.0, 1.0)).rg;
    around = around + MASK(texcoord + slant).rg + MASK(texcoord - slant).rg;
    around = around + MASK(texcoord + slant * float2(1.0, -1.0)).rg + MASK(texcoord - slant * float2(1.0, -1.0)).rg;
    float2 edge = saturate(around * float2(0.6, 0.3)) * (1.0 - inside);
    // The faint fill shows a selection that something else hides.
    float4 result = float4(1.0, 0.62, 0.12, max(edge.x, inside.x * 0.10));
    if (edge.y * 0.85 > result.a) {
        result = float4(1.0, 1.0, 1.0, edge.y * 0.85);
    }
)";

} // namespace pickray::viewer::shading
