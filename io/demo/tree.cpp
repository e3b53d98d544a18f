#include "demo/figures.hpp"
#include "demo/modelling.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace pickray::io::detail::demo {
namespace {

struct Crown {
    Vec3 center;
    double radius = 0;
    int leaves = 0;
};

constexpr std::array<Crown, 3> crowns{
    {{{0.1, 3.2, 0}, 0.62, 70}, {{-0.95, 2.45, 0.15}, 0.36, 40}, {{0.85, 2.2, 0.35}, 0.3, 34}}};

/// The stalk is at v = 0 and the tip at v = 1. `across` is the distance from the midrib, in u.
std::array<std::uint8_t, 4> leaf_texel(double across, double v) {
    const double along = std::clamp((v - 0.12) / 0.86, 0.0, 1.0);
    const double vein = std::cos(2 * pi * 5 * (along - 0.8 * across));
    const double blade = 0.42 * std::sin(pi * std::pow(along, 0.72)) * (1 + 0.07 * vein);
    const double stalk = v < 0.5 ? 0.03 : 0;
    const double alpha = 0.5 + (std::max(blade, stalk) - across - 0.012) * 60;
    const double pale = across < 0.018 || vein > 0.96 ? 1 : 0.72 + 0.2 * along;
    const auto byte = [](double value) { return static_cast<std::uint8_t>(255 * std::clamp(value, 0.0, 1.0)); };
    return {byte(pale), byte(0.4 + 0.6 * pale), byte(pale), byte(alpha)};
}

std::shared_ptr<const Image> leaf_texture() {
    constexpr std::uint32_t side = 128;
    Image image{side, side, {}};
    for (std::uint32_t row = 0; row < side; ++row) {
        for (std::uint32_t column = 0; column < side; ++column) {
            const auto texel = leaf_texel(std::abs((column + 0.5) / side - 0.5), (row + 0.5) / side);
            image.rgba.insert(image.rgba.end(), texel.begin(), texel.end());
        }
    }
    return std::make_shared<const Image>(std::move(image));
}

/// A card that grows along y and faces z, folded at the midrib.
Part leaf_card() {
    Part card;
    for (const float v : {0.0F, 1.0F}) {
        for (const float u : {0.0F, 0.5F, 1.0F}) {
            const float x = 0.62F * (u - 0.5F);
            card.positions.push_back({x, v, 0.3F * std::abs(x)});
            card.normals.push_back({0.56F * (0.5F - u), 0, x == 0 ? 1 : 0.96F});
            card.texcoords.push_back({u, v});
        }
    }
    card.indices = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4};
    card.material = {.color = linear_color(palette::leaf),
                     .texture = leaf_texture(),
                     .sampler = {.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp},
                     .alpha_mode = AlphaMode::mask};
    return card;
}

/// Leaves lie like tiles: out from the crown's centre and drooping, each turned a little differently.
Mat4 leaf_placement(const Crown& crown, int i) {
    // The lowest fifth of the sphere stays bare.
    const Vec3 outward = spread_on_sphere(i, crown.leaves * 5 / 4);
    const double heading = std::atan2(outward.x, outward.z) + 0.4 * std::sin(i * 7.3);
    const double droop = 0.55 + 0.95 * std::acos(outward.y) + 0.25 * std::sin(i * 3.1);
    const double size = 0.72 + 0.1 * std::sin(i * 5.7);
    return translation(crown.center + outward * crown.radius) * rotation({0, 1, 0}, heading) *
           rotation({1, 0, 0}, droop) * rotation({0, 1, 0}, pi + 0.4 * std::sin(i * 1.9)) * scaling({size, size, size});
}

Part trunk() {
    const Vec3 top = crowns[0].center;
    const Curve stem = [&](double t) { return top * t + Vec3{0.14 * std::sin(2 * pi * t), 0, 0}; };
    Part wood = tube(
        stem, [](double t) { return 0.07 + 0.08 * (1 - t) + 0.1 * std::pow(1 - t, 8); }, 24);
    for (std::size_t i = 1; i < crowns.size(); ++i) {
        const Vec3 fork = stem(0.5 - 0.08 * static_cast<double>(i));
        const Vec3 reach = crowns[i].center - fork;
        append(wood, tube(
                         [&](double t) {
                             return fork + Vec3{reach.x * t, reach.y * t * (1 + t) / 2, reach.z * t};
                         },
                         [](double t) { return 0.08 - 0.04 * t; }));
    }
    return painted(wood, palette::bark);
}

} // namespace

void add_tree(Document& document, Vec3 foot) {
    add_object(document, "trunk", trunk(), {foot});
    Node& leaves = document.nodes[add_object(document, "leaf", leaf_card(), {foot})];
    for (const Crown& crown : crowns) {
        for (int i = 0; i < crown.leaves; ++i) leaves.instances.push_back(leaf_placement(crown, i));
    }
}

} // namespace pickray::io::detail::demo
