#pragma once

#include "common/document.hpp"

#include <pickray/io/load.hpp>
#include <pickray/result.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pickray::io::detail {

/// A file in memory. A reader's errors give the cause and the place; `load` adds the file's name.
struct Source {
    std::string_view bytes;
    std::filesystem::path path; ///< References are relative to its folder.
    LoadOptions options;
};

Result<Document> read_gltf(const Source& source);
Result<Document> read_obj(const Source& source);
Result<Document> read_stl(const Source& source);
Result<Document> read_ply(const Source& source);
Result<Document> read_off(const Source& source);
Result<Document> read_fbx(const Source& source);
Result<Document> read_pmx(const Source& source);
Result<Document> read_3mf(const Source& source);
Result<Document> read_dxf(const Source& source);
Result<Document> read_with_assimp(const Source& source);

inline Error too_many_objects(const Limits& limits) {
    return {ErrorCode::limit_exceeded,
            "it has more objects than the limit on instances (" + std::to_string(limits.instances) + ")"};
}

/// Reads a large, plain and sound STL file without holding it in memory, which would take most of the time. Gives
/// nothing for any other file.
std::optional<Result<Document>> stream_stl(const std::filesystem::path& file, const LoadOptions& options);

} // namespace pickray::io::detail
