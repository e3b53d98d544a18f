#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/reader.hpp"
#include "common/scanner.hpp"
#include "stl/stl.hpp"

namespace pickray::io::detail {
namespace {

// Binary files start with "solid" too, but their counts and attribute bytes are full of zeros.
bool is_text(std::string_view text, std::string_view bytes) {
    const std::string_view start = text.substr(0, text.find_last_not_of('\0') + 1).substr(0, 1024);
    if (start.find('\0') == std::string_view::npos) return true;
    if (bytes.size() >= binary_stl_size(bytes)) return false;
    // Some programs write out the whole buffer that holds a text solid's name.
    Scanner scanner(start);
    if (!scanner.accept("solid")) return false;
    scanner.skip_line();
    return scanner.next_content() && scanner.accept("facet");
}

Result<Document> read_in_code_page(const Source& source) {
    std::string storage;
    std::vector<std::string> warnings;
    const Result<std::string_view> text = decode_text(source.bytes, storage, source.options.encoding, warnings);
    Result<Document> document = text ? read_text_stl(*text, source.options) : text.error();
    if (document) document->warnings.insert(document->warnings.begin(), warnings.begin(), warnings.end());
    return document;
}

} // namespace

Result<Document> read_stl(const Source& source) {
    if (source.bytes.size() == binary_stl_size(source.bytes)) return read_binary_stl(source.bytes, source.options);
    std::string storage;
    const Result<std::string_view> text = decode_text(source.bytes, storage);
    if (text && is_text(*text, source.bytes))
        return source.options.encoding.empty() ? read_text_stl(*text, source.options) : read_in_code_page(source);
    if (const std::optional<std::string> usual = as_usual_binary_stl(source.bytes))
        return read_binary_stl(*usual, source.options);
    if (!text && source.bytes.size() < binary_stl_size(source.bytes)) return text.error();
    return read_binary_stl(source.bytes, source.options);
}

std::optional<Result<Document>> stream_stl(const std::filesystem::path& file, const LoadOptions& options) {
    if (lower_case(path_text(file.extension())) != ".stl") return std::nullopt;
    FileWindow window(file);
    if (window.file_size() <= FileWindow::capacity) return std::nullopt;
    const bool is_binary = window.file_size() == binary_stl_size(window.bytes());
    const bool is_plain_text = options.encoding.empty() && window.bytes().find('\0') == std::string_view::npos;
    if (!is_binary && !is_plain_text) return std::nullopt;
    Result<Document> document = is_binary ? read_binary_stl(window, options) : read_text_stl(window, options);
    if (!document && document.error().code != ErrorCode::cancelled) return std::nullopt;
    return document;
}

} // namespace pickray::io::detail
