#pragma once

// Compares a rasteriser's id buffer with `Scene::pick`, pixel by pixel. It needs no graphics API.

#include "oracle/world.hpp"

#include <pickray/camera.hpp>
#include <pickray/filter.hpp>
#include <pickray/scene.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace raster {

/// What is at a pixel.
struct Id {
    std::uint32_t object = 0;   ///< One more than its place in the list of objects; 0 for the background.
    std::uint32_t triangle = 0; ///< Or the point or segment, or `cap`.

    static constexpr std::uint32_t cap = ~std::uint32_t{0};

    friend bool operator==(const Id&, const Id&) = default;
};

enum class DepthFormat { fixed24, float32 };

/// A whole framebuffer, in rows from the top.
struct IdBuffer {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<Id> pixels;
    DepthFormat depth = DepthFormat::fixed24; ///< Of the depth buffer that it was drawn with.
};

/// Counts of pixels. Each covered pixel is `same_triangle`, or has one of the five accounts that follow.
struct Report {
    std::size_t covered = 0; ///< By the rasteriser, the picker or both.
    std::size_t same_object = 0;
    std::size_t same_triangle = 0;

    std::size_t edges = 0;       ///< Within 1/256 of a pixel of the nearer triangle's edge.
    std::size_t clip_edges = 0;  ///< Likewise of a clip plane, or the near or far plane.
    std::size_t alpha_edges = 0; ///< Within 2/255 of the cut-off, or 1/256 of a texel or pixel of passing it.
    std::size_t depth_ties = 0;  ///< Within four depth steps, plus the depth slope over 1/256 of a pixel.
    std::size_t unexplained = 0;
    std::string examples; ///< The first few unexplained pixels, a line each.

    Report& operator+=(const Report& other);

    /// Something is covered, and all but one pixel in a million are equal or accounted for.
    [[nodiscard]] bool accounted_for() const;
    /// At least 99.98% agree on the object and 99.8% on the triangle. Coplanar faces can break this.
    [[nodiscard]] bool agrees() const;
    [[nodiscard]] std::string summary() const;
};

/// Picks in `scene` at every pixel centre. `objects` describes what was drawn, and each has its id in `scene`.
/// Differences are accounted for from that description alone, so a wrong picker cannot excuse itself.
Report compare(const IdBuffer& drawn, std::span<const oracle::Object> objects, const pr::Scene& scene,
               const pr::Camera& camera, const pr::Filter& filter = {});

} // namespace raster
