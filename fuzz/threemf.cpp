#include "models.hpp"

#include <zlib.h>

namespace {

std::string little(std::size_t value, std::size_t size) {
    std::string bytes;
    for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

// Hardly any change to an archive survives its checksums, so an input that is none is stored in one: its pieces
// between zero bytes are these entries.
std::string package_of(std::string_view input) {
    std::string entries;
    std::string directory;
    std::size_t count = 0;
    for (const std::string name : {"3D/3dmodel.model", "other.model", "Metadata/model_settings.config", "a.png"}) {
        const std::string_view data = input.substr(0, input.find('\0'));
        input.remove_prefix(std::min(data.size() + 1, input.size()));
        const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(data.data()), static_cast<uInt>(data.size()));
        const std::string shared = little(20, 2) + little(0, 8) + little(sum, 4) + little(data.size(), 4) +
                                   little(data.size(), 4) + little(name.size(), 2) + little(0, 2);
        directory.append("PK\1\2").append(little(20, 2)).append(shared).append(10, '\0');
        directory.append(little(entries.size(), 4)).append(name);
        entries.append("PK\3\4").append(shared).append(name).append(data);
        ++count;
    }
    return entries + directory + "PK\5\6" + little(0, 4) + little(count, 2) + little(count, 2) +
           little(directory.size(), 4) + little(entries.size(), 4) + little(0, 2);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pickray;
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const auto read = [for_drawing = size % 2 == 0](io::detail::Source source) {
        source.options.all_textures = for_drawing;
        return io::detail::read_3mf(source);
    };
    fuzz::load_and_pick(read, input.starts_with("PK") ? std::string(input) : package_of(input));
    return 0;
}
