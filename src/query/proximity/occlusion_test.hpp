#pragma once

#include "query/proximity/shadow_volumes.hpp"
#include "query/ray/occlusion.hpp"

#include <optional>

namespace pickray::detail {

/// Says whether what is drawn hides a hit, and learns from what does.
class OcclusionTest {
public:
    /// What may hide: all that is drawn, or the occluders alone.
    enum class By { anything, occluders };

    OcclusionTest(const ProximityQuery& query, double bias, By by = By::anything)
        : query_(query), bias_(bias), by_(by) {}

    /// `hit` is on `owner`.
    [[nodiscard]] bool is_visible(const Object& owner, const Hit& hit);

    [[nodiscard]] const ShadowVolumes& shadows() const { return shadows_; }

private:
    struct Occluder {
        const Object* object = nullptr;
        std::optional<Primitive> triangle; ///< Unless it was a solid, a cap or a stroke.
    };
    using Vertex = std::pair<const Object*, Vec3>;

    [[nodiscard]] bool is_hidden_from_ray(const Object& owner, const Hit& hit, bool at_rim);
    void count_hidden(const Object& occluder, const Hit& surface);

    const ProximityQuery& query_;
    double bias_;
    By by_;
    ShadowVolumes shadows_;
    std::size_t hidden_count_ = 0; ///< Of what took a ray.
    std::size_t next_patch_ = 128; ///< At this count, the shadow of a patch is worth a try.
    /// What hid something last, the latest first. Neighbouring rays mostly end on the same few triangles, be they
    /// small, cut out or subject to a callback.
    std::vector<Occluder> recent_;
    std::optional<std::pair<Vec3, PositionError>> last_visible_; ///< Coincident objects offer one place many times.
    std::vector<Vertex>
        hidden_vertices_; ///< By their numbers' last bits. A vertex comes once for each of its triangles.
};

} // namespace pickray::detail
