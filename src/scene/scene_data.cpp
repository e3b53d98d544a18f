#include "scene/scene_data.hpp"

#include "math/errors.hpp"
#include "math/ray_space.hpp"
#include "simd/masked_traps.hpp"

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

} // namespace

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
    object.to_world = object.shape->to_world(object.transform);
    object.to_local = InverseAffine::of(object.to_world);
    object.mirrored = object.to_world.determinant() < 0;
    if (object.is_empty()) return;
    most_offset_ = std::max(most_offset_, max_norm(object.to_world.offset));
    most_reach_ = std::max(most_reach_, object.to_world.max_scale() * object.extent());
}

Result<ObjectId> SceneData::add(SharedShape shape, const ObjectDesc& desc) {
    assert_editable();
    const MaskedTraps traps;
    if (Result<> valid = check_cull(desc.cull); !valid) return valid.error();
    if (size_ == max_objects)
        return refuse(ErrorCode::limit_exceeded, "a scene holds at most ", max_objects, " objects");
    const std::optional<Box> box = tree_box(*shape, desc.transform);
    if (!box) return unusable(desc.transform, "transform");

    objects_.reserve(objects_.taken() + 1);
    tree_.reserve(objects_.size() + 1);

    Object object{.shape = std::move(shape)};
    const std::uint32_t slot = objects_.take();
    PICKRAY_ASSERT(!objects_[slot].shape);
    object.id = next_id(slot, objects_[slot].id);
    object.user_data = desc.user_data;
    object.layers = desc.layers;
    object.cull = desc.cull;
    object.visible = desc.visible;
    place(object, desc.transform);
    tree_.insert(slot, *box);
    objects_[slot] = std::move(object);
    ++size_;
    ++counts_[static_cast<std::size_t>(objects_[slot].topology())];
    return objects_[slot].id;
}

void SceneData::remove(Object& object) {
    const std::uint32_t slot = slot_of(object.id);
    PICKRAY_ASSERT(find(object.id) == &object);
    tree_.erase(slot);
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
    tree_.reserve(objects_.size());
    place(object, transform);
    tree_.move(slot_of(object.id), *box);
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
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i + ahead < ids.size() && slot_of(ids[i + ahead]) < objects_.size())
            prefetch_all(objects_[slot_of(ids[i + ahead])]);
        const Object* const object = find(ids[i]);
        if (!object) return unknown_object(ids[i], text("ids[", i, "]"));
        const std::optional<Box> box = tree_box(*object->shape, transforms[i]);
        if (!box) return unusable(transforms[i], text(argument, "[", i, "]"));
        boxes.push_back(*box);
    }
    tree_.reserve(objects_.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i + ahead < ids.size()) {
            tree_.prefetch_item(slot_of(ids[i + ahead]));
            tree_.prefetch_node(slot_of(ids[i + 2 * ahead / 3]));
            tree_.prefetch_parent(slot_of(ids[i + ahead / 3]));
            prefetch_all(objects_[slot_of(ids[i + ahead])]);
        }
        place(objects_[slot_of(ids[i])], transforms[i]);
        tree_.move(slot_of(ids[i]), boxes[i]);
    }
    return {};
}

Result<> SceneData::set_shape(Object& object, SharedShape shape) {
    const MaskedTraps traps;
    const Mat4 transform = object.transform.matrix();
    const std::optional<Box> box = tree_box(*shape, transform);
    if (!box) return refuse(ErrorCode::limit_exceeded, "the pose takes the object beyond ", max_world_coordinate);
    tree_.reserve(objects_.size());
    object.shape = std::move(shape);
    place(object, transform);
    tree_.move(slot_of(object.id), *box);
    return {};
}

} // namespace pickray::detail
