#pragma once

#include "bvh/traversal.hpp"
#include "query/raster/depth_scale.hpp"
#include "query/raster/shown_elements.hpp"

#include <deque>
#include <memory>

namespace pickray::detail {

/// An object that may show in the region, or hide what does.
struct RasterObject {
    const Object* object;
    SelectedPrimitives selected;     ///< What cannot be enclosed counts as selected until the end.
    std::optional<const Tree*> root; ///< As `RasterQuery::root_of` gives it.
    bool has_tied = false;           ///< At some pixel, another object was hit at the very same distance.
    bool is_occluder = false;
    std::unique_ptr<ShownElements> elements{}; ///< Null unless its vertices or edges need samples of their own.

    [[nodiscard]] bool is_settled() const { return is_occluder || (selected.complete() && !elements); }
};

/// What all the tiles of a visible-only selection share. An object gets a record only once a tile has come upon it.
class RasterQuery {
public:
    RasterQuery(const RegionQuery& given, const SelectOptions& asked);

    /// For one of the scene's slots, as a leaf. Null if the object is not drawn.
    RasterObject* object_at(Ref leaf);

    /// For a mesh of several clusters: their top tree, or one over just what lies around the region. Null for nothing.
    const Tree* root_of(RasterObject& owner);

    /// That of the last mesh that was met. All give the same answers.
    [[nodiscard]] const InstructionSet& instruction_set() const { return *instruction_set_; }

    [[nodiscard]] std::optional<ShearedRay> ray_at(Vec2 cursor) const;
    [[nodiscard]] bool contains(Vec2 cursor) const {
        return region.camera.contains(cursor) && region.area.contains(cursor);
    }

    /// The cursor at a place that is measured in pixels.
    [[nodiscard]] Vec2 cursor_at(Vec2 pixels) const { return pixels / region.camera.options().pixel_scale; }

    /// Whether many objects have been met and few have shown, so that looking at each in turn no longer pays.
    [[nodiscard]] bool finds_few() const { return objects_.size() > 8 * objects_marked_ + 4096; }

    [[nodiscard]] DepthShift shift_of(const Object& object) const {
        return {object.style.overlay, object.style.depth_bias, spread_of(region.filter.half_width(object))};
    }
    [[nodiscard]] DepthShift shift_of(const ObjectTree& tree) const {
        return {tree.top_overlay(), tree.most_bias(), spread_of(tree.half_width())};
    }

    /// Whether the answer depends on the own samples of its primitives.
    [[nodiscard]] bool samples_primitives(const Object& object) const;

    void mark(RasterObject& owner, std::uint32_t primitive) {
        objects_marked_ += std::size_t{!owner.selected.any()};
        owner.selected.mark(primitive);
    }

    void note_tie(RasterObject& one, RasterObject& other) { met_tie_ = one.has_tied = other.has_tied = true; }
    [[nodiscard]] bool met_tie() const { return met_tie_; }

    /// In no set order.
    std::vector<Selected> take_selection();

    const RegionQuery& region;
    const SelectOptions& options;
    const bool lists;       ///< Whether any list is asked for, so that one sample does not settle an object.
    const bool has_samples; ///< Whether any place is tried but the pixel centres.
    const DepthScale depth_scale;
    const RegionAreaF wide_outline; ///< A line may be tried up to a pixel outside the region.

private:
    static constexpr std::size_t page_size = 256;
    static constexpr std::uint32_t left_out = ~std::uint32_t{0};

    /// For each of the scene's slots, zero until it is met, and then `left_out` or one more than its place in
    /// `objects_`.
    using Page = std::array<std::uint32_t, page_size>;

    std::uint32_t add(const Object& stored);
    [[nodiscard]] double spread_of(double half_width) const {
        return half_width > 0 ? region.filter.frame().spread(0, half_width) : 0;
    }

    std::vector<std::unique_ptr<Page>> pages_;
    std::deque<RasterObject> objects_;
    std::vector<SelectedPrimitives> enclosed_; ///< For each of `objects_`, if that is asked and no elements are.
    std::size_t objects_marked_ = 0;
    bool met_tie_ = false;
    RegionTest test_;
    Traversal traversal_;
    const InstructionSet* instruction_set_ = &best_instruction_set();
};

} // namespace pickray::detail
