#pragma once

#include "common/budget.hpp"

#include <pickray/io/load.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail {

/// The XML of a mesh packs to about a tenth, and deflate can reach a thousandth.
constexpr std::uint64_t most_inflation = 200;

/// Appends at most `size` bytes of a raw deflate stream, which may quote what `bytes` ends with. It stops at any
/// damage.
void append_inflated(std::string& bytes, std::string_view packed, std::uint64_t size);

/// A zip archive in memory. Names match whatever their letter case, percent escapes, kind of slash or leading slashes.
/// Every failure is a Refusal.
class Zip {
public:
    /// `bytes` must outlive it.
    Zip(std::string_view bytes, const Limits& limits);

    /// The one spelling of all the names that match `name`.
    static std::string key(std::string_view name);

    /// The keys of its entries, sorted.
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(key(name)); }

    /// All that is read counts against the limit on decompressed bytes, and against the archive's own size.
    std::string read(std::string_view name);

private:
    struct Entry {
        std::uint16_t flags = 0;
        std::uint16_t method = 0;
        std::uint32_t checksum = 0;
        std::uint64_t packed_size = 0;
        std::uint64_t size = 0;
        std::uint64_t offset = 0; ///< Of its local header.
    };

    std::string_view bytes_;
    std::map<std::string, Entry> entries_;
    Budget budget_;
};

} // namespace pickray::io::detail
