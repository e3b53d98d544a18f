#include "cli/render/shader.hpp"

#include "cli/render/paint.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace pickray::cli {
namespace {

template <std::size_t N> Vec3 first_three(const std::array<float, N>& values) {
    return {values[0], values[1], values[2]};
}

/// Steps of the golden angle keep the hues of neighbouring numbers far apart.
Color object_color(std::size_t number) {
    const double hue = 4.0 + 2.399963229728653 * static_cast<double>(number);
    const double lightness = 172 + 14 * std::sin(0.9 * static_cast<double>(number));
    const auto channel = [&](double offset) { return lightness + 62 * std::cos(hue - offset); };
    return from_srgb(channel(0), channel(2.094), channel(4.189));
}

/// By the cofactors, which also serve a matrix that flattens. The sign and the length are of no use.
Vec3 transform_normal(const Mat4& matrix, Vec3 normal) {
    const Vec3 x = transform_direction(matrix, {1, 0, 0});
    const Vec3 y = transform_direction(matrix, {0, 1, 0});
    const Vec3 z = transform_direction(matrix, {0, 0, 1});
    return cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
}

Vec3 skinned_normal(const io::Part& part, std::span<const Mat4> palette, std::uint32_t vertex) {
    const Vec3 normal = first_three(part.normals[vertex]);
    if (palette.empty() || part.joints.empty()) return normal;
    Vec3 sum;
    for (std::size_t i = 0; i < 4; ++i) {
        const std::size_t joint = part.joints[vertex][i];
        if (joint < palette.size()) sum = sum + transform_normal(palette[joint], normal) * part.weights[vertex][i];
    }
    return sum;
}

/// As a draughtsman marks a section, with lines that slant across the picture.
Color hatched(Color color, Vec2 cursor) {
    const double from_line = std::abs(std::remainder(cursor.x + cursor.y, 10.0));
    return color * (0.45 + 0.35 * std::clamp(from_line - 0.5, 0.0, 1.0));
}

bool shows_materials(const app::Stage& stage, app::Stage::Parts parts) {
    for (std::uint64_t part = parts.first; part < parts.end; ++part) {
        if (is_textured(*stage.object(part).geometry)) return true;
    }
    return stage.model(parts.first).file.empty();
}

} // namespace

Shader::Shader(const Sight& sight) : sight_(sight), casting_shadows_(sight.filter) {
    casting_shadows_.accept_hit = [this](const Hit& hit) { return opacity(hit) >= 0.5; };
    for (std::size_t number = 0; colors_.size() < sight.stage.size(); ++number) {
        const app::Stage::Parts parts = sight.stage.parts_with(colors_.size());
        colors_.resize(static_cast<std::size_t>(parts.end),
                       shows_materials(sight.stage, parts) ? std::nullopt : std::optional(object_color(number)));
    }

    // Rays give the picture's axes whatever the camera's handedness and conventions.
    const Viewport& area = sight.camera.viewport();
    const auto ray_at = [&](double across, double down) {
        return sight.camera.ray_at(Vec2{area.x + across * area.width, area.y + down * area.height} /
                                   sight.camera.options().pixel_scale);
    };
    const Ray middle = ray_at(0.5, 0.5);
    const auto towards = [&](const Ray& ray) {
        return normalize((ray.origin - middle.origin) + (ray.direction - middle.direction));
    };
    up_ = towards(ray_at(0.5, 0.4));
    to_light_ = normalize(0.75 * towards(ray_at(0.4, 0.5)) + 0.7 * up_ - middle.direction);
}

Color Shader::shade(const Hit& hit, Vec2 cursor) const {
    const Color base = base_color(hit);
    if (hit.kind == HitKind::cap) return hatched(base, cursor);
    if (hit.kind != HitKind::surface) return base;

    const Vec3 to_eye = -sight_.camera.ray_at(cursor).direction;
    const Vec3 facing = dot(hit.normal, to_eye) < 0 ? -hit.normal : hit.normal;
    // A file's normals may be missing, zero, reversed or left behind by a morph: use them only near the true one.
    const Vec3 smooth = smooth_normal(hit);
    const double agreement = dot(smooth, facing);
    const Vec3 normal = std::abs(agreement) > 0.5 ? smooth * std::copysign(1.0, agreement) : facing;

    const Color sky = Color{0.86, 0.93, 1.08} * (0.25 + 0.14 * dot(normal, up_) + 0.12 * dot(normal, to_eye));
    const double lit = dot(normal, to_light_);
    if (lit <= 0) return tinted(base, sky);
    const double sun = in_shadow(hit, cursor, facing) ? 0.15 : 1;
    const double gloss = 0.1 * std::pow(std::max(dot(normal, normalize(to_light_ + to_eye)), 0.0), 48);
    return tinted(base, sky + Color{0.76, 0.71, 0.62} * (sun * lit)) + Color{1, 1, 1} * (sun * gloss);
}

Vec3 Shader::smooth_normal(const Hit& hit) const {
    const io::Part& part = *sight_.stage.object(hit.user_data).geometry;
    if (part.normals.empty()) return {};
    const Placement& placement = sight_.stage.placement(hit.user_data);
    Vec3 sum;
    for (std::size_t i = 0; i < 3; ++i) {
        sum = sum + skinned_normal(part, placement.palette, hit.vertices[i]) * hit.barycentric[i];
    }
    return normalize(transform_normal(placement.transform, sum));
}

Color Shader::base_color(const Hit& hit) const {
    if (const std::optional<Color>& color = colors_[static_cast<std::size_t>(hit.user_data)]) return *color;
    const io::Part& part = *sight_.stage.object(hit.user_data).geometry;
    // A cap has no vertices to take a colour from.
    if (hit.kind == HitKind::cap) return first_three(part.material.color);
    return tinted(first_three(part.material.color), paint_at(part, hit).color);
}

double Shader::opacity(const Hit& hit) const {
    const auto index = static_cast<std::size_t>(hit.user_data);
    const io::Part& part = *sight_.stage.object(hit.user_data).geometry;
    if (colors_[index] || hit.kind == HitKind::cap || !app::is_blended(part)) return 1;
    const double alpha =
        sight_.stage.placement(hit.user_data).alpha_factor.value_or(part.material.color[3]) * paint_at(part, hit).alpha;
    return alpha > 1 - blend_cutoff ? 1 : std::max(alpha, 0.0);
}

bool Shader::in_shadow(const Hit& hit, Vec2 cursor, Vec3 facing) const {
    // Start a pixel's width above the surface, which clears it at any scale.
    const Ray beside = sight_.camera.ray_at(cursor + Vec2{1 / sight_.camera.options().pixel_scale, 0});
    const double pixel = length(cross(hit.position - beside.origin, beside.direction));
    return sight_.stage.scene.raycast_any({hit.position + facing * pixel, to_light_}, casting_shadows_);
}

} // namespace pickray::cli
