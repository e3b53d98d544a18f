#pragma once

#include "fbx/record.hpp"

#include <pickray/vector.hpp>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

// An FBX scene is a list of objects with properties, and of connections that hang one object on another.
namespace pickray::io::detail::fbx {

struct Object;

struct Connection {
    const Object* other = nullptr;
    std::string_view property; ///< Of the owner, if the input is connected to one and not to the whole of it.
};

struct Object {
    const Record* record = nullptr;
    const Record* defaults = nullptr; ///< The properties of its kind's template.
    std::string_view kind;            ///< "Model", "Geometry", "Deformer" and so on.
    std::string_view subkind;         ///< "Mesh", "LimbNode", "Cluster" and so on.
    std::string_view name;
    std::vector<Connection> inputs; ///< What hangs on it, in the file's order.
    std::vector<Connection> owners; ///< What it hangs on.

    /// Its own property or else its template's. The values start at `first_value`.
    [[nodiscard]] const Record& property(std::string_view property) const;
    [[nodiscard]] bool sets(std::string_view property) const;
    [[nodiscard]] double number(std::string_view property, double otherwise = 0) const;
    [[nodiscard]] Vec3 vector(std::string_view property, Vec3 otherwise = {}) const;
    [[nodiscard]] std::string_view text(std::string_view property) const;

    /// The inputs of a kind, and of a subkind if one is given, that hang on the whole of it.
    [[nodiscard]] std::vector<const Object*> inputs_of(std::string_view of_kind,
                                                       std::string_view of_subkind = {}) const;

    /// For a message: "model 'arm'".
    [[nodiscard]] std::string label() const;
};

inline constexpr std::size_t first_value = 4;

/// The label of the first, and how many others there are. It may not be empty.
std::string labels(const std::vector<const Object*>& objects);

/// The objects of a file, which must outlive it.
class Objects {
public:
    /// Throws a Refusal.
    explicit Objects(const File& file);

    /// What the top models hang on.
    [[nodiscard]] const Object& root() const { return objects_.front(); }
    /// In the file's order.
    [[nodiscard]] std::vector<const Object*> of_kind(std::string_view kind) const;

private:
    std::deque<Object> objects_;
};

} // namespace pickray::io::detail::fbx
