#include "gltf/buffers.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/refusal.hpp"
#include "gltf/meshopt.hpp"
#include "gltf/uri.hpp"

#include <system_error>

namespace pickray::io::detail::gltf {

Buffers::Buffers(const Asset& asset, const Source& source)
    : asset_(&asset), source_(&source), budget_(source.options.limits, source.bytes.size()) {}

std::string Buffers::read_uri(std::string_view uri) {
    if (is_data_uri(uri)) return value_of(read_data_uri(uri));
    const std::string reference = reference_of(*source_, uri);
    const std::string& encoding = source_->options.encoding;
    std::string bytes = value_of(read_reference(source_->path, reference, encoding));
    // A file brings its bytes once, in however many ways its name is spelt.
    const std::filesystem::path file = value_of(find_reference(source_->path, reference, encoding));
    std::error_code ignored;
    if (files_.insert(std::filesystem::canonical(file, ignored)).second) {
        budget_.bring(bytes.size());
    }
    budget_.spend(bytes.size(), 1);
    return bytes;
}

void Buffers::Buffer::refuse_as_truncated() const {
    malformed(name, " is truncated: it has ", bytes.size(), " of its ", length, " bytes");
}

Buffers::Buffer Buffers::read_buffer(const Json& source) {
    constexpr std::size_t most_padding = 3;
    const std::string_view uri = source["uri"].text();
    Buffer buffer{{}, source["byteLength"].count(), uri.empty() || is_data_uri(uri) ? "it" : reference_in_quotes(uri)};
    if (!uri.empty()) {
        auto content = contents_.find(uri);
        if (content == contents_.end()) content = contents_.emplace(uri, read_uri(uri)).first;
        buffer.bytes = content->second;
    } else if (source.index() == 0 && asset_->binary_chunk) {
        buffer.bytes = *asset_->binary_chunk;
    } else {
        malformed("its data is missing: it has no URI and is not the binary chunk of a GLB file");
    }
    if (buffer.bytes.starts_with(lfs_signature)) malformed(buffer.name, " is ", lfs_advice);
    if (buffer.bytes.size() + most_padding < buffer.length) buffer.refuse_as_truncated();
    return buffer;
}

// `owner` is a buffer view, or its extension for compression.
std::string_view Buffers::range(const Json& owner) {
    const Json source = owner["buffer"].refers_to("buffers");
    const std::size_t offset = owner["byteOffset"].count(0);
    const std::size_t length = owner["byteLength"].count();
    return within("buffer " + std::to_string(source.index()), [&] {
        if (!buffers_.contains(source.index())) buffers_.emplace(source.index(), read_buffer(source));
        const Buffer& buffer = buffers_[source.index()];
        if (offset > buffer.length || length > buffer.length - offset) {
            malformed(length, " bytes at offset ", offset, " are out of range: it has ", buffer.length);
        }
        if (offset + length > buffer.bytes.size()) buffer.refuse_as_truncated();
        return buffer.bytes.substr(offset, length);
    });
}

std::string_view Buffers::bytes_of(const Json& view) {
    const std::uint32_t index = view.index();
    return within("buffer view " + std::to_string(index), [&]() -> std::string_view {
        Json meshopt = view.extension("EXT_meshopt_compression");
        if (!meshopt) meshopt = view.extension("KHR_meshopt_compression");
        if (!meshopt) return range(view);
        if (!decompressed_.contains(index))
            decompressed_.emplace(index, decode_meshopt(meshopt, range(meshopt), budget_));
        return decompressed_[index];
    });
}

} // namespace pickray::io::detail::gltf
