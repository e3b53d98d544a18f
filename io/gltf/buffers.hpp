#pragma once

#include "common/budget.hpp"
#include "common/reader.hpp"
#include "gltf/asset.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

/// The binary data of a file, read and decompressed when it is first asked for, within the budget.
class Buffers {
public:
    /// Both must outlive it.
    Buffers(const Asset& asset, const Source& source);

    Budget& budget() { return budget_; }

    /// The bytes of an element of `bufferViews`. They last as long as this object.
    std::string_view bytes_of(const Json& view);

    /// The bytes of a data URI, or of the regular local file that a URI names.
    std::string read_uri(std::string_view uri);

    /// True the first time that it is called for an element of `accessors`.
    bool first_use(const Json& accessor) { return used_.insert(accessor.index()).second; }

private:
    struct Buffer {
        std::string_view bytes;
        std::size_t length = 0; ///< As stated, which may count padding that is not there.
        std::string name;       ///< For messages.

        [[noreturn]] void refuse_as_truncated() const;
    };

    Buffer read_buffer(const Json& source);
    std::string_view range(const Json& owner);

    const Asset* asset_;
    const Source* source_;
    Budget budget_;
    std::set<std::filesystem::path> files_;
    std::map<std::string_view, std::string> contents_; ///< By URI.
    std::map<std::uint32_t, Buffer> buffers_;
    std::map<std::uint32_t, std::string> decompressed_;
    std::set<std::uint32_t> used_;
};

} // namespace pickray::io::detail::gltf
