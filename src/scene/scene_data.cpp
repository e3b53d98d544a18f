#include "scene/scene_data.hpp"

#include "math/errors.hpp"
#include "math/ray_space.hpp"
#include "simd/masked_traps.hpp"

#include <algorithm>
#include <utility>

namespace pickray::detail {
namespace {

/// A tree's refs have 31 bits for a slot or a node, and retired slots count too.
constexpr std::size_t max_objects = std::size_t{1} << 29;

/// The core's one mutable global: all scenes draw their ids from it, so that none takes another's for its own.
std::atomic<std::uint64_t> objects_added{0};

/// The box that the tree keeps for `shape` under `transform`. Nothing if the transform cannot be used.
std::optional<Box> tree_box(const Shape& shape, const Mat4& transform) {
    if (!is_affine(transform)) return std::nullopt;
    const Affine to_world = shape.to_world(Affine::from(transform));
    const bool is_empty = shape.traits.primitive_count == 0;
    const double max_scale = to_world.max_scale();
    const double terms = (is_empty ? 0 : max_scale * shape.traits.extent) + max_norm(to_world.offset);
    if (!(terms <= max_world_coordinate && max_scale <= max_world_coordinate && is_finite(to_world.offset))) {
        return std::nullopt;
    }
    if (is_empty) return Box{to_world.offset, to_world.offset};
    // This covers the object's share of `RaySpace::margin`, and of the rounding in a test of the box.
    return expanded(shape.culling_bounds(to_world), RaySpace::relative_margin * terms);
}

Error unusable(const Mat4& transform, std::string_view name) {
    if (Result<> affine = check_affine(transform, name); !affine) return affine.error();
    return refuse(ErrorCode::limit_exceeded, name, " takes the object beyond ", max_world_coordinate);
}

Result<> check_style(const DrawStyle& style) {
    if (!std::isfinite(style.depth_bias))
        return refuse(ErrorCode::not_finite, "style.depth_bias is not finite (", style.depth_bias, ")");
    if (!std::isfinite(style.width))
        return refuse(ErrorCode::not_finite, "style.width is not finite (", style.width, ")");
    if (style.width < 0) return refuse(ErrorCode::invalid_argument, "style.width is negative (", style.width, ")");
    return {};
}

} // namespace

/// The styled objects of a batch of moves. One that changes its tree is entered in the new one before anything moves,
/// since that allocates. Whichever of its two entries is not needed in the end is erased.
class SceneData::StyledMoves {
public:
    explicit StyledMoves(SceneData& scene) : scene_(scene) {}
    StyledMoves(const StyledMoves&) = delete;
    StyledMoves& operator=(const StyledMoves&) = delete;

    ~StyledMoves() {
        for (const Move& move : moves_) {
            if (move.spare.tree) scene_.unfile(move.spare);
        }
    }

    PICKRAY_NEVER_INLINE void add(const Object& object, const Mat4& transform, const Box& unstyled) {
        const std::uint32_t slot = slot_of(object.id);
        Move& move = moves_.emplace_back(
            Move{slot, &transform, Footprint::of(*object.shape, Affine::from(transform), object.style, unstyled), {}});
        ObjectTree& tree = scene_.tree_for(move.footprint);
        if (&tree != scene_.filings_[slot].tree) move.spare = {&tree, tree.insert(slot, move.footprint)};
    }

    [[nodiscard]] bool empty() const { return moves_.empty(); }

    /// Once the objects are placed.
    void finish() {
        for (const Move& move : moves_) {
            const Filing& filing = scene_.filings_[move.slot];
            if (!move.spare.tree) filing.tree->move(filing.item, move.footprint);
        }
        for (Move& move : moves_) {
            // An object may come more than once, and then its last transform counts.
            if (move.spare.tree && scene_.objects_[move.slot].transform.rows == Affine::from(*move.transform).rows &&
                scene_.objects_[move.slot].transform.offset == Affine::from(*move.transform).offset) {
                std::swap(scene_.filings_[move.slot], move.spare);
            }
        }
    }

private:
    struct Move {
        std::uint32_t slot;
        const Mat4* transform;
        Footprint footprint;
        Filing spare;
    };

    SceneData& scene_;
    std::vector<Move> moves_;
};

Error unknown_object(ObjectId id, std::string_view argument) {
    return refuse(ErrorCode::unknown_object, argument,
                  id ? " is stale: its object was removed, or it is from another scene"
                     : " is null and names no object");
}

Result<> check_cull(Cull cull) { return check_enumerator(cull, Cull::front, "cull", "Cull"); }

ObjectId SceneData::next_id(std::uint32_t slot, ObjectId previous) {
    const std::uint64_t serial = objects_added.fetch_add(1, std::memory_order_relaxed) & last_serial;
    // A slot's ids ascend even after the count has wrapped.
    return {std::max(std::uint64_t{slot + 1} << serial_bits | serial, previous.value + 1)};
}

void SceneData::place(Object& object, const Mat4& transform) {
    object.transform = Affine::from(transform);
    object.follow_transform();
    if (object.is_empty()) return;
    most_offset_ = std::max(most_offset_, max_norm(object.to_world.offset));
    most_reach_ = std::max(most_reach_, object.to_world.max_scale() * object.extent());
}

ObjectTree& SceneData::tree_for(const Footprint& footprint) {
    const std::uint32_t slots = objects_.size() + 1;
    if (!footprint.kind.is_styled) {
        plain_.reserve(slots);
        return plain_;
    }
    filings_.reserve(slots);
    const auto place = std::partition_point(styled_.begin(), styled_.end(),
                                            [&](const auto& tree) { return footprint.kind < tree->kind(); });
    if (place != styled_.end() && (*place)->kind() == footprint.kind) {
        (*place)->reserve(slots);
        return **place;
    }
    auto tree = std::make_unique<ObjectTree>(footprint.kind);
    tree->reserve(slots);
    return **styled_.insert(place, std::move(tree));
}

void SceneData::unfile(const Filing& filing) {
    filing.tree->erase(filing.item);
    if (filing.tree->size() == 0) std::erase_if(styled_, [&](const auto& tree) { return tree.get() == filing.tree; });
}

SceneData::Filing SceneData::filing_of(const Object& object) {
    const std::uint32_t slot = slot_of(object.id);
    return object.is_styled ? filings_[slot] : Filing{&plain_, slot};
}

void SceneData::refile(const Object& object, const Footprint& footprint) {
    const Filing before = filing_of(object);
    ObjectTree& tree = tree_for(footprint);
    if (&tree == before.tree) return tree.move(before.item, footprint);
    const std::uint32_t slot = slot_of(object.id);
    const Filing after{&tree, tree.insert(slot, footprint)};
    if (footprint.kind.is_styled) filings_[slot] = after;
    unfile(before);
}

Result<ObjectId> SceneData::add(SharedShape shape, const ObjectDesc& desc) {
    assert_editable();
    const MaskedTraps traps;
    if (Result<> valid = check_cull(desc.cull); !valid) return valid.error();
    if (Result<> valid = check_style(desc.style); !valid) return valid.error();
    if (size_ == max_objects)
        return refuse(ErrorCode::limit_exceeded, "a scene holds at most ", max_objects, " objects");
    const std::optional<Box> box = tree_box(*shape, desc.transform);
    if (!box) return unusable(desc.transform, "transform");

    const Footprint footprint = Footprint::of(*shape, Affine::from(desc.transform), desc.style, *box);
    objects_.reserve(objects_.taken() + 1);
    ObjectTree& tree = tree_for(footprint);

    Object object{.shape = std::move(shape)};
    const std::uint32_t slot = objects_.take();
    PICKRAY_ASSERT(!objects_[slot].shape);
    object.id = next_id(slot, objects_[slot].id);
    object.user_data = desc.user_data;
    object.layers = desc.layers;
    object.cull = desc.cull;
    object.visible = desc.visible;
    object.style = desc.style;
    object.is_styled = footprint.kind.is_styled;
    place(object, desc.transform);
    const std::uint32_t item = tree.insert(slot, footprint);
    if (object.is_styled) filings_[slot] = {&tree, item};
    objects_[slot] = std::move(object);
    ++size_;
    ++counts_[static_cast<std::size_t>(objects_[slot].topology())];
    return objects_[slot].id;
}

void SceneData::remove(Object& object) {
    const std::uint32_t slot = slot_of(object.id);
    PICKRAY_ASSERT(find(object.id) == &object);
    unfile(filing_of(object));
    --counts_[static_cast<std::size_t>(object.topology())];
    object.shape.reset();
    // A slot that has run out of serial numbers is retired, so that no id ever comes back.
    if ((object.id.value & last_serial) != last_serial) objects_.give_back(slot);
    --size_;
}

Result<> SceneData::move(Object& object, const Mat4& transform) {
    const MaskedTraps traps;
    const std::optional<Box> box = tree_box(*object.shape, transform);
    if (!box) return unusable(transform, "transform");
    if (object.is_styled) {
        refile(object, Footprint::of(*object.shape, Affine::from(transform), object.style, *box));
    } else {
        plain_.reserve(objects_.size());
        plain_.move(slot_of(object.id), *box);
    }
    place(object, transform);
    return {};
}

Result<> SceneData::move(std::span<const ObjectId> ids, std::span<const Mat4> transforms, const char* argument) {
    assert_editable();
    if (ids.size() != transforms.size()) {
        return refuse(ErrorCode::invalid_argument, "ids has ", ids.size(), " elements, but transforms has ",
                      transforms.size());
    }
    const MaskedTraps traps;
    // The objects of a batch lie anywhere in memory, so each is fetched while those before it are worked on.
    constexpr std::size_t ahead = 6;
    std::vector<Box> boxes;
    boxes.reserve(ids.size());
    StyledMoves styled(*this);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i + ahead < ids.size() && slot_of(ids[i + ahead]) < objects_.size())
            prefetch_all(objects_[slot_of(ids[i + ahead])]);
        const Object* const object = find(ids[i]);
        if (!object) return unknown_object(ids[i], text("ids[", i, "]"));
        const std::optional<Box> box = tree_box(*object->shape, transforms[i]);
        if (!box) return unusable(transforms[i], text(argument, "[", i, "]"));
        boxes.push_back(*box);
        if (object->is_styled) styled.add(*object, transforms[i], *box);
    }
    plain_.reserve(objects_.size());
    // What is fetched for a styled object would be no node of the plain tree.
    const bool all_are_plain = styled.empty();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i + ahead < ids.size()) {
            if (all_are_plain) {
                tree().prefetch_item(slot_of(ids[i + ahead]));
                tree().prefetch_node(slot_of(ids[i + 2 * ahead / 3]));
                tree().prefetch_parent(slot_of(ids[i + ahead / 3]));
            }
            prefetch_all(objects_[slot_of(ids[i + ahead])]);
        }
        Object& object = objects_[slot_of(ids[i])];
        place(object, transforms[i]);
        if (!object.is_styled) plain_.move(slot_of(ids[i]), boxes[i]);
    }
    styled.finish();
    return {};
}

Result<> SceneData::set_shape(Object& object, SharedShape shape, const char* cause) {
    const MaskedTraps traps;
    const Mat4 transform = object.transform.matrix();
    const std::optional<Box> box = tree_box(*shape, transform);
    if (!box) return refuse(ErrorCode::limit_exceeded, cause, " takes the object beyond ", max_world_coordinate);
    refile(object, Footprint::of(*shape, object.transform, object.style, *box));
    --counts_[static_cast<std::size_t>(object.topology())];
    object.shape = std::move(shape);
    ++counts_[static_cast<std::size_t>(object.topology())];
    place(object, transform);
    return {};
}

Result<> SceneData::set_style(Object& object, const DrawStyle& style) {
    const MaskedTraps traps;
    if (Result<> valid = check_style(style); !valid) return valid;
    const std::optional<Box> box = tree_box(*object.shape, object.transform.matrix());
    PICKRAY_ASSERT(box);
    const Footprint footprint = Footprint::of(*object.shape, object.transform, style, *box);
    refile(object, footprint);
    object.style = style;
    object.is_styled = footprint.kind.is_styled;
    return {};
}

std::size_t SceneData::memory_usage() const {
    std::size_t bytes = sizeof(SceneData) + objects_.memory_usage() + plain_.memory_usage() + filings_.memory_usage() +
                        styled_.capacity() * sizeof(void*);
    for (const auto& tree : styled_) bytes += sizeof(ObjectTree) + tree->memory_usage();
    return bytes;
}

} // namespace pickray::detail
