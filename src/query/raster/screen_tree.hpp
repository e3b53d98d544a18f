#pragma once

#include "query/raster/setups.hpp"

namespace pickray::detail {

struct ScreenNode;

/// What a node's child has become: another node, a run of setups, or nothing.
struct ScreenChild {
    ScreenNode* node;
    std::uint32_t first_setup;
    std::uint32_t end_setup;
};

/// An object as one tile sees it.
struct ObjectView {
    LocalView view;
    RasterObject* owner;
    double extent;                   ///< It serves the points that have no larger coordinate.
    std::vector<BoundedPlaneF> cuts; ///< None if it is uncut.
};

/// A node of the scene's tree or of a mesh's, projected.
struct ScreenNode {
    ScreenBoxes boxes;
    const Ref* refs;
    const ObjectTree* objects; ///< This and the next are for a node of one of the scene's trees.
    bool holds_caps;           ///< It stands for the caps of its objects, and not for their surfaces.
    const ObjectView* object;  ///< This and the next three are for a mesh's node. It is null in the scene's tree.
    const Tree* tree;
    const Node* source;
    double position_error; ///< As `PositionError::most` gives it.
    unsigned opened;       ///< The lanes of `children` that are known.
    std::array<ScreenChild, width> children;

    [[nodiscard]] bool holds_object(unsigned lane) const { return !object && (refs[lane] & leaf_bit); }
    [[nodiscard]] Ref scene_leaf(unsigned lane) const { return objects->leaf_of(refs[lane]); }
    [[nodiscard]] bool holds_leaf(unsigned lane) const { return object && (refs[lane] & leaf_bit) && !tree->is_top(); }
    [[nodiscard]] RasterLeaf leaf(unsigned lane) const { return {object->owner, tree, refs[lane], position_error}; }

    /// Starts to fetch what opening some lanes of a mesh's node reads.
    void prefetch_children(unsigned lanes) const;
};

/// Some lanes of a node, nearest first.
class NearestFirst {
public:
    NearestFirst(const ScreenBoxes& boxes, unsigned lanes) {
        for (; lanes != 0; ++size_) {
            const unsigned lane = take_lane(lanes);
            std::size_t place = size_;
            for (; place > 0 && boxes.nearest[order_[place - 1]] > boxes.nearest[lane]; --place)
                order_[place] = order_[place - 1];
            order_[place] = lane;
        }
    }

    [[nodiscard]] const unsigned* begin() const { return order_.data(); }
    [[nodiscard]] const unsigned* end() const { return order_.data() + size_; }

private:
    std::array<unsigned, width> order_{};
    std::size_t size_ = 0;
};

/// The scene's trees and its meshes' trees as one, in a tile's coordinates. A node is projected, a posed cluster
/// skinned and a leaf set up only when a walk opens it, and none of that outlasts the tile.
class ScreenTree {
public:
    /// How much has been opened.
    struct Mark {
        std::uint32_t nodes = 0;
        std::uint32_t setups = 0;
        std::uint32_t objects = 0;
        std::size_t clusters = 0;
    };

    /// Forgets all but the roots.
    void reset(const Tile& tile);

    /// One for each of the scene's trees, in the same order for every tile. Those for caps are among them.
    [[nodiscard]] std::span<ScreenNode* const> roots() const { return roots_; }
    [[nodiscard]] const LeafSetup& setup(std::uint32_t number) const { return setups_[number]; }

    /// It is opened once. Points and lines without a width, which hide nothing, give nothing.
    ScreenChild surfaces_under(ScreenNode& node, unsigned lane) {
        if ((node.opened >> lane & 1) == 0) {
            node.children[lane] = open_surfaces(node, lane);
            node.opened |= 1U << lane;
        }
        return node.children[lane];
    }

    /// Anew, for a child that is not a leaf or a shape. Null if nothing is there.
    ScreenNode* open_node(const ScreenNode& node, unsigned lane);

    /// The same for a mesh that is not reached from the roots.
    ScreenNode* open_object(RasterObject& owner) { return add_object(owner, false); }

    /// Shrinks each box that has been opened to the surfaces that turned out to be in it.
    void tighten() {
        for (ScreenNode* const root : roots_) tighten(*root);
    }

    [[nodiscard]] Mark mark() const { return {nodes_.size(), setups_.size(), objects_.size(), clusters_.size()}; }

    /// Forgets what `open_node` has made since.
    void rewind(const Mark& mark);

private:
    void tighten(ScreenNode& node);
    ScreenChild open_surfaces(const ScreenNode& node, unsigned lane);
    ScreenNode* add_scene_node(const ObjectTree& objects, Ref ref, bool uncut, bool holds_caps);
    const ObjectView& add_view(RasterObject& owner, double extent, bool uncut);
    ScreenNode* add_object(RasterObject& owner, bool uncut);
    ScreenNode* add_mesh_node(const ObjectView& parent, const Tree& tree, Ref ref, const Box& bounds, bool uncut);
    const Tree& cluster(const Object& object, std::uint32_t index);
    void find_cuts(const Affine& to_world, double extent, bool uncut, std::vector<BoundedPlaneF>& cuts) const;

    const Tile* tile_ = nullptr;
    std::vector<ScreenNode*> roots_;
    Arena<ScreenNode> nodes_;
    Arena<LeafSetup> setups_;
    Arena<ObjectView> objects_;
    std::deque<Tree> clusters_;
    std::vector<BoundedPlaneF> scene_cuts_;
};

} // namespace pickray::detail
