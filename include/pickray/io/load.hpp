#pragma once

#include <pickray/export.hpp>
#include <pickray/io/model.hpp>
#include <pickray/mesh.hpp>
#include <pickray/result.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace pickray::io {

/// What a file may ask for. The defaults are well above real use.
struct Limits {
    std::uint64_t node_depth = 10'000;
    std::uint64_t instances = 4'000'000;                       ///< Objects of the model, as in `Model::objects`.
    std::uint64_t image_pixels = std::uint64_t{1} << 28;       ///< Of one image.
    std::uint64_t decompressed_bytes = std::uint64_t{1} << 32; ///< All that compression and sparse data expand to.
};

struct LoadOptions {
    Limits limits{};
    Tuning tuning = Tuning::balanced;
    /// Decode every base-colour texture, for drawing. Otherwise only those that cut something out are.
    bool all_textures = false;
    /// Called now and then with the fraction done. Return false to stop, with `ErrorCode::cancelled`.
    std::function<bool(double fraction)> on_progress{};
    /// The code page of names that are not in Unicode, such as "cp949", "shift-jis" or "windows-1251".
    std::string encoding{};
    /// Give each mesh the file's own polygons as `MeshDesc::faces`, so that the edges inside one are no edges.
    bool faces = false;
};

/// Reads glTF, OBJ, STL, PLY, OFF, FBX, PMX and 3MF, and through assimp the rest. Never throws: an error names the
/// file, the cause, and the line or element. What a model refers to is read only if it is a regular local file.
PICKRAY_IO_API Result<Model> load(const std::filesystem::path& file, const LoadOptions& options = {});

/// The extensions of the files that `load` reads in this build, such as ".glb": in lower case, and sorted.
[[nodiscard]] PICKRAY_IO_API std::vector<std::string> extensions();

/// False if the file's extension alone rules out assimp, which a damaged file can crash. The file is not opened.
[[nodiscard]] PICKRAY_IO_API bool may_use_assimp(const std::filesystem::path& file);

} // namespace pickray::io
