#include "common/textures.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/image.hpp"

#include <utility>

namespace pickray::io::detail {

Result<TextureCache::Texture> TextureCache::load(const std::filesystem::path& owner, std::string_view reference) {
    const Result<std::filesystem::path> file = find_reference(owner, reference, options_.encoding);
    if (!file) return go_without(file.error().message);
    const auto [entry, is_new] = decoded_.try_emplace(*file);
    if (!is_new) return entry->second;
    const Result<std::string> bytes = read_file(*file);
    Result<Image> image = bytes ? decode_image(*bytes, options_.limits) : bytes.error();
    if (image) return entry->second = std::make_shared<const Image>(std::move(*image));
    const ErrorCode code = image.error().code;
    const std::string cause = reference_in_quotes(to_utf8(reference, options_.encoding)) + ": " + image.error().message;
    if (code == ErrorCode::limit_exceeded || code == ErrorCode::out_of_memory) return Error{code, "texture " + cause};
    return go_without(cause);
}

Result<TextureCache::Texture> TextureCache::for_drawing(const std::filesystem::path& owner,
                                                        std::string_view reference) {
    if (options_.all_textures) return load(owner, reference);
    const Result<std::filesystem::path> file = find_reference(owner, reference, options_.encoding);
    return file ? Texture() : go_without(file.error().message);
}

TextureCache::Texture TextureCache::go_without(const std::string& cause) {
    if (warned_.insert(cause).second) warnings_.push_back("left out texture " + cause);
    return nullptr;
}

} // namespace pickray::io::detail
