#pragma once

#include "common/refusal.hpp"

#include <pickray/io/load.hpp>
#include <pickray/io/part.hpp>
#include <pickray/result.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail {

inline std::string texture_left_out(const std::string& cause) { return cause + "; the texture is left out"; }

/// The image that `decode` gives. If it is missing or unreadable, null and a warning: only a limit or a lack of memory
/// stops a load.
template <class Decode>
std::shared_ptr<const Image> image_or_warning(const std::string& name, std::vector<std::string>& warnings,
                                              Decode decode) {
    try {
        return std::make_shared<const Image>(within(name, decode));
    } catch (const Refusal& refusal) {
        const ErrorCode code = refusal.error.code;
        if (code == ErrorCode::limit_exceeded || code == ErrorCode::out_of_memory) throw;
        warnings.push_back(texture_left_out(refusal.error.message));
        return nullptr;
    }
}

/// The image files of one model, each decoded once. One that is missing or damaged is null, and adds one warning; one
/// that is too large is an error. The constructor's arguments must outlive it.
class TextureCache {
public:
    using Texture = std::shared_ptr<const Image>;

    TextureCache(const LoadOptions& options, std::vector<std::string>& warnings)
        : options_(options), warnings_(warnings) {}

    /// The image that the file `owner` refers to as `reference`.
    Result<Texture> load(const std::filesystem::path& owner, std::string_view reference);

    /// The same for an image that picking does not need: without `all_textures`, it is only looked for.
    Result<Texture> for_drawing(const std::filesystem::path& owner, std::string_view reference);

private:
    Texture go_without(const std::string& cause);

    const LoadOptions& options_;
    std::vector<std::string>& warnings_;
    std::set<std::string> warned_;
    std::map<std::filesystem::path, Texture> decoded_;
};

} // namespace pickray::io::detail
