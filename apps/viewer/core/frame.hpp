#pragma once

#include <pickray/io/part.hpp>
#include <pickray/object.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// What the viewer's core hands to a front end: plain data that says what to draw, and nothing about how.
namespace pickray::viewer {

using Float4 = std::array<float, 4>;

struct Vertex {
    std::array<float, 3> position{};
    std::array<float, 3> normal{};   ///< For a sprite, the direction of its segment; zero for a point.
    std::array<float, 2> texcoord{}; ///< For a sprite, its corner: across, then along, each from -1 to 1.
    Float4 color{1, 1, 1, 1};
};

/// Never changed once shared, so its address can key a copy on the GPU.
struct Geometry {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    Topology drawn_as = Topology::triangles;
    /// Each segment or point is two triangles that the vertex shader spreads to a width in pixels.
    bool sprites = false;
};

struct Instance {
    /// The top three rows of the matrix to view space. It was multiplied in double, so far-off models do not jitter.
    std::array<Float4, 3> to_view{};
    Float4 tint{};        ///< An sRGB colour, and how much of it to mix in. In marks and caps, the value to write.
    std::uint32_t id = 0; ///< For the id buffer: one more than the object's `user_data`.
};

inline constexpr std::size_t max_clip_planes = 12;

/// A batch's constant buffer, laid out for HLSL and for GLSL's std140 alike.
struct Constants {
    std::array<Float4, 4> projection{};          ///< Rows; depth runs from 0 to 1.
    std::array<Float4, max_clip_planes> clips{}; ///< In view space; all zero keeps everything.
    Float4 color{1, 1, 1, 1};                    ///< Linear.

    float cutoff = -1; ///< Absent where alpha is under this.
    float blended = 0;
    float clipped = 0;
    float lit = 1;

    std::array<float, 2> sprite_radius{}; ///< In normalised device coordinates; zero unless sprites are drawn.
    float round = 0;                      ///< Sprites are discs.
    float textured = 0;

    float orthographic = 0;
    float pull = 0;   ///< Towards the eye, in view units for each unit of clip w, so that a wire on a surface shows.
    float shaded = 0; ///< It casts and takes shade.
    float outline_width = 0; ///< In framebuffer pixels.

    float side = 0;      ///< Of blended fragments, 1 keeps only the front layer, and -1 only those behind it.
    float thickness = 0; ///< Of the front layer, in the units of `pull`.
    float solid = 2;     ///< Behind the front layer, a fragment of this much alpha is drawn already.
    float unused = 0;

    Float4 area{-1, -1, 1, 1}; ///< Of a batch with no geometry: two corners in normalised device coordinates.
};

/// The constant buffer of a whole frame. A row is a function of a point in view space: a x + b y + c z + d.
struct Scenery {
    Float4 frame_size{}; ///< In pixels: width, height, and one over each.
    Float4 shade_size{}; ///< The same, of the smaller picture in which shade is worked out.

    std::array<float, 2> half_view{}; ///< Half the view's width and height, for each unit of clip w.
    float pixel_depth = 0;            ///< A pixel's size in view units, for each unit of clip w.
    float pixel_scale = 1;            ///< Pixels for each of the panel's units.

    std::array<float, 3> up{}; ///< In view space.
    float orthographic = 0;

    Float4 ground{};                     ///< A row: the plane of the grid.
    std::array<Float4, 2> grid{};        ///< Rows: u and v, in the finest cells.
    std::array<Float4, 2> axis_colors{}; ///< Of the world's axes along u and along v; sRGB and alpha.
    std::array<float, 2> grid_origin{};  ///< Where those cross.
    std::array<float, 2> grid_center{};  ///< From where the grid fades.

    float grid_fade = 0; ///< One over the cells to where it is gone.
    float grid_alpha = 0;
    float shade = 0;  ///< 1 if there is any.
    float shadow = 0; ///< How dark it is under things.

    /// Rows: across, along and up, each from -1 to 1 over the scene. Shadows come from its heights, seen from above.
    std::array<Float4, 3> overhead{};

    friend bool operator==(const Scenery&, const Scenery&) = default;
};

/// Instances that one call draws. With no geometry, it is a rectangle of the screen at the far depth.
struct Batch {
    std::shared_ptr<const Geometry> geometry;
    std::shared_ptr<const io::Image> texture; ///< May be null.
    Sampler sampler;                          ///< Its transform is already in the texture coordinates.
    Cull cull = Cull::none;                   ///< With the front anticlockwise on screen; mirroring is allowed for.
    Constants constants;
    std::uint32_t first = 0; ///< In `Frame::instances`.
    std::uint32_t count = 0;

    /// Whether any fragment may be absent. If none can, the shader need not hold back the depth test.
    [[nodiscard]] bool drops() const { return constants.cutoff > 0 || constants.clipped > 0 || constants.round > 0; }
    [[nodiscard]] bool blended() const { return constants.blended > 0; }
};

/// A line around what some batches cover, whatever hides them.
struct Outline {
    std::vector<Batch> marks; ///< Their tint's blue and alpha tell one object from the next.
    Batch line;
};

/// Where one clip plane cuts solids.
struct Cap {
    /// For each solid in turn: its rectangle of the screen, and then itself as this plane alone leaves it, tinted with
    /// its cap's colour and culled so that its front faces are drawn. Later ones cover earlier ones.
    std::vector<Batch> solids;
    Batch plane; ///< What the other planes leave of this one.
};

struct Frame {
    int width = 0; ///< In framebuffer pixels; zero while the window is minimised.
    int height = 0;
    Scenery scenery;
    Batch screen; ///< All of it.
    /// These change whenever the scene's heights, or the shade on screen, would. Hovering changes neither.
    std::uint64_t heights_revision = 0;
    std::uint64_t shade_revision = 0;
    std::vector<Instance> instances;
    /// Drawn in order under a strict depth test, with the solid places of blended surfaces among them.
    std::vector<Batch> batches;
    std::vector<Cap> caps;
    /// Blended surfaces, twice. No order of whole objects is right for hair, clothes or one glass in another, so the
    /// depth of the nearest at each pixel is found first, by drawing `front` into a target of its own. Then `behind`
    /// draws what is farther than that, and `front` the rest. Both pass at equal depths, and write none.
    std::vector<Batch> behind; ///< From far to near.
    std::vector<Batch> front;  ///< In the file's order, which settles coincident layers.
    /// Drawn next, as `batches` are. Those that are blended write no depth.
    std::vector<Batch> overlays;
    Outline hovered;
    Outline selected;
};

[[nodiscard]] inline Float4 to_float4(Vec3 v, double w) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), static_cast<float>(w)};
}

} // namespace pickray::viewer
