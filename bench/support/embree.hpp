#pragma once

#include "support/harness.hpp"
#include "support/models.hpp"

#include <embree3/rtcore.h>

#include <atomic>
#include <limits>
#include <memory>
#include <span>

namespace bench {

/// What a ray found. A miss has no finite distance.
struct Answer {
    double distance = std::numeric_limits<double>::infinity();
    std::uint32_t primitive = 0;
    std::uint32_t object = 0;
};

inline Answer answer_of(const std::optional<pr::Hit>& hit) {
    return hit ? Answer{hit->distance, hit->primitive, static_cast<std::uint32_t>(hit->user_data)} : Answer{};
}

/// Expects equal distances, within a ten-thousandth of `size`, for all but one ray in a thousand (Embree takes rays
/// in float, so it differs at silhouettes), and that some of the rays hit.
void compare(Report& report, const std::string& what, std::span<const Answer> ours, std::span<const Answer> peer,
             double size);

/// An Embree scene on one thread.
class Embree {
public:
    enum class Build {
        low_quality, ///< Its quickest build.
        robust,      ///< Medium quality, robust.

        refit, ///< Dynamic, for geometry that changes every frame.
    };

    /// Empty, and not committed.
    explicit Embree(Build build);

    /// Built over the model's own buffers.
    Embree(const Model& model, Build build);

    /// Attaches a geometry, which the scene then owns. It needs committing.
    RTCGeometry add(RTCGeometryType type);
    RTCGeometry add(std::span<const Float3> positions, std::span<const std::uint32_t> indices);

    [[nodiscard]] RTCScene scene() const { return scene_.get(); }

    [[nodiscard]] Answer cast(const pr::Ray& ray) const {
        RTCRayHit query{};
        query.ray.org_x = static_cast<float>(ray.origin.x);
        query.ray.org_y = static_cast<float>(ray.origin.y);
        query.ray.org_z = static_cast<float>(ray.origin.z);
        query.ray.dir_x = static_cast<float>(ray.direction.x);
        query.ray.dir_y = static_cast<float>(ray.direction.y);
        query.ray.dir_z = static_cast<float>(ray.direction.z);
        query.ray.tfar = static_cast<float>(ray.max_distance);
        query.ray.mask = ~0U;
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene(), &context, &query);
        if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
        return {query.ray.tfar, query.hit.primID, query.hit.geomID};
    }

    /// The bytes that all scenes hold now.
    static std::int64_t memory_usage();

private:
    Build build_;
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
};

} // namespace bench
