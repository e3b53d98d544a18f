#pragma once

#include "bvh/tree.hpp"
#include "view/region_area.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// What the float kernels of box and lasso selection work with. Each value comes with a bound on its rounding, and a
// kernel says yes or no only where the decision in double is sure to say the same.
namespace pickray::detail {

/// A linear function of a point in float. Where no coordinate is over m, it is off by less than m slope + doubt.
struct Form {
    std::array<float, 4> terms{};
    float slope = 0;
    float doubt = 0;
};

/// A linear function of a point of an object, in double.
struct Gauge {
    Plane plane;
    double doubt = 0; ///< The most that rounding moves its value anywhere on the object.

    /// `world` for the points of an object that lies within `reach` of its own origin.
    static Gauge of(const Plane& world, const Affine& transform, double reach);

    /// Its value is never larger on the object.
    [[nodiscard]] double size(double reach) const {
        return dot(abs(plane.normal), {reach, reach, reach}) + std::abs(plane.offset) + doubt;
    }

    /// Times `scale`, and for points measured from `origin`.
    [[nodiscard]] PICKRAY_INLINE Form narrowed(double scale, Vec3 origin = {}) const {
        const Vec3 normal = plane.normal * scale;
        const double offset = evaluate(plane, origin) * scale;
        // A coordinate, a coefficient, their product and three sums are each rounded once.
        const double slope = 8 * float_roundoff * dot(abs(normal), {1, 1, 1});
        const double constant = 8 * float_roundoff * std::abs(offset) + 4 * doubt * scale + 1e-36;
        if (!(slope < 1e30 && constant < 1e30)) return {{}, 0, 1e30F};
        const auto narrow = [](double value) { return static_cast<float>(value); };
        return {
            {narrow(normal.x), narrow(normal.y), narrow(normal.z), narrow(offset)}, narrow(slope), narrow(constant)};
    }
};

/// An `Area` in float.
struct Outline {
    struct Edge {
        float from_x, from_y, to_y;
        float normal_x, normal_y; ///< It never points left, and their sizes sum to one.
        float center_x, center_y, half_x, half_y;
    };

    /// Whatever is within `margin` of the outline or the viewport's border is left undecided.
    Outline(const Area& source, const Rect& viewport, double margin);

    const Area& area;
    std::vector<Edge> edges; ///< One for each of the area's.
    float pad;
    std::array<float, 2> viewport_center;
    std::array<float, 2> viewport_half;
};

/// Eight rectangles of the window.
struct alignas(32) Footprints {
    std::array<Lanes, 2> center;
    std::array<Lanes, 2> half;
};

/// Sets of lanes. A lane in neither is undecided.
struct Sorted {
    unsigned inside = 0;
    unsigned outside = 0;
};

/// A camera and a filter's clip planes, for one mesh.
struct Lens {
    Form x;
    Form y;
    Form w;
    std::array<Form, 4> sides; ///< Of the area's bounds.
    std::array<Form, 2> ends;  ///< The near and far planes.
    std::vector<Form> clips;
};

/// What is sure of eight boxes or primitives, as sets of lanes. What is sure of a box is so of everything in it.
struct Standing {
    unsigned present = 0;
    unsigned touching = 0;
    unsigned missing = 0;  ///< Not touching.
    unsigned staying = 0;  ///< All that the clip planes leave, if anything, is in the region.
    unsigned escaping = 0; ///< Not staying.
    unsigned uncut = 0;    ///< Wholly within the near, far and clip planes.
    unsigned placed = 0;   ///< Its footprint means something.
};

/// The x, y, depth and w of a tile, for points measured from a packet's first. Depth over w grows along every ray, and
/// is linear across the window on any plane.
using TileLens = std::array<Form, 4>;

/// Eight triangles in a tile's coordinates.
struct alignas(32) Flats {
    Packet corners;                ///< x, y and depth.
    std::array<Lanes, 3> centroid; ///< Likewise.
    Lanes blur;                    ///< The most that a depth is off.
};

/// Eight triangles, ready to be sampled.
struct alignas(32) Sheet {
    Sheet() {} // Otherwise a vector would clear each, only for it to be written over.

    std::array<std::array<Lanes, 3>, 3> edges; ///< Opposite each corner, the a, b and c of a x + b y + c.
    Lanes doubt;                               ///< The most that those are off.
    std::array<Lanes, 3> depths;
    Lanes blur;
    float farthest; ///< No depth is greater, the blur included.
    unsigned lanes; ///< Those in use.
    unsigned solid; ///< Those that a ray which crosses them is sure to hit.
};

/// A sheet that reaches into a cell of a tile.
struct Layer {
    float nearest;
    std::uint32_t sheet;
};

/// A triangle that a sample's ray may cross.
struct Contender {
    std::uint32_t slot; ///< Its sheet times eight, plus its lane.
    float nearest;
    bool sure; ///< The ray does hit it.
};

inline constexpr std::uint32_t no_slot = ~std::uint32_t{0};

struct Sample {
    float x = 0;
    float y = 0;
    float limit = float_infinity;     ///< Nothing deeper matters.
    float screened = -float_infinity; ///< A sure hit that is nearer than this hides the sample.
    float sway = 0;                   ///< Its plane must be that near this many grains to each side too.
    std::uint32_t own_slot = no_slot; ///< Passed over.
};

struct RegionKernels {
    void (*gather)(const Geometry& geometry, std::span<const std::uint32_t> ids, Packet& packet);

    Sorted (*sort)(const Outline& outline, const Footprints& footprints, unsigned lanes);
    Standing (*judge_boxes)(const Outline& outline, const Lens& lens, const Node& node, Footprints& footprints);
    Standing (*judge_packet)(const Outline& outline, const Lens& lens, const Packet& packet, unsigned lanes);

    /// Gives the lanes whose x and y are right to within `grain`.
    unsigned (*flatten)(const TileLens& lens, const Packet& packet, float grain, Flats& flats);
    /// Fills all but `farthest` and the sets of lanes. Gives as inside those that surely turn from x towards y, and as
    /// outside those that surely turn the other way.
    Sorted (*make_sheet)(const Flats& flats, float grain, Sheet& sheet);
    /// Of some lanes, in x, y and depth, the blur included.
    FloatBox (*bound)(const Flats& flats, unsigned lanes);

    /// The slot of the one triangle near the front that a sample's ray may cross, if it is sure to. Otherwise
    /// `no_slot`.
    std::uint32_t (*find_sole)(const Sheet* sheets, std::span<const Layer> layers, float x, float y);
    /// Lists what may be front-most at the sample, from layers in order of depth. The list holds nothing else at first.
    void (*find_front)(const Sheet* sheets, std::span<const Layer> layers, const Sample& sample,
                       std::vector<Contender>& list);
    /// Whether the sample is surely hidden. If not, lists what may hide it.
    bool (*find_screen)(const Sheet* sheets, std::span<const Layer> layers, const Sample& sample,
                        std::vector<Contender>& list);
};

} // namespace pickray::detail
