#pragma once

#include "common/stage.hpp"

#include <pickray/camera.hpp>
#include <pickray/hit.hpp>

#include <optional>
#include <span>
#include <vector>

namespace pickray::app {

/// The classic method, for comparison: a ray against the tight, world-aligned box around each visible object, with
/// all of its parts. It knows nothing of holes, cut-outs, culling or clip planes.
///
/// A hit is on the box, by the way out where the ray starts inside one, and names the object's first part.
class BoundsPicker {
public:
    struct Entry {
        Box box;
        ObjectId object;
        std::uint64_t user_data = 0;
        std::uint64_t layers = 0;
    };

    /// Takes the boxes as they are now, in time that grows with the vertices. Make another after a change of pose.
    explicit BoundsPicker(const Stage& stage);

    [[nodiscard]] std::optional<Hit> pick(const Camera& camera, Vec2 cursor, std::uint64_t layers) const;
    /// One hit for each box on any of `layers`, nearest first.
    [[nodiscard]] std::vector<Hit> pick_all(const Camera& camera, Vec2 cursor, std::uint64_t layers) const;

    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
};

} // namespace pickray::app
