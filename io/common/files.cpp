#include "common/files.hpp"

#include "common/encoding.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <system_error>

namespace pickray::io::detail {
namespace {

namespace fs = std::filesystem;

Error unreadable(std::string cause) { return {ErrorCode::unreadable_file, std::move(cause)}; }

// Opening a pipe or a device could wait, or go on, for ever.
Result<> check_regular(const fs::path& file) {
    std::error_code failure;
    const fs::file_type type = fs::status(file, failure).type();
    if (type == fs::file_type::regular) return {};
    if (type == fs::file_type::not_found) return unreadable("no such file");
    if (type == fs::file_type::directory) return unreadable("it is a folder, not a file");
    return unreadable(failure ? to_utf8(failure.message()) : "it is not a regular file");
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

fs::path path_from(std::string_view text) {
    const std::string valid = to_utf8(text);
    return std::u8string(valid.begin(), valid.end());
}

/// The entry of `folder` called `name`, or failing that the only one that differs from it in case or encoding.
fs::path find_entry(const fs::path& folder, std::string_view name, const std::string& encoding) {
    fs::path exact = folder / path_from(name);
    if (is_there(exact)) return exact;
    const std::string wanted = lower_case(to_utf8(name));
    std::optional<fs::path> found;
    std::error_code failure;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
        if (lower_case(path_text(entry->path().filename(), encoding)) != wanted) continue;
        if (found) return exact;
        found = folder / entry->path().filename();
    }
    return found.value_or(exact);
}

fs::path follow(fs::path path, std::string_view steps, const std::string& encoding) {
    while (!steps.empty()) {
        if (!path.empty() && !is_there(path)) return {};
        const std::size_t length = std::min(steps.find('/'), steps.size());
        if (length > 0) path = find_entry(path, steps.substr(0, length), encoding);
        steps.remove_prefix(std::min(length + 1, steps.size()));
    }
    return path;
}

/// A path of the author's machine. Its file usually travels beside the model, or in a folder of the same name there.
fs::path find_absolute(const fs::path& folder, std::string_view reference, const std::string& encoding) {
    // Merely asking about a network path or a device would make Windows connect to it.
    const bool is_local = !reference.starts_with("//") && !reference.starts_with("/?");
    if (fs::path whole = path_from(reference); is_local && whole.is_absolute() && is_there(whole)) return whole;
    const std::size_t last = reference.rfind('/');
    if (const std::size_t before = reference.substr(0, last).rfind('/'); before != std::string_view::npos) {
        if (fs::path nested = follow(folder, reference.substr(before), encoding); check_regular(nested)) return nested;
    }
    return follow(folder, reference.substr(last), encoding);
}

} // namespace

std::string path_text(const fs::path& path, const std::string& encoding) {
    const std::u8string text = path.u8string();
    return to_utf8(std::string(text.begin(), text.end()), encoding);
}

std::string reference_in_quotes(std::string_view reference) { return in_quotes(reference, 200); }

Result<std::string> read_file(const fs::path& file) {
    if (const Result<> regular = check_regular(file); !regular) return regular.error();
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(file, failure);
    std::ifstream stream(file, std::ios::binary);
    if (failure || !stream) return unreadable("it cannot be opened: no permission, or another program holds it");
    std::string bytes;
    if (size > bytes.max_size()) return Error{ErrorCode::out_of_memory, "it is too large for memory"};
    bytes.reserve(static_cast<std::size_t>(size));
    // Piece by piece, what `resize` fills with zeros is still in the cache when it is overwritten.
    constexpr std::uintmax_t piece = 1 << 18;
    for (std::size_t at = 0; at < size; at = bytes.size()) {
        bytes.resize(static_cast<std::size_t>(std::min(at + piece, size)));
        if (!stream.read(&bytes[at], static_cast<std::streamsize>(bytes.size() - at)))
            return unreadable("reading it failed");
    }
    return bytes;
}

Result<fs::path> find_reference(const fs::path& model, std::string_view reference, const std::string& encoding) {
    const bool fits = fits_encoding(reference, encoding);
    const std::string name = fits && !encoding.empty() ? to_utf8(reference, encoding) : std::string(reference);
    const auto refuse = [&](const std::string& cause) {
        return unreadable(reference_in_quotes(name) + ": " + cause + (fits ? "" : "; it " + not_valid_in(encoding)));
    };
    std::string text = name;
    std::replace(text.begin(), text.end(), '\\', '/');
    if (lower_case(text).starts_with("file:///")) text.erase(0, text.size() > 9 && text[9] == ':' ? 8 : 7);
    if (text.empty() || text.find('\0') != std::string::npos) return refuse("it is not a file name");
    const std::size_t scheme_length = text.find("://");
    if (scheme_length != std::string::npos && scheme_length > 1) return refuse("it is not a local file");

    const bool is_absolute = text[0] == '/' || text.find(":/") == 1;
    const fs::path folder = model.parent_path();
    fs::path found = is_absolute ? find_absolute(folder, text, encoding) : follow(folder, text, encoding);
    if (const Result<> regular = check_regular(found); !regular) return refuse(regular.error().message);
    return found;
}

Result<std::string> read_reference(const fs::path& model, std::string_view reference, const std::string& encoding) {
    const Result<fs::path> file = find_reference(model, reference, encoding);
    if (!file) return file.error();
    Result<std::string> bytes = read_file(*file);
    if (!bytes)
        return Error{bytes.error().code,
                     reference_in_quotes(to_utf8(reference, encoding)) + ": " + bytes.error().message};
    return bytes;
}

} // namespace pickray::io::detail
