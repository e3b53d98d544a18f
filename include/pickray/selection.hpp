#pragma once

#include <pickray/export.hpp>
#include <pickray/object.hpp>
#include <pickray/region.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace pickray {

class Scene;

enum class SelectMode { replace, add, subtract, toggle };

/// What a call changed, by ascending object id. To undo it, subtract `added` and then add `removed`.
struct SelectionChange {
    std::vector<Selected> added;
    std::vector<Selected> removed;

    [[nodiscard]] bool empty() const { return added.empty() && removed.empty(); }
};

/// What is selected. A value: copy it to keep it.
///
/// An object is held either whole, with all its lists empty, or by some of its primitives, vertices, edges and faces.
/// Naming it whole acts on all that is held of it. Adding or toggling parts of an object that is held whole leaves just
/// those parts, and subtracting them changes nothing. Adding, subtracting and toggling take time in what is named, not
/// in what is held.
class PICKRAY_API SelectionSet {
public:
    /// `items` may be in any order, and repeats count once. An id that names nothing is skipped.
    SelectionChange apply(SelectMode mode, std::span<const Selected> items);
    /// For a face that was clicked: `apply(mode, {hit.object, hit.user_data, {hit.primitive}})`.
    SelectionChange apply(SelectMode mode, const Selected& item);
    /// One whole object. Replacing with the default id clears the set, as a click on empty space should.
    SelectionChange apply(SelectMode mode, ObjectId object);
    /// Several whole objects.
    SelectionChange apply(SelectMode mode, std::span<const ObjectId> objects);

    SelectionChange clear();
    /// Takes out each object that `scene` no longer holds.
    SelectionChange drop_removed(const Scene& scene);

    /// Whether the object is held, whole or in part.
    [[nodiscard]] bool contains(ObjectId object) const;
    /// Whether that primitive is listed.
    [[nodiscard]] bool contains(ObjectId object, std::uint32_t primitive) const;

    /// By ascending object id, and valid until the next change. `user_data` is the last given that was not zero.
    [[nodiscard]] std::span<const Selected> items() const;
    [[nodiscard]] std::vector<ObjectId> objects() const;            ///< Ascending.
    [[nodiscard]] std::size_t size() const { return held_.size(); } ///< In objects.
    [[nodiscard]] bool empty() const { return held_.empty(); }

private:
    // What `items` gives, made when it is first asked for, so that a change takes no time in the size of the set.
    class PICKRAY_API Listing {
    public:
        Listing() = default;
        Listing(const Listing& /*other*/) noexcept {}
        Listing(Listing&& other) noexcept : list(other.list.exchange(nullptr)) {}
        Listing& operator=(Listing other) noexcept;
        ~Listing();

        mutable std::atomic<const std::vector<Selected>*> list{nullptr};
    };

    std::map<ObjectId, Selected> held_;
    Listing listing_;
};

} // namespace pickray
