#include "io/zip_file.hpp"

#include <zlib.h>

#include <cstdint>
#include <stdexcept>

namespace pickray::io::test {
namespace {

std::string zip_number(std::uint64_t value, std::size_t size) {
    std::string bytes;
    for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

std::string raw_deflate(const std::string& data) {
    uLongf size = compressBound(static_cast<uLong>(data.size()));
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                 static_cast<uLong>(data.size())) != Z_OK) {
        throw std::runtime_error("zlib cannot compress");
    }
    return packed.substr(2, size - 6); // Without zlib's own header and checksum.
}

} // namespace

std::string zip_of(const ZipEntries& entries, bool wide) {
    const auto field = [wide](std::uint64_t value, std::size_t size) { return zip_number(wide ? ~0ULL : value, size); };
    std::string file;
    std::string directory;
    for (const auto& [name, data] : entries) {
        const std::string packed = raw_deflate(data);
        const std::string extra = wide ? zip_number(1, 2) + zip_number(24, 2) + zip_number(data.size(), 8) +
                                             zip_number(packed.size(), 8) + zip_number(file.size(), 8)
                                       : "";
        const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size());
        const std::string shared = zip_number(45, 2) + zip_number(0, 2) + zip_number(Z_DEFLATED, 2) + zip_number(0, 4) +
                                   zip_number(sum, 4) + field(packed.size(), 4) + field(data.size(), 4) +
                                   zip_number(name.size(), 2) + zip_number(extra.size(), 2);
        directory.append("PK\1\2").append(zip_number(45, 2)).append(shared).append(10, '\0');
        directory.append(field(file.size(), 4)).append(name).append(extra);
        file.append("PK\3\4").append(shared).append(name).append(extra).append(packed);
    }
    const std::size_t start = file.size();
    const std::size_t count = entries.size();
    file += directory;
    if (wide) {
        file += "PK\6\6" + zip_number(44, 8) + zip_number(45, 2) + zip_number(45, 2) + zip_number(0, 8) +
                zip_number(count, 8) + zip_number(count, 8) + zip_number(directory.size(), 8) + zip_number(start, 8) +
                "PK\6\7" + zip_number(0, 4) + zip_number(start + directory.size(), 8) + zip_number(1, 4);
    }
    return file + "PK\5\6" + zip_number(0, 4) + field(count, 2) + field(count, 2) + field(directory.size(), 4) +
           field(start, 4) + zip_number(0, 2);
}

} // namespace pickray::io::test
