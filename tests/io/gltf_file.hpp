#pragma once

#include "io/support.hpp"

#include <string>
#include <type_traits>
#include <vector>

namespace pickray::io::test {

/// Builds a glTF file. Buffer views and accessors are numbered as they are added, and the rest is given as JSON.
class GltfFile {
public:
    /// `members` and the like are JSON members to add, without braces.
    int view(std::string_view bytes, const std::string& members = "");
    int accessor(const std::string& members);

    /// An accessor over a view of its own. `type` is SCALAR, VEC2, VEC3, VEC4 or MAT4.
    template <class T>
    int accessor(const std::vector<T>& numbers, const std::string& type, const std::string& members = "") {
        const int code = std::is_same_v<T, float> ? 5126
                                                  : 5120 +
                                                        (sizeof(T) == 4   ? 4
                                                         : sizeof(T) == 2 ? 2
                                                                          : 0) +
                                                        std::is_unsigned_v<T>;
        return packed(bytes_of(numbers), numbers.size(), code, type, members);
    }
    int floats(const std::vector<float>& numbers, const std::string& type) { return accessor(numbers, type); }

    /// Adds the accessor of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
    int triangle() { return floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3"); }

    [[nodiscard]] const std::string& buffer() const { return buffer_; }

    /// The text of a .gltf file. With no `uri`, it holds its buffer.
    [[nodiscard]] std::string text(const std::string& members, const std::string& uri = "") const;
    [[nodiscard]] std::string binary(const std::string& members) const;

    [[nodiscard]] Model load(const std::string& members, const LoadOptions& options = {}) const {
        return loaded_from("model.gltf", text(members), options);
    }
    [[nodiscard]] Error refusal(const std::string& members, const LoadOptions& options = {}) const {
        return refusal_of("model.gltf", text(members), options);
    }

private:
    int packed(std::string_view bytes, std::size_t numbers, int code, const std::string& type,
               const std::string& members);
    [[nodiscard]] std::string json(const std::string& members, const std::string& buffer_members) const;

    std::string buffer_;
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
};

/// The members for one node with one primitive, whose positions are accessor 0.
std::string one_primitive(const std::string& primitive = "", const std::string& attributes = "",
                          const std::string& node = "");

/// The member `meshes`, with one mesh whose positions are accessor 0, and a comma.
inline const std::string plain_mesh = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], )";

std::string data_uri(std::string_view bytes);

} // namespace pickray::io::test
