#pragma once

#include "query/raster/tile.hpp"

#include <span>
#include <vector>

namespace pickray::detail {

/// Marks what shows in one tile after another. Most samples are settled in float. The others get the very test of a
/// pick, against just the few triangles that are left undecided.
class TileSampler {
public:
    TileSampler(const RegionQuery& query, std::span<RasterObject> objects, const SelectOptions& options);

    /// As `Tile::fill`. With `inside`, all of the tile and its margin is in the region.
    void sample(const Rect& rect, bool inside, std::span<const ScreenLeaf> leaves,
                std::span<const std::uint32_t> chosen);

private:
    /// A primitive of a leaf, or a shape.
    struct PrimitiveRef {
        const ScreenLeaf* leaf;
        unsigned lane;

        [[nodiscard]] std::uint32_t id() const { return leaf->tree ? leaf->tree->ids_of(leaf->ref)[lane] : 0; }
        [[nodiscard]] Primitive primitive() const { return leaf->tree->primitive(leaf->ref, lane); }
        friend bool operator==(const PrimitiveRef&, const PrimitiveRef&) = default;
    };

    [[nodiscard]] PrimitiveRef primitive_in(std::uint32_t slot) const;
    [[nodiscard]] bool is_settled(const PrimitiveRef& item) const;
    void mark(const PrimitiveRef& item);
    void win(std::uint32_t slot);

    [[nodiscard]] Vec2 pixel_center(double column, double row) const;
    [[nodiscard]] bool in_region(Vec2 cursor) const;
    [[nodiscard]] LaneMasks classify(const ScreenRects& rects, unsigned lanes) const;

    void sample_pixels();
    void sample_run(std::span<const double, width> xs, double y, unsigned present);
    void sample_pixel(const Vec2& cursor, const Sample& sample, std::span<const BinEntry> bin);
    void sample_centroids(const Tile::Centroids& centroids);
    void sample_primitive(const PrimitiveRef& item);
    void sample_shape(const PrimitiveRef& item);
    void sample_line(const PrimitiveRef& item, const Primitive& line);
    bool shows(const PrimitiveRef& item, const Primitive& primitive, Vec3 weights, Vec2 cursor);
    bool is_hidden(const PrimitiveRef& item, const ShearedRay& ray, Vec2 cursor, std::array<float, 2> depths,
                   double distance);

    template <class Take> void raycast(const PrimitiveRef& item, const ShearedRay& ray, Take take) const;

    const RegionQuery& query_;
    std::span<RasterObject> objects_;
    double bias_;
    bool pixels_only_;

    Tile tile_;
    RegionTest region_;

    Rect rect_;
    bool inside_ = false;

    std::vector<unsigned> won_; ///< For each setup, the lanes that are known to show.
    std::vector<Fragment> fragments_;
    std::vector<double> column_centers_;
};

} // namespace pickray::detail
