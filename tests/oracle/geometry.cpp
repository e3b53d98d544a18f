#include "oracle/geometry.hpp"

namespace oracle {

namespace {

std::size_t wrapped(double texel, std::uint32_t size, pr::Wrap wrap) {
    const double n = size;
    const auto modulo = [texel](double period) { return texel - period * std::floor(texel / period); };
    if (wrap == pr::Wrap::clamp) return static_cast<std::size_t>(std::clamp(texel, 0.0, n - 1));
    if (wrap == pr::Wrap::repeat) return static_cast<std::size_t>(modulo(n));
    return static_cast<std::size_t>(std::min(modulo(2 * n), 2 * n - 1 - modulo(2 * n)));
}

template <class Value> double blend(const Geometry& geometry, std::uint32_t triangle, Point weights, Value value) {
    return weights.x * value(geometry.vertex(triangle, 0)) + weights.y * value(geometry.vertex(triangle, 1)) +
           weights.z * value(geometry.vertex(triangle, 2));
}

} // namespace

double sample(const Texture& texture, const pr::Sampler& sampler, pr::Vec2 texcoord, pr::Vec2 texel_shift) {
    const auto& t = sampler.transform;
    const double x = (t[0] * texcoord.x + t[1] * texcoord.y + t[2]) * texture.width + texel_shift.x;
    const double y = (t[3] * texcoord.x + t[4] * texcoord.y + t[5]) * texture.height + texel_shift.y;
    const auto texel = [&](double column, double row) {
        return texture.alpha[wrapped(row, texture.height, sampler.wrap_v) * texture.width +
                             wrapped(column, texture.width, sampler.wrap_u)] /
               255.0;
    };
    if (sampler.sampling == pr::Sampling::nearest) return texel(std::floor(x), std::floor(y));

    const double left = std::floor(x - 0.5);
    const double top = std::floor(y - 0.5);
    const double across = x - 0.5 - left;
    const double down = y - 0.5 - top;
    return (1 - down) * ((1 - across) * texel(left, top) + across * texel(left + 1, top)) +
           down * ((1 - across) * texel(left, top + 1) + across * texel(left + 1, top + 1));
}

pr::Box Geometry::bounds() const {
    pr::Box box;
    for (const Float3& position : positions) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.lower[axis] = std::min<double>(box.lower[axis], position[axis]);
            box.upper[axis] = std::max<double>(box.upper[axis], position[axis]);
        }
    }
    return box;
}

pr::Vec2 Geometry::texcoord(std::uint32_t triangle, Point barycentric) const {
    if (texcoords.empty()) return {};
    return {blend(*this, triangle, barycentric, [this](std::uint32_t v) { return texcoords[v][0]; }),
            blend(*this, triangle, barycentric, [this](std::uint32_t v) { return texcoords[v][1]; })};
}

double Geometry::alpha_margin(std::uint32_t triangle, Point barycentric, pr::Vec2 texel_shift) const {
    for (const Mask& mask : masks) {
        if (triangle < mask.first || triangle - mask.first >= mask.count) continue;
        const pr::Vec2 at = texcoord(triangle, barycentric);
        double alpha = mask.factor;
        if (!mask.texture.alpha.empty()) alpha *= sample(mask.texture, mask.sampler, at, texel_shift);
        if (!vertex_alpha.empty()) {
            alpha *= blend(*this, triangle, barycentric, [this](std::uint32_t v) { return vertex_alpha[v]; });
        }
        if (mask.callback) alpha *= mask.callback({triangle, barycentric.vec3(), at});
        return alpha - mask.cutoff;
    }
    return infinity;
}

pr::MeshDesc describe(const Geometry& geometry) {
    pr::MeshDesc desc;
    desc.topology = geometry.topology;
    desc.positions = pr::strided(geometry.positions);
    if (!geometry.indices.empty()) desc.indices = pr::strided(geometry.indices);
    if (!geometry.bindings.empty()) {
        desc.skin.joints = pr::strided(geometry.bindings, &Binding::joints);
        desc.skin.weights = pr::strided(geometry.bindings, &Binding::weights);
    }
    if (!geometry.extra_bindings.empty()) {
        desc.skin.extra_joints = pr::strided(geometry.extra_bindings, &Binding::joints);
        desc.skin.extra_weights = pr::strided(geometry.extra_bindings, &Binding::weights);
    }
    for (const auto& target : geometry.morph_targets) desc.morph_targets.push_back(pr::strided(target));
    if (!geometry.texcoords.empty()) desc.texcoords = pr::strided(geometry.texcoords);
    if (!geometry.vertex_alpha.empty()) desc.vertex_alpha = pr::strided(geometry.vertex_alpha);
    if (!geometry.faces.empty()) desc.faces = pr::strided(geometry.faces);
    for (const Mask& mask : geometry.masks) {
        pr::Cutout cutout{mask.first, mask.count, mask.cutoff, mask.factor, {}, mask.sampler, mask.callback};
        const Texture& texture = mask.texture;
        if (!texture.alpha.empty()) {
            cutout.map = *pr::AlphaMap::create({pr::strided(texture.alpha), texture.width, texture.height});
        }
        desc.cutouts.push_back(std::move(cutout));
    }
    return desc;
}

PosedVertex pose_vertex(const Geometry& geometry, const Pose& pose, std::size_t vertex) {
    if (!pose.positions.empty()) return {pose.positions[vertex]};
    Point morphed = (pose.rest.empty() ? geometry.positions : pose.rest)[vertex];
    if (pose.morph_weights.empty() && pose.palette.empty()) return {morphed};

    double reach = norm(morphed);
    for (std::size_t target = 0; target < pose.morph_weights.size(); ++target) {
        const Point offset = Point(geometry.morph_targets[target][vertex]) * pose.morph_weights[target];
        morphed = morphed + offset;
        reach += norm(offset);
    }

    Point sum;
    double total = 0;
    double skinned_reach = 0;
    for (const auto* bindings : {&geometry.bindings, &geometry.extra_bindings}) {
        if (bindings->empty() || pose.palette.empty()) continue;
        const Binding& binding = (*bindings)[vertex];
        for (std::size_t i = 0; i < 4; ++i) {
            const double weight = binding.weights[i];
            if (weight == 0) continue;
            const Affine joint = Affine::from(pose.palette[binding.joints[i]]);
            sum = sum + joint.point(morphed) * weight;
            skinned_reach += (joint.stretch() * reach + norm(joint.origin)) * weight;
            total += weight;
        }
    }
    constexpr double slack = 4 * float_step;
    if (total == 0) return {morphed, slack * reach};
    return {sum * (1 / total), slack * skinned_reach / total};
}

} // namespace oracle
