#include "fbx/objects.hpp"

#include "common/encoding.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace pickray::io::detail::fbx {
namespace {

using namespace std::string_view_literals;

const Record nothing;

const Record& property_in(const Record& table, std::string_view name) {
    const auto found = std::find_if(table.children.begin(), table.children.end(),
                                    [name](const Record& property) { return property.text() == name; });
    return found == table.children.end() ? nothing : *found;
}

// A text file has "Model::arm" where a binary one has "arm\0\1Model".
std::string_view bare_name(std::string_view name) {
    if (const std::size_t end = name.find("\0\1"sv); end != std::string_view::npos) return name.substr(0, end);
    for (const std::string_view kind : {"Model::", "Geometry::", "Material::", "Deformer::", "SubDeformer::",
                                        "AnimStack::", "AnimationStack::", "Texture::", "Constraint::"}) {
        if (name.starts_with(kind)) return name.substr(kind.size());
    }
    return name;
}

} // namespace

const Record& Object::property(std::string_view property) const {
    const Record& own = property_in((*record)["Properties70"], property);
    return own ? own : property_in(*defaults, property);
}

bool Object::sets(std::string_view property) const {
    return static_cast<bool>(property_in((*record)["Properties70"], property));
}

double Object::number(std::string_view property, double otherwise) const {
    return this->property(property).number(first_value, otherwise);
}

Vec3 Object::vector(std::string_view property, Vec3 otherwise) const {
    const Record& found = this->property(property);
    for (std::size_t i = 0; i < 3; ++i) {
        const std::string_view word = found.text(first_value + i);
        if (!word.empty()) malformed(label(), ": its ", in_quotes(property), " has ", in_quotes(word), " for a number");
        otherwise[i] = found.number(first_value + i, otherwise[i]);
    }
    return otherwise;
}

std::string_view Object::text(std::string_view property) const { return this->property(property).text(first_value); }

std::vector<const Object*> Object::inputs_of(std::string_view of_kind, std::string_view of_subkind) const {
    std::vector<const Object*> found;
    for (const auto& [input, property] : inputs) {
        if (property.empty() && input->kind == of_kind && (of_subkind.empty() || input->subkind == of_subkind)) {
            found.push_back(input);
        }
    }
    return found;
}

std::string Object::label() const { return lower_case(kind) + " " + in_quotes(name); }

std::string labels(const std::vector<const Object*>& objects) {
    const std::size_t others = std::set(objects.begin(), objects.end()).size() - 1;
    return objects.front()->label() + (others > 0 ? sentence(" and ", others, " more") : "");
}

Objects::Objects(const File& file) {
    if (!file.root["Objects"] || file.root["Connections"].children.empty()) {
        malformed("the file is truncated, or is not FBX: it has no ", file.root["Objects"] ? "Connections" : "Objects");
    }
    std::map<std::string_view, const Record*> templates;
    for (const Record& type : file.root["Definitions"].children) {
        templates.try_emplace(type.text(), &type["PropertyTemplate"]["Properties70"]);
    }

    objects_.push_back({&nothing, &nothing, "Model", "", "RootNode"});
    std::unordered_map<std::int64_t, Object*> by_id;
    for (const Record& record : file.root["Objects"].children) {
        const Record* defaults = templates.try_emplace(record.name, &nothing).first->second;
        objects_.push_back({&record, defaults, record.name, record.text(2), bare_name(record.text(1))});
        by_id[record.integer()] = &objects_.back();
    }
    by_id[0] = &objects_.front();

    for (const Record& connection : file.root["Connections"].children) {
        const std::string_view type = connection.text();
        const auto input = by_id.find(connection.integer(1));
        const auto owner = by_id.find(connection.integer(2));
        if ((type != "OO" && type != "OP") || input == by_id.end() || owner == by_id.end() || input->first == 0)
            continue;
        const std::string_view property = type == "OP" ? connection.text(3) : "";
        owner->second->inputs.push_back({input->second, property});
        input->second->owners.push_back({owner->second, property});
    }
}

std::vector<const Object*> Objects::of_kind(std::string_view kind) const {
    std::vector<const Object*> found;
    for (auto object = objects_.begin() + 1; object != objects_.end(); ++object) {
        if (object->kind == kind) found.push_back(&*object);
    }
    return found;
}

} // namespace pickray::io::detail::fbx
