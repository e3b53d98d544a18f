#pragma once

#include "common/document.hpp"
#include "fbx/numbering.hpp"
#include "fbx/rig.hpp"

#include <pickray/io/load.hpp>

#include <cstdint>
#include <map>
#include <vector>

namespace pickray::io::detail::fbx {

/// Makes the document's nodes and the rig's models of a file's models, depth first. All here throws a Refusal.
class Hierarchy {
public:
    /// A model at one place of the hierarchy. It has more than one if it hangs on several parents.
    struct Place {
        const Object* model = nullptr;
        std::uint32_t node = 0;
        std::size_t rig_model = 0;
    };

    /// The last three arguments must outlive it.
    Hierarchy(const Objects& objects, const Numbering& numbering, const Limits& limits, std::vector<Node>& nodes,
              Rig& rig, Slots& slots);

    [[nodiscard]] const std::vector<Place>& places() const { return places_; }
    /// The first, if it has several.
    [[nodiscard]] const Place& place_of(const Object& model) const { return places_[first_places_.at(&model)]; }

    /// A new node without a name, which stays where `parent` is.
    std::uint32_t add_helper(const Place& parent) { return add_node(parent.node, parent.rig_model); }

private:
    std::uint32_t add_node(std::optional<std::uint32_t> parent, std::size_t rig_model);
    Place add_place(const Object& model, const Place* parent, std::size_t skipped);
    void add_branch(const Object& top, Place parent, const Numbering& numbering, bool in_place_only);

    std::vector<Node>& nodes_;
    Rig& rig_;
    Slots& slots_;
    std::size_t most_places_ = 0;
    std::vector<Place> places_;
    std::map<const Object*, std::size_t> first_places_;
};

} // namespace pickray::io::detail::fbx
