#include "core/shading.hpp"

#include <cmath>
#include <numbers>
#include <vector>

namespace pickray::viewer::shading {

const char* const constants = R"(
    MATRIX projection;
    MATRIX clips_a;
    MATRIX clips_b;
    MATRIX clips_c;
    float4 base_color;
    float4 surface; // cutoff, blended, clipped, lit
    float4 sprite;  // radius x, radius y, round, textured
    float4 lens;    // orthographic, pull, shaded, outline width
    float4 layer;   // side, thickness, solid
    float4 area;
)";

const char* const scenery = R"(
    float4 frame_size;
    float4 shade_size;
    float4 view; // half width, half height, pixel depth, pixel scale
    float4 sky;  // up, orthographic
    float4 ground;
    float4 grid_u;
    float4 grid_v;
    float4 u_color;
    float4 v_color;
    float4 grid_places; // origin, center
    float4 amounts;     // grid fade, grid alpha, shade, shadow
    float4 overhead_u;
    float4 overhead_v;
    float4 overhead_h;
)";

const char* const keep_fragment = R"(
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
        float inside = 1.0 - dot(texcoord, texcoord);
        kept = min(kept, inside);
        alpha = alpha * saturate(inside * sprite.x * frame_size.x * 0.25);
    }
)";

namespace {

using Offsets = std::vector<std::array<double, 2>>;

// In millionths, so that no locale puts a comma in it.
std::string literal(double number) { return std::to_string(std::lround(number * 1e6)) + ".0e-6"; }

/// In place of a loop: `body` once for each offset, which it has as `tap`.
std::string for_each_tap(const Offsets& offsets, const char* body) {
    std::string code;
    for (const auto& [x, y] : offsets) {
        code += "{ float2 tap = float2(" + literal(x) + ", " + literal(y) + ");" + body + "}\n";
    }
    return code;
}

Offsets ring(int count) {
    Offsets offsets;
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * i / count;
        offsets.push_back({std::cos(angle), std::sin(angle)});
    }
    return offsets;
}

/// Within the unit disc, by the golden angle, and denser at the middle.
Offsets spiral(int count) {
    Offsets offsets;
    for (int i = 0; i < count; ++i) {
        const double radius = (i + 1.0) / count;
        offsets.push_back({radius * std::cos(2.399963 * i), radius * std::sin(2.399963 * i)});
    }
    return offsets;
}

const Offsets unit_square{{0, 0}, {1, 0}, {0, 1}, {1, 1}};

constexpr const char* to_view_space = R"(
    float4 whole = float4(position, 1.0);
    float3 at = float3(dot(row0, whole), dot(row1, whole), dot(row2, whole));
    float3 facing = float3(dot(cross(row1.xyz, row2.xyz), normal), dot(cross(row2.xyz, row0.xyz), normal),
                           dot(cross(row0.xyz, row1.xyz), normal));
    if (dot(cross(row0.xyz, row1.xyz), row2.xyz) < 0.0) {
        facing = -facing;
    }
    facing = facing / max(length(facing), 1.0e-30);
)";

constexpr const char* project = R"(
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

constexpr const char* project_from_above = R"(
    float4 place = float4(at, 1.0);
    float4 projected = float4(dot(overhead_u, place), dot(overhead_v, place) * FLIP,
                              0.5 - 0.5 * dot(overhead_h, place), 1.0);
)";

/// Gives `to_eye` and the normal `n`.
constexpr const char* face_the_eye = R"(
    float3 to_eye = normalize(at * (lens.x - 1.0) + float3(0.0, 0.0, lens.x));
    float3 n = normalize(facing + to_eye * 0.0001);
    // Either side is lit. Smooth normals turn a little away at a silhouette, and must not flip there.
    if (dot(n, to_eye) < -0.3) {
        n = -n;
    }
)";

/// Gives `pixel_size`, in view units at `at`, and `texel`: the first of the four that surround this pixel in a target
/// of the shade's size, with `between` from there to it.
constexpr const char* find_texels = R"(
    float pixel_size = view.z * lerp(-at.z, 1.0, sky.w);
    float2 between = PIXEL * frame_size.zw * shade_size.xy - 0.5;
    float2 texel = floor(between);
    between = between - texel;
)";

/// Gives `shade`, from the texels that lie on the surface at `at`. With none there is none.
std::string read_shade() {
    return std::string(find_texels) + "float2 shades = float2(0.0001, 0.0001);" + for_each_tap(unit_square, R"(
        float2 where = clamp(texel + tap, float2(0.0, 0.0), shade_size.xy - 1.0);
        float2 found = FETCH(shade_map, where).xy;
        float2 share = 1.01 - abs(tap - between);
        float same = saturate(1.0 - abs(found.y - at.z) / (pixel_size * 16.0));
        shades = shades + float2(found.x, 1.0) * (share.x * share.y * same * same);
    )") + "float shade = lerp(1.0, shades.x / shades.y, amounts.z);";
}

constexpr const char* material_albedo = R"(
    float3 albedo = base_color.rgb * color.rgb;
    if (sprite.w > 0.0) {
        albedo = albedo * FILTERED.rgb;
    }
)";

// A cap is hatched, and darker at its rim and where two solids meet, as in a drawing.
std::string cap_albedo() {
    return "float4 middle = FETCH(caps_map, PIXEL); float4 nearby = float4(0.0, 0.0, 0.0, 0.0);" +
           for_each_tap(unit_square,
                        "nearby = nearby + 0.25 * SMOOTH(caps_map, (PIXEL + tap - 0.5) * frame_size.zw);") +
           R"(
    alpha = max(middle.a, nearby.a);
    kept = min(kept, alpha - 0.1);
    float stripe = (PIXEL.x - PIXEL.y * FLIP) / (9.0 * view.w);
    float hatch = saturate(1.2 - abs(stripe - floor(stripe) - 0.5) * 6.4 * view.w);
    float3 albedo = nearby.rgb / max(nearby.a, 0.01);
    albedo = albedo * albedo * (1.0 - 0.3 * hatch) * (1.0 - 0.75 * saturate(4.0 * length(nearby - middle)));
)";
}

// A warm key, a cool fill and a rim light turn with the view, so that no side is dark. The sky stays overhead.
std::string light_albedo() {
    return face_the_eye + read_shade() + R"(
    if (surface.w > 0.0) {
        shade = lerp(1.0, shade, lens.z);
        float3 key = float3(-0.45, 0.60, 0.66);
        float grazing = 1.0 - saturate(dot(n, to_eye));
        float3 light = lerp(float3(0.10, 0.095, 0.09), float3(0.24, 0.255, 0.29), dot(n, sky.xyz) * 0.5 + 0.5);
        light = light + float3(0.66, 0.635, 0.59) * saturate(dot(n, key) * 0.9 + 0.1);
        light = light + float3(0.12, 0.135, 0.17) * saturate(dot(n, float3(0.80, -0.10, 0.59)));
        light = light + float3(0.26, 0.28, 0.32) * (grazing * grazing * saturate(dot(n, float3(0.75, 0.45, -0.2))));
        float gloss = 0.07 * pow(max(dot(n, normalize(key + to_eye)), 0.001), 48.0) + 0.02 * grazing * grazing * grazing;
        albedo = (albedo * light + gloss) * shade;
    }
    float3 encoded = pow(max(albedo, float3(0.000001, 0.000001, 0.000001)), float3(0.4545, 0.4545, 0.4545));
    float4 result = float4(lerp(encoded, tint.rgb, tint.a), lerp(1.0, alpha, surface.y));
)";
}

/// Clears the `result` unless the fragment is on the batch's side of the front layer.
constexpr const char* choose_layer = R"(
    float ahead = at.z - FETCH(front_map, PIXEL).x + layer.y * lerp(-at.z, 1.0, lens.x);
    kept = min(kept, min(ahead * layer.x, layer.z - alpha));
    if (kept < 0.0) {
        result = float4(0.0, 0.0, 0.0, 0.0);
    }
)";

std::string mark() {
    return std::string(find_texels) + "float farthest = 1.0e18;" + for_each_tap(unit_square, R"(
        float2 where = clamp(texel + tap, float2(0.0, 0.0), shade_size.xy - 1.0);
        farthest = min(farthest, FETCH(surfaces_map, where).x);
    )") + "float4 result = float4(1.0, saturate((at.z - farthest) / (pixel_size * 3.0) + 2.0), tint.zw);";
}

/// From `uv`, gives `ndc`, the line of sight's `ray` for each unit of depth and its `slope` to the ground, and the
/// point `at` where it meets the ground if `on_ground` is 1.
constexpr const char* meet_ground = R"(
    float2 ndc = (uv * 2.0 - 1.0) * float2(1.0, FLIP);
    float3 start = float3(ndc * view.xy * sky.w, 0.0);
    float3 ray = float3(ndc * view.xy * (1.0 - sky.w), -1.0);
    float slope = dot(ground.xyz, ray);
    float on_ground = 1.0;
    if (abs(slope) < 0.0001) {
        slope = 1.0;
        on_ground = 0.0;
    }
    float away = -dot(ground, float4(start, 1.0)) / slope;
    if (lerp(away, 1.0, sky.w) <= 0.0) {
        away = 1.0;
        on_ground = 0.0;
    }
    float3 at = start + ray * away;
)";

// Lines are a pixel wide at any distance. Each power of ten shows by how large its cells are on screen, so one fades
// into the next, and none is drawn so densely that it would shimmer.
std::string backdrop() {
    return std::string("float2 uv = PIXEL * frame_size.zw;") + meet_ground + read_shade() + R"(
    float2 cell = float2(dot(grid_u, float4(at, 1.0)), dot(grid_v, float4(at, 1.0)));
    float3 right = (float3(1.0, 0.0, 0.0) - ray * (ground.x / slope)) * (pixel_size * view.w);
    float3 above = (float3(0.0, 1.0, 0.0) - ray * (ground.y / slope)) * (pixel_size * view.w);
    float2 per_pixel = float2(length(float2(dot(grid_u.xyz, right), dot(grid_u.xyz, above))),
                              length(float2(dot(grid_v.xyz, right), dot(grid_v.xyz, above)))) + 1.0e-20;
    float ruled = 0.0;)" +
           for_each_tap({{1, 1}, {10, 10}, {100, 100}}, R"(
        float2 near_line = saturate(1.0 - abs(cell - floor(cell / tap + 0.5) * tap) / per_pixel);
        float size = tap.x / length(per_pixel);
        ruled = max(ruled, max(near_line.x, near_line.y) * (0.55 * saturate(size / 24.0 - 0.15) +
                                                            0.45 * saturate(size / 160.0 - 0.2)));
    )") + R"(
    float2 from_center = (cell - grid_places.zw) * amounts.x;
    float fade = saturate(1.0 - dot(from_center, from_center));
    fade = fade * fade * on_ground * saturate(abs(slope) * 12.0);
    float3 shown = lerp(float3(0.150, 0.160, 0.190), float3(0.235, 0.250, 0.290), ndc.y * 0.5 + 0.5);
    shown = lerp(shown, float3(0.285, 0.297, 0.330), fade * 0.8);
    fade = fade * amounts.y;
    float2 on_axis = saturate(1.25 - abs(cell - grid_places.xy) / per_pixel) * fade;
    shown = lerp(shown, float3(0.62, 0.65, 0.70), ruled * fade * 0.36);
    shown = lerp(shown, u_color.rgb, on_axis.y * u_color.a);
    shown = lerp(shown, v_color.rgb, on_axis.x * v_color.a);
    float4 result = float4(shown * lerp(1.0, shade, on_ground * 0.8), 1.0);
)";
}

// Two ways in which the sky is hidden: by what is near on screen, and by what stands overhead, which may be out of
// sight. Each texel of a block of three by three turns the taps its own way, and `blur` averages such a block.
std::string occlusion() {
    return std::string("float2 uv = PIXEL * shade_size.zw;") + meet_ground + R"(
    float4 own = FETCH(surfaces_map, PIXEL);
    float3 n = ground.xyz;
    float present = on_ground * saturate(-slope * 20.0) * saturate(dot(n, sky.xyz));
    if (own.x > -1.0e17) {
        at = start - ray * own.x;
        n = own.yzw;
        present = 1.0;
    }
    float2 block = floor(PIXEL) - 3.0 * floor(PIXEL / 3.0);
    float slant = (block.x * 3.0 + block.y) / 4.5 - 1.0;
    float2 turn = normalize(float2(1.0 - slant * slant, 2.0 * slant));
    turn = float2(turn.x * turn.x - turn.y * turn.y, 2.0 * turn.x * turn.y) * (1.0 - (block.y * 3.0 + block.x) / 20.0);

    float radius = shade_size.y * 0.05;
    float reach = frame_size.y * 0.1 * view.z * lerp(-at.z, 1.0, sky.w);
    float hidden = 0.0;)" +
           for_each_tap(spiral(12), R"(
        float2 where = PIXEL + (turn * tap.x + float2(-turn.y, turn.x) * tap.y) * radius;
        where = floor(clamp(where, float2(0.0, 0.0), shade_size.xy - 1.0)) + 0.5;
        float z = FETCH(surfaces_map, where).x;
        float2 across = (where * shade_size.zw * 2.0 - 1.0) * float2(1.0, FLIP) * view.xy * lerp(-z, 1.0, sky.w);
        float3 to_it = clamp((float3(across, z) - at) / reach, float3(-2.0, -2.0, -2.0), float3(2.0, 2.0, 2.0));
        float span = length(to_it) + 0.01;
        hidden = hidden + saturate(dot(to_it, n) / span - 0.15) * saturate(1.0 - span * span);
    )") + R"(
    float4 whole = float4(at, 1.0);
    float3 from_above = float3(dot(overhead_u, whole), dot(overhead_v, whole), dot(overhead_h, whole));
    float covered = 0.0;)" +
           for_each_tap(spiral(10), R"(
        float2 aside = (turn * tap.x + float2(-turn.y, turn.x) * tap.y) * 0.11;
        float2 where = saturate((from_above.xy + aside) * 0.5 + 0.5) * (texels - 1.0) + 0.5;
        covered = covered + saturate((FETCH(heights_map, where).x - from_above.z) / (length(aside) + 0.01) - 0.8);
    )") + R"(
    float lit = (1.0 - 0.8 * saturate(hidden * 0.24)) * (1.0 - amounts.w * covered * 0.1 * saturate(dot(n, sky.xyz)));
    float4 result = float4(lerp(1.0, lit, present), at.z, 0.0, 0.0);
)";
}

std::string blur() {
    return R"(
    float2 own = FETCH(noisy_map, PIXEL).xy;
    float thickness = 24.0 * view.z * lerp(-own.y, 1.0, sky.w);
    float2 total = float2(own.x, 1.0);)" +
           for_each_tap({{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}, R"(
        float2 where = clamp(PIXEL + tap, float2(0.0, 0.0), shade_size.xy - 1.0);
        float2 found = FETCH(noisy_map, where).xy;
        total = total + float2(found.x, 1.0) * saturate(2.0 - 2.0 * abs(found.y - own.y) / thickness);
    )") + "float4 result = float4(total.x / total.y, own.y, 0.0, 0.0);";
}

// The mask holds coverage, so growing it by the line's width keeps its edges smooth. A place with the mask on most
// sides is a crack or a pinhole, and gets no line. What is hidden gets a faint one.
std::string outline() {
    return R"(
    float2 uv = PIXEL * frame_size.zw;
    float4 own = FETCH(mask_map, PIXEL);
    float2 grown = own.xy;
    float around = 0.0;
    float seam = 0.0;)" +
           for_each_tap(ring(8), R"(
        float2 found = SMOOTH(mask_map, uv + tap * lens.w * frame_size.zw).xy;
        grown = max(grown, found);
        around = around + found.x;
    )") + for_each_tap(ring(4), R"(
        float4 found = SMOOTH(mask_map, uv + tap * (lens.w * 0.45) * frame_size.zw);
        grown = max(grown, found.xy);
        seam = max(seam, length(found.zw * own.x - own.zw * found.x));
    )") + R"(
    float edge = grown.x * saturate(1.4 - 1.4 * own.x) * saturate(4.0 - around * 0.6);
    edge = max(edge, 0.9 * saturate(seam * 3.5 - 0.05));
    float seen = grown.y / max(grown.x, 0.01);
    float4 result = float4(base_color.rgb, edge * lerp(base_color.a, 1.0, saturate(seen)));
)";
}

} // namespace

std::string vertex_body(Stage stage) {
    if (stage == Stage::screen) return "float4 projected = float4(lerp(area.xy, area.zw, corner), 1.0, 1.0);";
    return std::string(to_view_space) + (stage == Stage::mesh ? project : project_from_above);
}

Source source_of(Program program) {
    const auto mesh = [](const std::string& body) { return Source{Stage::mesh, keep_fragment + body, true}; };
    switch (program) {
    case Program::solid: return {Stage::mesh, source_of(Program::cut).fragment};
    case Program::cut: return mesh(material_albedo + light_albedo());
    case Program::layer: return mesh(material_albedo + light_albedo() + choose_layer);
    case Program::cap: return mesh(cap_albedo() + light_albedo());
    case Program::depth: return mesh(face_the_eye + std::string("float4 result = float4(at.z, n);"));
    case Program::height:
        return {Stage::overhead,
                keep_fragment + std::string("float4 result = float4(dot(overhead_h, float4(at, 1.0)), 0.0, 0.0, 0.0);"),
                true};
    case Program::paint: return mesh("float4 result = tint;");
    case Program::mark: return mesh(mark());
    case Program::nothing: break;
    case Program::backdrop: return {Stage::screen, backdrop()};
    case Program::occlusion: return {Stage::screen, "float texels = " + literal(heights_size) + ";" + occlusion()};
    case Program::blur: return {Stage::screen, blur()};
    case Program::outline: return {Stage::screen, outline()};
    }
    return {Stage::screen, "float4 result = float4(0.0, 0.0, 0.0, 0.0);"};
}

} // namespace pickray::viewer::shading
