#include "common/textures.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/image.hpp"

namespace pickray::io::detail {

Result<TextureCache::Texture> TextureCache::load(const std::filesystem::path& owner, std::string_view reference) {
    const Result<std::filesystem::path> file = find_reference(owner, reference, options_.encoding);
    if (!file) return go_without(file.error().message);
    const auto [entry, is_new] = decoded_.try_emplace(*file);
    if (!is_new) return entry->second;
    const std::string name = "image: " + reference_in_quotes(to_utf8(reference, options_.encoding));
    const auto decode = [&] { return value_of(decode_image(value_of(read_file(*file)), options_.limits)); };
    Texture& texture = entry->second;
    return catching([&] { return texture = image_or_warning(name, warnings_, decode); });
}

Result<TextureCache::Texture> TextureCache::for_drawing(const std::filesystem::path& owner,
                                                        std::string_view reference) {
    if (options_.all_textures) return load(owner, reference);
    const Result<std::filesystem::path> file = find_reference(owner, reference, options_.encoding);
    return file ? Texture() : go_without(file.error().message);
}

TextureCache::Texture TextureCache::go_without(const std::string& cause) {
    if (warned_.insert(cause).second) warnings_.push_back(texture_left_out("image: " + cause));
    return nullptr;
}

} // namespace pickray::io::detail
