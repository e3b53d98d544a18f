#include "obj/grouping.hpp"

#include <utility>

namespace pickray::io::detail::obj {

void Grouping::start_object(std::string name) {
    headings_.push_back({std::move(name), contents_.pool.positions.size()});
    in_object_ = true;
    object_.reset();
    piece_ = {};
}

void Grouping::use_group(std::string name) {
    group_ = groups_.try_emplace(name, groups_.size()).first->second;
    piece_ = {};
    if (in_object_) return;
    headings_.push_back({std::move(name), contents_.pool.positions.size()});
    object_.reset();
}

void Grouping::use_material(std::string name) {
    const auto [entry, is_new] = materials_.try_emplace(name, contents_.materials.size());
    if (is_new) contents_.materials.push_back(std::move(name));
    material_ = entry->second;
    piece_ = {};
}

std::size_t Grouping::object() {
    if (object_) return *object_;
    const std::size_t next = contents_.objects.size();
    object_ = in_object_ ? next : object_of_group_.try_emplace(group_, next).first->second;
    if (*object_ == next) {
        contents_.objects.push_back({headings_.back().name});
        counts_.emplace_back();
    }
    return *object_;
}

Outlines& Grouping::piece(Topology topology) {
    const std::size_t number = object();
    Object& owner = contents_.objects[number];
    std::optional<std::size_t>& current = piece_[static_cast<std::size_t>(topology)];
    if (!current)
        current = pieces_.try_emplace({number, group_, material_, topology}, owner.pieces.size()).first->second;
    if (*current == owner.pieces.size()) {
        owner.pieces.push_back({topology});
        owner.materials.push_back(material_);
    }
    return owner.pieces[*current];
}

void Grouping::add_point_clouds() {
    VertexPool& pool = contents_.pool;
    pool.normals.per_position = pool.normals.values.size() == pool.positions.size();
    for (std::size_t i = 0; i < headings_.size(); ++i) {
        const std::size_t end = i + 1 < headings_.size() ? headings_[i + 1].first_vertex : pool.positions.size();
        Outlines points = point_cloud(pool.positions, headings_[i].first_vertex, end);
        if (points.sizes.empty()) continue;
        contents_.objects.push_back({headings_[i].name, {}, {0}});
        contents_.objects.back().pieces.push_back(std::move(points));
    }
}

} // namespace pickray::io::detail::obj
