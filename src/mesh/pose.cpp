#include "mesh/pose.hpp"

#include "math/affine.hpp"
#include "math/errors.hpp"

namespace pickray::detail {
namespace {

F4 to_float(Vec3 v) { return F4::of(static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0); }

Error too_far(const char* argument) {
    return refuse(ErrorCode::limit_exceeded, argument, " could take a vertex beyond ", max_coordinate);
}

/// Zero, unless the palette takes the whole mesh far away for its size.
Vec3 choose_origin(const MeshData& mesh, std::span<const Mat4> palette) {
    Box centers;
    for (const SkinBounds::JointBox& box : mesh.rig().skin_bounds().joints) {
        const Vec3 center = to_double(point_of(box.center));
        const Vec3 posed = box.joint < palette.size() ? transform_point(palette[box.joint], center) : center;
        centers = merge(centers, {posed, posed});
    }
    const bool far_off = max_norm(centers.center()) > 16 * std::max(max_norm(centers.size()), mesh.rest().extent());
    return far_off ? centers.center() : Vec3{};
}

} // namespace

Result<Pose> Pose::with_palette(const MeshData& mesh, std::span<const Mat4> palette) const {
    const Buffers& buffers = mesh.buffers();
    if (buffers.influences.empty()) return refuse(ErrorCode::invalid_argument, "the object's mesh has no skin to pose");
    if (palette.size() < buffers.joint_count) {
        return refuse(ErrorCode::out_of_range, "palette has ", palette.size(), " matrices, but the skin uses joint ",
                      buffers.joint_count - 1);
    }
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (!is_affine(palette[i])) return check_affine(palette[i], text("palette[", i, "]")).error();
    }

    Pose pose;
    pose.morphs_ = morphs_;
    pose.origin_ = choose_origin(mesh, palette.first(buffers.joint_count));
    pose.max_scale_ = 0;
    pose.joints_.resize(buffers.joint_count + 1);
    const Mat4 identity;
    for (const SkinBounds::JointBox& used : mesh.rig().skin_bounds().joints) {
        const Mat4& matrix = used.joint < buffers.joint_count ? palette[used.joint] : identity;
        const Affine joint = Affine::from(matrix);
        const Vec3 offset = joint.offset - pose.origin_;
        pose.max_scale_ = std::max(pose.max_scale_, joint.max_scale());
        pose.translation_ = std::max(pose.translation_, max_norm(offset));
        if (!(pose.max_scale_ <= max_coordinate && max_norm(offset) <= max_coordinate)) return too_far("palette");
        const auto column = [&matrix](std::size_t i) { return to_float({matrix(0, i), matrix(1, i), matrix(2, i)}); };
        pose.joints_[used.joint] = {{column(0), column(1), column(2), to_float(offset)}};
    }
    return std::move(pose).finish(mesh, "palette");
}

Result<Pose> Pose::with_morph_weights(const MeshData& mesh, std::span<const double> weights) const {
    const std::size_t targets = mesh.buffers().morph_targets.size();
    if (weights.size() != targets) {
        return refuse(ErrorCode::invalid_argument, "weights has ", weights.size(),
                      " numbers, but the object's mesh has ", targets, " morph targets");
    }
    Pose pose = *this;
    pose.morphs_.clear();
    for (std::uint32_t i = 0; i < targets; ++i) {
        if (!std::isfinite(weights[i])) {
            return refuse(ErrorCode::not_finite, "weights[", i, "] is not finite (", weights[i], ")");
        }
        if (std::abs(weights[i]) > max_coordinate) return too_far("weights");
        if (weights[i] != 0) pose.morphs_.push_back({i, static_cast<float>(weights[i])});
    }
    return std::move(pose).finish(mesh, "weights");
}

Result<Pose> Pose::finish(const MeshData& mesh, const char* argument) && {
    if (mesh.buffers().geometry.vertex_count == 0) return Pose{};
    double morphed = mesh.rest().extent();
    for (const Morph& morph : morphs_) {
        morphed += std::abs(morph.weight) * max_norm(mesh.rig().skin_bounds().morph_offsets[morph.target].as_double());
    }
    const double terms = max_scale_ * morphed + translation_;
    if (std::max(terms, morphed) > max_coordinate) return too_far(argument);
    // A vertex is rounded twice for each morph and up to 16 times in skinning, and its bounds as often again.
    margin_ = static_cast<float>(static_cast<double>(32 + 4 * morphs_.size()) * float_roundoff * terms);
    return std::move(*this);
}

Float3 Pose::position(const Buffers& buffers, std::uint32_t vertex) const {
    F4 point = F4::load_point(buffers.geometry.position(vertex));
    for (const Morph& morph : morphs_) {
        point = point + F4::load_point(buffers.morph_targets[morph.target].at(vertex)) * F4::splat(morph.weight);
    }
    if (joints_.empty()) return point_of(point);

    std::array<double, 8> weights;
    std::array<const Joint*, 8> joints;
    std::size_t count = 0;
    double sum = 0;
    buffers.for_each_influence(vertex, [&](std::size_t joint, double weight) {
        PICKRAY_ASSERT(count < joints.size() && joint + 1 < joints_.size() && weight > 0);
        sum += weights[count] = weight;
        joints[count++] = &joints_[joint];
    });
    if (count == 0) return point_of(joints_.back().point(point));
    F4 posed = F4::splat(0);
    for (std::size_t i = 0; i < count; ++i) {
        posed = posed + joints[i]->point(point) * F4::splat(static_cast<float>(weights[i] / sum));
    }
    return point_of(posed);
}

FloatBox Pose::bounds(const SkinBounds& skin_bounds) const {
    FloatBox bounds;
    if (skin_bounds.joints.empty()) return bounds;
    F4 shift = F4::splat(0);
    F4 swell = F4::splat(0);
    for (const Morph& morph : morphs_) {
        const FloatBox& offsets = skin_bounds.morph_offsets[morph.target];
        const F4 half_weight = F4::splat(morph.weight / 2);
        shift = shift + (offsets.lower + offsets.upper) * half_weight;
        swell = swell + (offsets.upper - offsets.lower) * abs(half_weight);
    }
    for (const SkinBounds::JointBox& box : skin_bounds.joints) {
        F4 center = box.center + shift;
        F4 half = box.half_size + swell;
        if (!joints_.empty()) {
            const Joint& joint = joints_[box.joint];
            center = joint.point(center);
            half = abs(joint.columns[0]) * half.broadcast<0>() + abs(joint.columns[1]) * half.broadcast<1>() +
                   abs(joint.columns[2]) * half.broadcast<2>();
        }
        bounds.grow({center - half, center + half});
    }
    return {bounds.lower - F4::splat(margin_), bounds.upper + F4::splat(margin_)};
}

} // namespace pickray::detail
