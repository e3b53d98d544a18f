#include "common/zip.hpp"

#include "common/bytes.hpp"
#include "common/encoding.hpp"
#include "common/refusal.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

// The directory is read here because minizip 1.1, which Debian has, overlooks the sizes of ZIP64 entries wherever
// `long` has 64 bits, and 3MF writers use such entries even in small files.
namespace pickray::io::detail {
namespace {

std::string_view zip_piece(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        malformed("the zip archive is damaged: its directory points beyond its end");
    }
    return bytes.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
}

template <class T> T zip_field(std::string_view bytes, std::uint64_t offset) {
    return read_scalar<T>(zip_piece(bytes, offset, sizeof(T)).data());
}

std::string_view central_directory(std::string_view bytes) {
    constexpr std::size_t end_size = 22;
    constexpr std::size_t locator_size = 20;
    const std::size_t end =
        bytes.size() < end_size ? std::string_view::npos : bytes.rfind("PK\5\6", bytes.size() - end_size);
    if (end == std::string_view::npos) {
        malformed(bytes.starts_with("PK") ? "the zip archive is truncated: it has no directory at its end"
                                          : "it is not a zip archive");
    }
    if (end >= locator_size && bytes.substr(end - locator_size).starts_with("PK\6\7")) {
        const std::string_view wide = zip_piece(bytes, zip_field<std::uint64_t>(bytes, end - locator_size + 8), 56);
        return zip_piece(bytes, zip_field<std::uint64_t>(wide, 48), zip_field<std::uint64_t>(wide, 40));
    }
    return zip_piece(bytes, zip_field<std::uint32_t>(bytes, end + 16), zip_field<std::uint32_t>(bytes, end + 12));
}

/// Among an entry's extra fields; empty if it has none.
std::string_view zip64_values(std::string_view extra) {
    while (extra.size() >= 4) {
        const std::string_view values = extra.substr(4, zip_field<std::uint16_t>(extra, 2));
        if (zip_field<std::uint16_t>(extra, 0) == 1) return values;
        extra.remove_prefix(4 + values.size());
    }
    return {};
}

} // namespace

void append_inflated(std::string& bytes, std::string_view packed, std::uint64_t size) {
    constexpr std::size_t piece = 1 << 18;
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
    const std::size_t window = std::min<std::size_t>(bytes.size(), 1 << MAX_WBITS);
    int status = inflateSetDictionary(&stream, reinterpret_cast<const Bytef*>(bytes.data() + bytes.size() - window),
                                      static_cast<uInt>(window));
    for (const std::uint64_t end = bytes.size() + size; status == Z_OK && bytes.size() < end;) {
        const std::size_t at = bytes.size();
        const auto offered = static_cast<uInt>(std::min(packed.size(), piece));
        stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
        stream.avail_in = offered;
        stream.avail_out = static_cast<uInt>(std::min<std::uint64_t>(end - at, piece));
        bytes.resize(at + stream.avail_out);
        stream.next_out = reinterpret_cast<Bytef*>(&bytes[at]);
        status = inflate(&stream, Z_NO_FLUSH);
        packed.remove_prefix(offered - stream.avail_in);
        bytes.resize(bytes.size() - stream.avail_out);
    }
}

Zip::Zip(std::string_view bytes, const Limits& limits) : bytes_(bytes), budget_(limits, bytes.size(), most_inflation) {
    constexpr std::size_t header_size = 46;
    for (std::string_view rest = central_directory(bytes); rest.starts_with("PK\1\2");) {
        Entry entry{zip_field<std::uint16_t>(rest, 8),  zip_field<std::uint16_t>(rest, 10),
                    zip_field<std::uint32_t>(rest, 16), zip_field<std::uint32_t>(rest, 20),
                    zip_field<std::uint32_t>(rest, 24), zip_field<std::uint32_t>(rest, 42)};
        const std::string_view name = zip_piece(rest, header_size, zip_field<std::uint16_t>(rest, 28));
        const std::string_view extra = zip_piece(rest, header_size + name.size(), zip_field<std::uint16_t>(rest, 30));
        std::string_view wide = zip64_values(extra);
        for (std::uint64_t* value : {&entry.size, &entry.packed_size, &entry.offset}) {
            if (*value != 0xFFFFFFFF) continue;
            *value = zip_field<std::uint64_t>(wide, 0);
            wide.remove_prefix(8);
        }
        entries_.try_emplace(key(name), entry);
        const std::size_t comment_size = zip_field<std::uint16_t>(rest, 32);
        rest.remove_prefix(std::min(header_size + name.size() + extra.size() + comment_size, rest.size()));
    }
}

std::string Zip::key(std::string_view name) {
    std::string plain = percent_decoded(name);
    std::replace(plain.begin(), plain.end(), '\\', '/');
    if (plain.starts_with("./")) plain.erase(0, 2);
    return lower_case(plain.erase(0, plain.find_first_not_of('/')));
}

std::vector<std::string> Zip::keys() const {
    std::vector<std::string> result;
    result.reserve(entries_.size());
    for (const auto& entry : entries_) result.push_back(entry.first);
    return result;
}

std::string Zip::read(std::string_view name) {
    const auto found = entries_.find(key(name));
    if (found == entries_.end()) malformed(in_quotes(name), " is not in the archive");
    const Entry& entry = found->second;
    if ((entry.flags & 1) != 0) fail(ErrorCode::unsupported, in_quotes(name), " is locked with a password");
    budget_.expand_for(entry.size, "the archive's entries");

    constexpr std::size_t header_size = 30;
    const std::string_view header = zip_piece(bytes_, entry.offset, header_size);
    const std::uint64_t start =
        entry.offset + header_size + zip_field<std::uint16_t>(header, 26) + zip_field<std::uint16_t>(header, 28);
    const std::string_view packed = zip_piece(bytes_, start, entry.packed_size);
    std::string bytes;
    if (entry.method == Z_DEFLATED) {
        bytes.reserve(static_cast<std::size_t>(entry.size));
        append_inflated(bytes, packed, entry.size);
    } else if (entry.method == 0) {
        bytes = packed.substr(0, static_cast<std::size_t>(entry.size));
    } else {
        fail(ErrorCode::unsupported, in_quotes(name), " is packed by method ", entry.method, ", not by deflate");
    }
    if (bytes.size() != entry.size ||
        crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != entry.checksum) {
        malformed(in_quotes(name), " is damaged: it does not unpack to its size and checksum");
    }
    return bytes;
}

} // namespace pickray::io::detail
