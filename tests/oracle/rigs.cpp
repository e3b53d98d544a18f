#include "oracle/meshes.hpp"

namespace oracle {

namespace {

// The sphere round a mesh at rest, which gives its attributes their scale.
struct Extent {
    Point center;
    double radius = 0;

    explicit Extent(const Geometry& geometry) {
        const pr::Box box = geometry.bounds();
        center = (Point(box.lower) + box.upper) * 0.5;
        radius = std::max(norm(center - box.lower), 1e-20);
    }

    // From -1 to 1.
    [[nodiscard]] double along(Point axis, Point position) const { return inner(axis, position - center) / radius; }
};

float to_float(double value) { return static_cast<float>(value); }

Texture random_texture(Random& random) {
    Texture texture{1 + random.below(9), 1 + random.below(9), {}};
    texture.alpha.resize(std::size_t{texture.width} * texture.height);
    for (std::uint8_t& alpha : texture.alpha) {
        alpha = static_cast<std::uint8_t>(random.one_of<std::uint32_t>({0, 255, 255, random.below(256)}));
    }
    return texture;
}

Mask random_mask(Random& random, std::uint32_t first, std::uint32_t count) {
    Mask mask{first, count, random.one_of({0.5, 0.3, pr::blend_cutoff}), random.one_of({1.0, 1.0, 0.8})};
    if (random.chance(0.85)) mask.texture = random_texture(random);
    const auto wrap = [&random] { return random.one_of({pr::Wrap::repeat, pr::Wrap::clamp, pr::Wrap::mirror}); };
    mask.sampler = {random.one_of({pr::Sampling::linear, pr::Sampling::nearest}), wrap(), wrap()};
    if (random.chance(0.5)) {
        for (double& element : mask.sampler.transform) element = random.between(-1.5, 1.5);
    }
    if (random.chance(0.25)) {
        mask.callback = [](const pr::AlphaSample& at) {
            return 0.7 + 0.3 * std::sin(at.primitive + 5 * at.barycentric.y + 2 * at.texcoord.x - at.texcoord.y);
        };
    }
    return mask;
}

} // namespace

void add_skin(Random& random, Geometry& geometry, std::uint32_t joints, std::uint32_t influences) {
    const Extent extent(geometry);
    const Point spine = random.direction();
    const double strays = random.one_of({0.0, 0.0, 0.02});
    geometry.joint_count = joints;
    geometry.bindings.resize(geometry.positions.size());
    geometry.extra_bindings.resize(influences > 4 ? geometry.positions.size() : 0);
    for (std::size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        if (random.chance(strays)) continue;
        const double place = (extent.along(spine, geometry.positions[vertex]) + 1) / 2 * (joints - 1);
        const double total = random.one_of({1.0, 0.25, 3.0});
        const std::uint32_t first_slot = random.below(influences);
        for (std::uint32_t i = 0; i < influences; ++i) {
            const double joint = std::floor(place) + 1 + i - influences / 2.0;
            const std::uint32_t slot = (first_slot + i) % influences;
            Binding& binding = (slot < 4 ? geometry.bindings : geometry.extra_bindings)[vertex];
            const auto nearest = static_cast<std::uint32_t>(std::clamp(joint, 0.0, joints - 1.0));
            binding.joints[slot % 4] =
                static_cast<std::uint16_t>(random.chance(strays) ? random.below(joints) : nearest);
            binding.weights[slot % 4] = to_float(total * std::max(0.0, 0.45 * influences - std::abs(joint - place)));
        }
    }
}

void add_morph_targets(Random& random, Geometry& geometry, std::uint32_t targets) {
    const Extent extent(geometry);
    for (std::uint32_t target = 0; target < targets; ++target) {
        const Point axis = random.direction();
        const Point push = random.point() * (0.5 * extent.radius);
        const double from = random.one_of({-2.0, 0.0, 0.3});
        std::vector<Float3>& offsets = geometry.morph_targets.emplace_back();
        for (const Float3& position : geometry.positions) {
            const double along = extent.along(axis, position);
            offsets.push_back((push * (along > from ? std::sin(3 * (along - from)) : 0)).floats());
        }
    }
}

void add_cutouts(Random& random, Geometry& geometry) {
    const Extent extent(geometry);
    const Affine axes = random.turn();
    const bool has_vertex_alpha = random.chance(0.4);
    for (const Float3& position : geometry.positions) {
        geometry.texcoords.push_back({to_float(0.5 + 2.5 * extent.along(axes.x, position)),
                                      to_float(0.5 + 2.5 * extent.along(axes.y, position))});
        if (has_vertex_alpha) geometry.vertex_alpha.push_back(to_float(random.between(0.4, 1)));
    }
    const std::uint32_t triangles = geometry.primitive_count();
    std::uint32_t first = random.chance(0.5) ? 0 : random.below(triangles / 4 + 1);
    for (int range = 0; range < 3 && first < triangles; ++range) {
        const std::uint32_t count = random.chance(0.3) ? triangles - first : 1 + random.below(triangles - first);
        geometry.masks.push_back(random_mask(random, first, count));
        first += count + random.below(2);
    }
    if (random.chance(0.5)) std::reverse(geometry.masks.begin(), geometry.masks.end());
}

std::vector<pr::Mat4> random_palette(Random& random, const Geometry& geometry) {
    const Extent extent(geometry);
    const bool wild = random.chance(0.25);
    std::vector<pr::Mat4> palette;
    const Affine root = shifted(random.point() * (0.5 * extent.radius));
    Affine limb = root * random.turn();
    const double bend = 3.0 / static_cast<double>(geometry.joint_count + 2);
    for (std::size_t joint = 0; joint < geometry.joint_count; ++joint) {
        limb = limb * shifted(random.point() * (0.2 * bend * extent.radius));
        limb = limb * random.turn(bend);
        const double squash = wild ? random.one_of({1.0, 1.0, 1.7, -1.0, 0.0}) : random.between(0.9, 1.1);
        palette.push_back((shifted(extent.center) * limb * scaled(squash, 1, 1) * shifted(extent.center * -1)).mat4());
    }
    return palette;
}

std::vector<float> random_morph_weights(Random& random, const Geometry& geometry) {
    std::vector<float> weights(geometry.morph_targets.size());
    for (float& weight : weights) weight = random.chance(0.25) ? 0 : to_float(random.between(-1, 1.5));
    return weights;
}

std::vector<Float3> random_positions(Random& random, const Geometry& geometry) {
    const Extent extent(geometry);
    const Point axis = random.direction();
    const Point center = extent.center + random.point() * extent.radius;
    std::vector<Float3> positions = geometry.positions;
    for (Float3& position : positions) {
        const Affine twist = turned(axis, 2 * extent.along(axis, position));
        position = (center + twist.direction(Point(position) - extent.center)).floats();
    }
    return positions;
}

} // namespace oracle
