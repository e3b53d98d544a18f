#include "obj/library.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/narrow.hpp"
#include "common/scanner.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

namespace pickray::io::detail::obj {
namespace {

std::string unquoted(const std::string& name) {
    const bool quoted = name.size() >= 2 && name.front() == '"' && name.back() == '"';
    return quoted ? name.substr(1, name.size() - 2) : name;
}

/// Reads up to three finite numbers over those of `values`, and gives their count.
std::size_t read_vector(Scanner& scanner, Vec3& values) {
    std::size_t count = 0;
    for (double value = 0; count < 3 && scanner.number(value) && is_usable({value, 0, 0}); ++count)
        values[count] = value;
    return count;
}

bool read_fraction(Scanner& scanner, std::optional<double>& fraction) {
    Vec3 values;
    scanner.accept("-halo");
    if (read_vector(scanner, values) == 0) return false;
    fraction = std::clamp(values.x, 0.0, 1.0);
    return true;
}

bool read_color(Scanner& scanner, std::optional<Vec3>& color) {
    if (scanner.accept("spectral") || scanner.accept("xyz")) return true;
    Vec3 values;
    const std::size_t count = read_vector(scanner, values);
    if (count > 0) color = count == 3 ? values : Vec3{values.x, values.x, values.x};
    return count > 0;
}

bool accept_idle_option(Scanner& scanner) {
    for (const std::string_view option :
         {"-blendu", "-blendv", "-bm", "-boost", "-cc", "-colorspace", "-texres", "-type"}) {
        if (scanner.accept(option)) return !scanner.word().empty();
    }
    Vec3 ignored;
    return (scanner.accept("-mm") || scanner.accept("-t")) && read_vector(scanner, ignored) > 0;
}

std::optional<TextureMap> read_map(Scanner& scanner, const std::filesystem::path& library,
                                   const std::string& encoding) {
    TextureMap map;
    Vec3 offset;
    Vec3 scale{1, 1, 1};
    while (true) {
        if (scanner.accept("-o")) {
            read_vector(scanner, offset);
        } else if (scanner.accept("-s")) {
            read_vector(scanner, scale);
        } else if (scanner.accept("-clamp")) {
            if (is_keyword(scanner.word(), "on")) map.sampler.wrap_u = map.sampler.wrap_v = Wrap::clamp;
        } else if (scanner.accept("-imfchan")) {
            map.channel = lower_case(scanner.word())[0];
        } else if (!accept_idle_option(scanner)) {
            break;
        }
    }
    // The file's v runs up the image, and a part's runs down.
    map.sampler.transform = {scale.x, 0, offset.x, 0, scale.y, 1 - scale.y - offset.y};
    const std::string name = scanner.name();
    const std::string shorter = before_comment(name);
    map.file = unquoted(shorter == name || find_reference(library, unquoted(name), encoding) ? name : shorter);
    if (map.file.empty()) return std::nullopt;
    return map;
}

/// False if a statement that matters has no usable value.
bool read_statement(Scanner& scanner, Definition& definition, const std::string& encoding) {
    const std::string keyword = lower_case(scanner.word());
    if (keyword == "kd") return read_color(scanner, definition.color);
    if (keyword == "d") return read_fraction(scanner, definition.dissolve);
    if (keyword == "tr") return read_fraction(scanner, definition.transparency);
    if (keyword == "map_kd") definition.color_map = read_map(scanner, definition.library, encoding);
    if (keyword == "map_d" || keyword == "map_opacity")
        definition.alpha_map = read_map(scanner, definition.library, encoding);
    return true;
}

/// Gives what was amiss.
std::vector<std::string> read_library(const std::filesystem::path& file, const std::string& encoding,
                                      Library& library) {
    const Result<std::string> bytes = read_file(file);
    if (!bytes) return {bytes.error().message};
    std::string storage;
    std::vector<std::string> faults;
    const Result<std::string_view> text = decode_text(*bytes, storage, encoding, faults);
    if (!text) return {text.error().message};
    bool has_bad_value = false;
    Definition ignored;
    Definition* current = &ignored;
    for (Scanner scanner(*text); scanner.next_content(); scanner.skip_line()) {
        if (scanner.accept("newmtl")) {
            // The first definition of a name counts.
            const auto [entry, is_new] = library.definitions.try_emplace(to_utf8(scanner.name()), Definition{file});
            current = is_new ? &entry->second : &ignored;
        } else if (!read_statement(scanner, *current, encoding) && !std::exchange(has_bad_value, true)) {
            faults.push_back(scanner.located(scanner.offset(), "left out a value that is not a finite number"));
        }
    }
    return faults;
}

// A statement may name one file with blanks in its name, or several files.
std::vector<std::string> split_names(const std::filesystem::path& model, const std::string& statement,
                                     const std::string& encoding) {
    if (find_reference(model, unquoted(statement), encoding)) return {unquoted(statement)};
    std::vector<std::string> names;
    Scanner scanner(statement);
    for (std::size_t start = 0; scanner.more_on_line();) {
        const std::string word = lower_case(scanner.word());
        const std::size_t end = scanner.offset();
        if (scanner.more_on_line() && !word.ends_with(".mtl") && !word.ends_with('"')) continue;
        names.push_back(unquoted(statement.substr(start, end - start)));
        start = scanner.offset();
    }
    return names;
}

} // namespace

std::string before_comment(const std::string& name) {
    const std::size_t mark = std::min(name.find(" #"), name.find("\t#"));
    if (mark == std::string::npos || name.find_first_of("0123456789", mark) == mark + 2) return name;
    return name.substr(0, name.find_last_not_of(" \t", mark) + 1);
}

Library read_libraries(const std::filesystem::path& model, std::span<const std::string> statements,
                       const std::string& encoding, std::vector<std::string>& warnings) {
    Library library;
    std::set<std::string> seen_statements;
    std::set<std::filesystem::path> seen_files;
    for (const std::string& statement : statements) {
        if (!seen_statements.insert(statement).second) continue;
        for (const std::string& name : split_names(model, statement, encoding)) {
            const Result<std::filesystem::path> file = find_reference(model, name, encoding);
            if (!file) {
                library.complete = false;
                warnings.push_back("left out material file " + file.error().message);
            } else if (seen_files.insert(*file).second) {
                for (const std::string& fault : read_library(*file, encoding, library))
                    warnings.push_back("material file " + reference_in_quotes(name) + ": " + fault);
            }
        }
    }
    return library;
}

} // namespace pickray::io::detail::obj
