#include "cli/render/paint.hpp"

#include <array>
#include <cmath>

namespace pickray::cli {
namespace {

template <std::size_t N>
std::array<double, N> interpolate(const std::vector<std::array<float, N>>& attribute, const Hit& hit) {
    std::array<double, N> sum{};
    for (std::size_t corner = 0; corner < hit.vertex_count; ++corner) {
        for (std::size_t i = 0; i < N; ++i) sum[i] += attribute[hit.vertices[corner]][i] * hit.barycentric[corner];
    }
    return sum;
}

/// The texel that the whole number `cell` stands for, among `count`.
std::size_t wrap_cell(double cell, double count, Wrap wrap) {
    const auto modulo = [cell](double period) { return cell - period * std::floor(cell / period); };
    if (wrap == Wrap::repeat) cell = modulo(count);
    if (wrap == Wrap::mirror) cell = count - 0.5 - std::abs(modulo(2 * count) - (count - 0.5));
    return static_cast<std::size_t>(std::fmin(std::fmax(cell, 0), count - 1));
}

Paint sample_texture(const io::Image& image, const Sampler& sampler, std::array<double, 2> texcoord) {
    const auto& t = sampler.transform;
    Vec2 place{(t[0] * texcoord[0] + t[1] * texcoord[1] + t[2]) * image.width,
               (t[3] * texcoord[0] + t[4] * texcoord[1] + t[5]) * image.height};
    if (!std::isfinite(place.x + place.y)) place = {};
    place =
        sampler.sampling == Sampling::linear ? place - Vec2{0.5, 0.5} : Vec2{std::floor(place.x), std::floor(place.y)};
    std::array<double, 4> sum{};
    for (const double y : {std::floor(place.y), std::floor(place.y) + 1}) {
        for (const double x : {std::floor(place.x), std::floor(place.x) + 1}) {
            const double share = (1 - std::abs(place.x - x)) * (1 - std::abs(place.y - y));
            const std::size_t texel =
                wrap_cell(y, image.height, sampler.wrap_v) * image.width + wrap_cell(x, image.width, sampler.wrap_u);
            for (std::size_t i = 0; i < 4; ++i) sum[i] += share * image.rgba[4 * texel + i];
        }
    }
    return {from_srgb(sum[0], sum[1], sum[2]), sum[3] / 255};
}

} // namespace

Paint paint_at(const io::Part& part, const Hit& hit) {
    Paint paint;
    if (is_textured(part)) {
        paint = sample_texture(*part.material.texture, part.material.sampler, interpolate(part.texcoords, hit));
    }
    if (part.colors.empty()) return paint;
    const auto [red, green, blue, alpha] = interpolate(part.colors, hit);
    return {tinted(paint.color, {red, green, blue}), paint.alpha * alpha};
}

} // namespace pickray::cli
