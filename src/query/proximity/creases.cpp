#include "bvh/traversal.hpp"
#include "query/proximity/facet.hpp"
#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

/// Compares each triangle that has an edge with one that is known to. False once the edge is a crease.
class DihedralTest final : public PrimitiveSink {
public:
    DihedralTest(const Object& object, const std::array<Float3, 3>& corners, double angle)
        : object_(object), from_(corners[0]), to_(corners[1]), tip_(corners[2]), angle_(angle), own_(wing(tip_)) {}

    [[nodiscard]] bool has_neighbor() const { return has_neighbor_; }

    bool take(const Primitive& other) override {
        const auto& corners = other.corners;
        const auto has = [&](const Float3& point) {
            return std::count_if(corners.begin(), corners.end(),
                                 [&](const Float3& corner) { return meet(corner, point); }) == 1;
        };
        if (!has(from_) || !has(to_)) return true;
        const Float3 tip = *std::find_if(corners.begin(), corners.end(), [this](const Float3& point) {
            return !meet(point, from_) && !meet(point, to_);
        });
        // The triangle itself, or the copy of it that makes a surface two-sided.
        if (meet(tip, tip_)) return true;
        const Vec3 across = wing(tip);
        const std::optional<Vec3> out = unit(across);
        const std::optional<Vec3> in = unit(-own_);
        if (!out || !in) return true;

        has_neighbor_ = true;
        // Rounding its corners to float bends a flat polygon by this much, which for a sliver has no bound.
        const double angle_error =
            position_error_of(object_) / dot(across, *out) + position_error_of(object_) / -dot(own_, *in);
        return std::atan2(length(cross(*in, *out)), dot(*in, *out)) <= angle_ + std::min(angle_error, 0.01);
    }

private:
    /// The two sides of a seam often differ in their last digits, as where one has the sine of zero and one of 2 pi.
    [[nodiscard]] bool meet(const Float3& a, const Float3& b) const {
        return max_norm(to_double(a) - to_double(b)) <= float_roundoff * object_.extent();
    }

    /// The shortest way from the edge's line to `tip`, in world space.
    [[nodiscard]] Vec3 wing(const Float3& tip) const {
        const Vec3 along = unit(object_.to_world.direction(to_double(to_) - to_double(from_))).value_or(Vec3{});
        return cross(along, cross(object_.to_world.direction(to_double(tip) - to_double(from_)), along));
    }

    const Object& object_;
    Float3 from_;
    Float3 to_;
    Float3 tip_;
    double angle_;
    Vec3 own_;
    bool has_neighbor_ = false;
};

} // namespace

bool is_crease(const Object& object, const Primitive& triangle, std::uint32_t corner, double angle) {
    if (!object.bvh() || object.topology() != Topology::triangles) return true;
    std::array<Float3, 3> corners = triangle.corners;
    std::rotate(corners.begin(), corners.begin() + corner, corners.end());

    // A triangle that has the edge reaches as far as the edge does, each way along each axis.
    ConvexVolume around(object.extent());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Vec3 direction;
        direction[axis] = 1;
        around.cut({direction, -std::max(corners[0][axis], corners[1][axis])}, {});
        around.cut({-direction, std::min(corners[0][axis], corners[1][axis])}, {});
    }
    DihedralTest dihedral(object, corners, angle);
    return !Traversal::overlap(*object.bvh(), around, dihedral) || !dihedral.has_neighbor();
}

} // namespace pickray::detail
