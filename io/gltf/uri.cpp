#include "gltf/uri.hpp"

#include "common/base64.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"

namespace pickray::io::detail::gltf {

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

std::string reference_of(const Source& source, std::string_view uri) {
    const std::string path = percent_decoded(uri);
    const auto is_there = [&](std::string_view name) {
        return static_cast<bool>(find_reference(source.path, name, source.options.encoding));
    };
    // Some exporters do not escape, so a per cent sign may stand for itself.
    const bool as_written = path != uri && !is_there(path) && is_there(uri);
    return as_written ? std::string(uri) : path;
}

Result<std::string> read_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return Error{ErrorCode::malformed_file, "its data URI has no data"};
    const std::string_view data = uri.substr(comma + 1);
    if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return percent_decoded(data);
    return data.find('%') == std::string_view::npos ? decode_base64(data) : decode_base64(percent_decoded(data));
}

} // namespace pickray::io::detail::gltf
