#pragma once

#include "bvh/dynamic_tree.hpp"
#include "shapes/object.hpp"

#include <compare>
#include <limits>

namespace pickray::detail {

/// What can be said of where an object is drawn without knowing the camera.
struct Footprint {
    /// Objects that are alike in these share a tree. The numbers are logarithms, so trees are few whatever the styles,
    /// and no object makes the boxes of much smaller ones grow.
    struct Class {
        int overlay = 0;
        int bias = 0;
        int reach = 0;
        bool is_styled = false;
        bool follows_camera = false;
        bool is_wide = false;

        friend auto operator<=>(const Class&, const Class&) = default; // NOLINT(modernize-use-nullptr)
    };

    /// `unstyled` is the box that the object would have without its style.
    static Footprint of(const Shape& shape, const Affine& transform, const DrawStyle& style, const Box& unstyled);

    /// In world space: a billboard's holds it at any turn, and a pixel-sized object's is about its origin alone.
    Box box;
    Class kind{};
    int overlay = 0;
    double bias = 0;
    double pixel_reach = 0; ///< How far a pixel-sized object reaches from its origin, in cursor units.
    double half_width = 0;  ///< Of its points or lines.
};

/// No point of a shape that is not empty is farther from the origin of `transform`, however that is turned.
double turning_radius(const Shape& shape, const Affine& transform);

/// The objects of one `Footprint::Class`, in a tree of their boxes. What it says of them all never shrinks.
class ObjectTree {
public:
    explicit ObjectTree(const Footprint::Class& kind = {}) : kind_(kind) {}

    [[nodiscard]] const Footprint::Class& kind() const { return kind_; }
    [[nodiscard]] const DynamicTree& boxes() const { return boxes_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// The scene's slot, as a leaf, for a leaf of `boxes`.
    [[nodiscard]] PICKRAY_INLINE Ref leaf_of(Ref leaf) const {
        return kind_.is_styled ? slots_[leaf & ~leaf_bit] | leaf_bit : leaf;
    }

    [[nodiscard]] int top_overlay() const { return top_overlay_; }
    [[nodiscard]] double most_bias() const { return most_bias_; }
    [[nodiscard]] double pixel_reach() const { return pixel_reach_; }
    [[nodiscard]] double half_width() const { return half_width_; }

    /// Makes room to insert a slot below `slots`, or to move any item. Nothing else allocates.
    void reserve(std::uint32_t slots);

    /// Gives the object's item. Plain objects are their slots. Styled ones are numbered apart, so that a tree takes
    /// memory only for its own.
    std::uint32_t insert(std::uint32_t slot, const Footprint& footprint);
    void erase(std::uint32_t item);
    void move(std::uint32_t item, const Footprint& footprint) {
        include(footprint);
        boxes_.move(item, footprint.box);
    }
    /// For a plain object.
    void move(std::uint32_t item, const Box& box) { boxes_.move(item, box); }

    /// Calls `insert_all`, which inserts `count` objects at most. See `DynamicTree::begin_bulk`.
    template <class InsertAll> void insert_in_bulk(std::size_t count, InsertAll insert_all) {
        if (count < size_) return insert_all(); // Too few to pay for building the rest again.
        boxes_.begin_bulk(size_ + count);
        insert_all();
        boxes_.end_bulk();
    }

    /// Beyond its own size.
    [[nodiscard]] std::size_t memory_usage() const { return boxes_.memory_usage() + slots_.memory_usage(); }

private:
    void include(const Footprint& footprint);

    DynamicTree boxes_;
    std::size_t size_ = 0;
    Footprint::Class kind_;
    Pool<std::uint32_t> slots_;
    int top_overlay_ = kind_.is_styled ? std::numeric_limits<int>::min() : 0;
    double most_bias_ = kind_.is_styled ? std::numeric_limits<double>::lowest() : 0;
    double pixel_reach_ = 0;
    double half_width_ = 0;
};

} // namespace pickray::detail
