#include "gltf/buffers.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/refusal.hpp"
#include "gltf/uri.hpp"

#include <meshoptimizer.h>

namespace pickray::io::detail::gltf {
namespace {

// meshoptimizer's best case is two bits for a group of sixteen equal bytes.
constexpr std::uint64_t best_meshopt_ratio = 64;

std::size_t size_member(const tinygltf::Value& owner, const char* name) {
    return static_cast<std::size_t>(owner.Get(name).GetNumberAsInt());
}

// The decoders assert these.
bool suits(const std::string& mode, const std::string& filter, std::size_t count, std::size_t stride) {
    if (mode != "ATTRIBUTES") {
        return (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0) &&
               (filter.empty() || filter == "NONE");
    }
    if (filter == "OCTAHEDRAL") return stride == 4 || stride == 8;
    if (filter == "QUATERNION") return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

} // namespace

void Buffers::charge(std::uint64_t count, std::uint64_t size) {
    const std::uint64_t limit = source_->options.limits.decompressed_bytes;
    if (size > 0 && count > (limit - charged_) / size) {
        fail(ErrorCode::limit_exceeded, "a count of ", count, " expands the file past the limit on decompressed size (",
             limit, " bytes)");
    }
    charged_ += count * size;
}

std::string_view Buffers::read_buffer(int index) {
    const BufferSource& buffer = element(asset_->buffers, index);
    std::string_view bytes;
    if (!buffer.uri.empty()) {
        if (!files_.contains(buffer.uri)) files_.emplace(buffer.uri, value_of(read_uri(source_->path, buffer.uri)));
        bytes = files_[buffer.uri];
    } else if (index == 0 && asset_->binary_chunk) {
        bytes = *asset_->binary_chunk;
    } else {
        malformed("its data is missing: it has no URI and is not the binary chunk of a GLB file");
    }
    const std::string name = buffer.uri.empty() || is_data_uri(buffer.uri) ? "it" : in_quotes(buffer.uri);
    if (bytes.starts_with(lfs_signature)) malformed(name, " is ", lfs_advice);
    if (bytes.size() < buffer.length) {
        malformed(name, " is truncated: it has ", bytes.size(), " of its ", buffer.length, " bytes");
    }
    return bytes.substr(0, buffer.length);
}

std::string_view Buffers::range(int index, std::size_t offset, std::size_t length) {
    if (!buffers_.contains(index)) {
        buffers_.emplace(index, within(sentence("buffer ", index), [&] { return read_buffer(index); }));
    }
    const std::string_view bytes = buffers_[index];
    if (offset > bytes.size() || length > bytes.size() - offset) {
        malformed("its ", length, " bytes at offset ", offset, " are out of range: buffer ", index, " has ",
                  bytes.size());
    }
    return bytes.substr(offset, length);
}

std::string Buffers::decompress(const tinygltf::Value& meshopt) {
    const std::string_view packed = range(meshopt.Get("buffer").GetNumberAsInt(), size_member(meshopt, "byteOffset"),
                                          size_member(meshopt, "byteLength"));
    const std::size_t count = size_member(meshopt, "count");
    const std::size_t stride = size_member(meshopt, "byteStride");
    const auto& mode = meshopt.Get("mode").Get<std::string>();
    const auto& filter = meshopt.Get("filter").Get<std::string>();
    if (!suits(mode, filter, count, stride)) {
        malformed("a count of ", count, " and a stride of ", stride, " do not suit its meshopt mode and filter");
    }
    if (std::uint64_t{count} * stride > best_meshopt_ratio * packed.size()) {
        malformed("its ", packed.size(), " bytes of meshopt data are too few for a count of ", count);
    }
    charge(count, stride);

    std::string bytes(count * stride, '\0');
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) !=
        0) {
        malformed("its meshopt data is corrupt, or of a later version");
    }
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

std::string_view Buffers::view(int index) {
    return within(sentence("buffer view ", index), [&]() -> std::string_view {
        const tinygltf::BufferView& view = element(model().bufferViews, index);
        const tinygltf::Value* meshopt = extension(view, "EXT_meshopt_compression");
        if (!meshopt) return range(view.buffer, view.byteOffset, view.byteLength);
        if (!decompressed_.contains(index)) decompressed_.emplace(index, decompress(*meshopt));
        return decompressed_[index];
    });
}

} // namespace pickray::io::detail::gltf
