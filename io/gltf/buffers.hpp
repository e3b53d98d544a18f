#pragma once

#include "common/reader.hpp"
#include "gltf/asset.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

/// The binary data of a file, read and decompressed when it is first asked for, within the limits.
class Buffers {
public:
    /// Both must outlive it.
    Buffers(const Asset& asset, const Source& source) : asset_(&asset), source_(&source) {}

    [[nodiscard]] const tinygltf::Model& model() const { return asset_->model; }

    /// The bytes of a buffer view. They last as long as this object.
    std::string_view view(int index);

    /// Counts `count` elements of `size` bytes, which the file does not hold as such, against the limit.
    void charge(std::uint64_t count, std::uint64_t size);

    /// True the first time that it is called for an accessor.
    bool first_use(int accessor) { return used_.insert(accessor).second; }

private:
    std::string_view read_buffer(int index);
    std::string_view range(int index, std::size_t offset, std::size_t length);
    std::string decompress(const tinygltf::Value& meshopt);

    const Asset* asset_;
    const Source* source_;
    std::map<std::string_view, std::string> files_;
    std::map<int, std::string_view> buffers_;
    std::map<int, std::string> decompressed_;
    std::set<int> used_;
    std::uint64_t charged_ = 0;
};

} // namespace pickray::io::detail::gltf
