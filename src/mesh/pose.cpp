#include "mesh/pose.hpp"

#include "math/affine.hpp"
#include "math/errors.hpp"

#include <algorithm>

namespace pickray::detail {
namespace {

F4 to_float(Vec3 v) { return F4::of(static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0); }

Error too_far(const char* argument) {
    return refuse(ErrorCode::limit_exceeded, argument, " could take a vertex beyond ", max_coordinate);
}

/// Zero, unless the palette takes the whole mesh far away for its size.
Vec3 choose_origin(const Rest& rest, std::span<const Mat4> palette) {
    Box centers;
    for (const SkinBounds::JointBox& box : rest.skin_bounds().joints) {
        const Vec3 center = to_double(point_of(box.center));
        const Vec3 posed = box.joint < palette.size() ? transform_point(palette[box.joint], center) : center;
        centers = merge(centers, {posed, posed});
    }
    const bool far_off = max_norm(centers.center()) > 16 * std::max(max_norm(centers.size()), rest.extent());
    return far_off ? centers.center() : Vec3{};
}

} // namespace

Result<Pose> Pose::with_palette(const Rest& rest, std::span<const Mat4> palette) const {
    const Buffers& buffers = rest.mesh.buffers();
    if (buffers.influences.empty()) return refuse(ErrorCode::invalid_argument, "the object's mesh has no skin to pose");
    if (palette.size() < buffers.joint_count) {
        return refuse(ErrorCode::out_of_range, "palette has ", palette.size(), " matrices, but the skin uses joint ",
                      buffers.joint_count - 1);
    }
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (!is_affine(palette[i])) return check_affine(palette[i], text("palette[", i, "]")).error();
    }

    Pose pose;
    pose.weights_ = weights_;
    pose.dense_ = dense_;
    pose.origin_ = choose_origin(rest, palette.first(buffers.joint_count));
    pose.max_scale_ = 0;
    pose.joints_.resize(buffers.joint_count + 1);
    const Mat4 identity;
    for (const SkinBounds::JointBox& used : rest.skin_bounds().joints) {
        const Mat4& matrix = used.joint < buffers.joint_count ? palette[used.joint] : identity;
        const Affine joint = Affine::from(matrix);
        const Vec3 offset = joint.offset - pose.origin_;
        pose.max_scale_ = std::max(pose.max_scale_, joint.max_scale());
        pose.translation_ = std::max(pose.translation_, max_norm(offset));
        if (!(pose.max_scale_ <= max_coordinate && max_norm(offset) <= max_coordinate)) return too_far("palette");
        const auto column = [&matrix](std::size_t i) { return to_float({matrix(0, i), matrix(1, i), matrix(2, i)}); };
        pose.joints_[used.joint] = {{column(0), column(1), column(2), to_float(offset)}};
    }
    return std::move(pose).finish(rest, "palette");
}

Result<Pose> Pose::with_morph_weights(const Rest& rest, std::span<const double> weights) const {
    const Morphs& morphs = rest.mesh.buffers().morphs;
    const std::size_t targets = morphs.count();
    if (weights.size() != targets) {
        return refuse(ErrorCode::invalid_argument, "weights has ", weights.size(),
                      " numbers, but the object's mesh has ", targets, " morph targets");
    }
    Pose pose = *this;
    pose.weights_.assign(targets, 0);
    pose.dense_.clear();
    for (std::uint32_t i = 0; i < targets; ++i) {
        if (!std::isfinite(weights[i])) {
            return refuse(ErrorCode::not_finite, "weights[", i, "] is not finite (", weights[i], ")");
        }
        if (std::abs(weights[i]) > max_coordinate) return too_far("weights");
        pose.weights_[i] = static_cast<float>(weights[i]);
    }
    for (std::uint32_t place = 0; place < morphs.dense().size(); ++place) {
        const float weight = pose.weights_[morphs.dense()[place].target];
        if (weight != 0) pose.dense_.push_back({place, weight});
    }
    if (std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == 0; })) pose.weights_.clear();
    return std::move(pose).finish(rest, "weights");
}

Result<Pose> Pose::over(const Rest& rest) const { return Pose(*this).finish(rest, "positions, in the object's pose,"); }

void Pose::for_each_morph(const SkinBounds& skin_bounds, const auto& action) const {
    if (weights_.empty()) return;
    for (const Morph& morph : dense_) action(skin_bounds.dense_offsets[morph.place], morph.weight);
    for (const SkinBounds::SparseBox& box : skin_bounds.sparse_offsets) {
        if (weights_[box.target] != 0) action(box.offsets, weights_[box.target]);
    }
}

Result<Pose> Pose::finish(const Rest& rest, const char* argument) && {
    if (at_rest() || rest.geometry().vertex_count == 0) return Pose{};
    double morphed = rest.extent();
    std::size_t morph_count = 0;
    for_each_morph(rest.skin_bounds(), [&](const FloatBox& offsets, float weight) {
        morphed += std::abs(weight) * max_norm(offsets.as_double());
        ++morph_count;
    });
    const double terms = max_scale_ * morphed + translation_;
    if (std::max(terms, morphed) > max_coordinate) return too_far(argument);
    // A vertex is rounded twice for each morph and up to 16 times in skinning, and its bounds as often again.
    margin_ = static_cast<float>(static_cast<double>(32 + 4 * morph_count) * float_roundoff * terms);
    return std::move(*this);
}

// Targets are added in their order, so the sum is the same whichever of them are sparse.
PICKRAY_INLINE F4 Pose::with_morphs(const Morphs& morphs, F4 point, std::uint32_t vertex) const {
    std::span<const Morphs::Offset> sparse;
    if (morphs.has_sparse()) sparse = morphs.sparse_at(vertex);
    const auto add_sparse_before = [&](std::uint32_t target) {
        for (; !sparse.empty() && sparse.front().target < target; sparse = sparse.subspan(1)) {
            point = point + F4::load_point(&sparse.front().offset) * F4::splat(weights_[sparse.front().target]);
        }
    };
    for (const Morph& morph : dense_) {
        const Morphs::Dense& dense = morphs.dense()[morph.place];
        add_sparse_before(dense.target);
        point = point + F4::load_point(dense.offsets.at(vertex)) * F4::splat(morph.weight);
    }
    add_sparse_before(morphs.count());
    return point;
}

Float3 Pose::position(const Buffers& buffers, const Geometry& geometry, std::uint32_t vertex) const {
    F4 point = F4::load_point(geometry.position(vertex));
    if (!weights_.empty()) point = with_morphs(buffers.morphs, point, vertex);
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
    for_each_morph(skin_bounds, [&](const FloatBox& offsets, float weight) {
        const F4 half_weight = F4::splat(weight / 2);
        shift = shift + (offsets.lower + offsets.upper) * half_weight;
        swell = swell + (offsets.upper - offsets.lower) * abs(half_weight);
    });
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
