#include "obj/statements.hpp"

#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/numbers.hpp"
#include "common/scanner.hpp"
#include "obj/grouping.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <utility>

namespace pickray::io::detail::obj {
namespace {

/// A corner's indices as written, in the order of `list_names`. Zero where there is none.
using Corner = std::array<std::int64_t, 3>;
constexpr std::array<std::string_view, 3> list_names{"vertex", "texture coordinate", "normal"};

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> keywords) {
    return std::any_of(keywords.begin(), keywords.end(), [word](std::string_view k) { return is_keyword(word, k); });
}

/// Takes the index before the next slash off `word`.
bool take_index(std::string_view& word, std::int64_t& index) {
    const char* end = word.data() + word.size();
    auto length = static_cast<std::size_t>(std::from_chars(word.data(), end, index).ptr - word.data());
    if (length < word.size() && word[length] != '/') { // Such as +1, or the 1.0 of a script that knows only floats.
        length = std::min(word.find('/'), word.size());
        const std::optional<Number> number = parse_number(word.substr(0, length));
        if (!number || number->mark == DecimalMark::doubtful_comma || !(std::abs(number->value) < 1e18)) return false;
        if (number->value != std::floor(number->value)) return false;
        index = static_cast<std::int64_t>(number->value);
    } else if (index == 0 && length > 18) {
        return false;
    }
    word.remove_prefix(std::min(length + 1, word.size()));
    return true;
}

std::optional<Corner> parse_corner(std::string_view word) {
    Corner corner{};
    if (word[0] == '/') return std::nullopt;
    for (std::int64_t& index : corner) {
        if (!take_index(word, index)) return std::nullopt;
        if (word.empty()) return corner;
    }
    return std::nullopt;
}

// Passing over such a line would lose geometry, or renumber the vertices after it.
bool is_damaged_geometry(std::string_view word) {
    for (const std::string_view keyword : {"vt", "vn", "v", "f", "l", "p"}) {
        const std::size_t length = keyword.size();
        if (!is_keyword(word.substr(0, length), keyword)) continue;
        // Bytes over 127 there are a blank of some other encoding.
        const auto* const next =
            std::find_if(word.data() + length, word.data() + word.size(), [](char c) { return (c & 0x80) == 0; });
        if (next == word.data() + word.size() ||
            std::string_view("+-.,;0123456789").find(*next) != std::string_view::npos)
            return true;
    }
    return parse_number(word) || parse_corner(word);
}

class StatementReader {
public:
    explicit StatementReader(std::string_view text) : scanner_(text) {}

    Result<Contents> read(ProgressMeter& meter) {
        while (scanner_.next_content()) {
            start_ = scanner_.offset();
            if (!meter.reach(start_)) return cancelled();
            if (const Result<> done = read_statement(scanner_.word()); !done) return done.error();
        }
        if (const Result<> done = finish(); !done) return done.error();
        return std::move(contents_);
    }

private:
    /// A kind of statement that is left out. It is reported once.
    struct Omission {
        std::size_t count = 0;
        std::size_t first = 0;

        void add(std::size_t offset) { first = count++ == 0 ? offset : first; }
    };

    /// An index beyond its list so far, which later statements may yet fill.
    struct Promise {
        std::int64_t index = 0;
        std::size_t offset = 0;
    };

    struct BadVertex {
        std::size_t index = 0;
        std::size_t offset = 0;
    };

    Result<> read_statement(std::string_view keyword) {
        if (is_keyword(keyword, "v")) return read_vertex();
        if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) return read_element(Topology::triangles, 3);
        if (is_keyword(keyword, "vt")) return read_texcoord();
        if (is_keyword(keyword, "vn")) return read_normal();
        if (is_keyword(keyword, "l")) return read_element(Topology::lines, 2);
        if (is_keyword(keyword, "p")) return read_element(Topology::points, 1);
        if (is_keyword(keyword, "o")) {
            grouping_.start_object(scanner_.name());
        } else if (is_keyword(keyword, "g")) {
            grouping_.use_group(scanner_.name());
        } else if (is_keyword(keyword, "usemtl")) {
            grouping_.use_material(scanner_.name());
        } else if (is_keyword(keyword, "mtllib")) {
            contents_.libraries.push_back(scanner_.name());
        } else {
            return pass_over(keyword);
        }
        return {};
    }

    Result<> pass_over(std::string_view keyword) {
        if (is_any_of(keyword, {"curv", "curv2", "surf"})) {
            free_form_.add(start_);
        } else if (!is_any_of(keyword,
                              {"s",      "vp",         "mg",        "lod",   "bevel", "c_interp", "d_interp", "usemap",
                               "maplib", "shadow_obj", "trace_obj", "ctech", "stech", "cstype",   "deg",      "bmat",
                               "step",   "parm",       "trim",      "hole",  "scrv",  "sp",       "end",      "con"})) {
            if (is_damaged_geometry(keyword)) {
                return scanner_.error("expected a keyword such as 'v' or 'f', but found " + in_quotes(keyword));
            }
            unknown_.add(start_);
            scanner_.skip_line();
        }
        while (scanner_.more_on_line()) scanner_.word();
        return {};
    }

    /// Reads the rest of the line into `numbers_`, and gives their count.
    Result<std::size_t> read_numbers(std::size_t least, std::string_view wanted) {
        std::size_t count = 0;
        for (double value = 0; scanner_.number(value); ++count) {
            if (count < numbers_.size()) numbers_[count] = value;
        }
        if (count < least || scanner_.more_on_line()) return scanner_.error(scanner_.unexpected(wanted));
        return count;
    }

    Result<> read_vertex() {
        const Result<std::size_t> count = read_numbers(3, "three numbers for a vertex");
        if (!count) return count.error();
        VertexPool& pool = contents_.pool;
        const Vec3 position{numbers_[0], numbers_[1], numbers_[2]};
        if (!is_usable(position)) bad_vertices_.push_back({pool.positions.size(), start_});
        // A lone fourth number is a weight, which only free-form geometry uses.
        if (*count >= 6) {
            const Vec3 color{numbers_[3], numbers_[4], numbers_[5]};
            colors_.resize(pool.positions.size(), {-1, -1, -1});
            colors_.push_back(narrow(is_usable(color) ? color : Vec3{}));
        }
        pool.positions.push_back(position);
        return {};
    }

    Result<> read_texcoord() {
        const Result<std::size_t> count = read_numbers(1, "numbers for a texture coordinate");
        if (!count) return count.error();
        contents_.pool.texcoords.values.push_back(to_texcoord(numbers_[0], *count > 1 ? numbers_[1] : 0));
        return {};
    }

    Result<> read_normal() {
        const Result<std::size_t> count = read_numbers(3, "three numbers for a normal");
        if (!count) return count.error();
        contents_.pool.normals.values.push_back(to_normal({numbers_[0], numbers_[1], numbers_[2]}));
        return {};
    }

    [[nodiscard]] std::array<std::int64_t, 3> list_sizes() const {
        const VertexPool& pool = contents_.pool;
        return {std::ssize(pool.positions), std::ssize(pool.texcoords.values), std::ssize(pool.normals.values)};
    }

    [[nodiscard]] Error out_of_range(std::size_t list, std::int64_t index, std::size_t offset) const {
        const std::string count = std::to_string(list_sizes()[list]);
        const std::string cause = index == 0  ? "indices start at 1"
                                  : index < 0 ? "only " + count + " come before it"
                                              : "the file has only " + count;
        return {ErrorCode::out_of_range,
                scanner_.located(offset, std::string(list_names[list]) + " index " + std::to_string(index) +
                                             " is out of range: " + cause)};
    }

    /// Reads the rest of the line into `corners_`, with relative indices made absolute.
    Result<> read_corners() {
        const std::array<std::int64_t, 3> sizes = list_sizes();
        corners_.clear();
        for (std::string_view word = scanner_.word(); !word.empty(); word = scanner_.word()) {
            std::optional<Corner> corner = parse_corner(word);
            if (!corner)
                return scanner_.error("expected an index such as 1, 1/2 or 1/2/3, but found " + in_quotes(word));
            if ((*corner)[0] == 0) return out_of_range(0, 0, start_);
            for (std::size_t list = 0; list < 3; ++list) {
                std::int64_t& index = (*corner)[list];
                if (index < -sizes[list] && (list == 0 || sizes[list] > 0)) return out_of_range(list, index, start_);
                if (index < 0) index = std::max<std::int64_t>(index + sizes[list] + 1, 0);
                if (index > sizes[list] && index > promises_[list].index) promises_[list] = {index, start_};
            }
            corners_.push_back(*corner);
        }
        return {};
    }

    [[nodiscard]] bool last_corner_is_cut() const {
        if (scanner_.offset() < scanner_.size() || corners_.size() < 2) return false;
        const auto lacks = [this](std::size_t list) {
            return corners_.back()[list] == 0 && corners_.front()[list] != 0;
        };
        return lacks(1) || lacks(2);
    }

    Result<> read_element(Topology topology, std::size_t least) {
        if (Result<> corners = read_corners(); !corners) return corners;
        if (last_corner_is_cut()) return scanner_.error("the file is truncated: it ends within a corner's indices");
        const std::size_t number = grouping_.take_number(topology);
        if (corners_.size() < least) {
            if (Scanner ahead = scanner_; !ahead.next_content()) {
                return scanner_.error(scanner_.unexpected("at least " + counted(least, "corner")));
            }
            too_small_.add(start_);
            return {};
        }
        Outlines& piece = grouping_.piece(topology);
        for (const auto& [position, texcoord, normal] : corners_) {
            piece.positions.push_back(static_cast<std::uint32_t>(position - 1));
            if (texcoord > 0) piece.attach(piece.texcoords, static_cast<std::size_t>(texcoord - 1));
            if (normal > 0) piece.attach(piece.normals, static_cast<std::size_t>(normal - 1));
        }
        piece.close(corners_.size(), number);
        return {};
    }

    Result<> check_promises() {
        for (std::size_t list = 0; list < 3; ++list) {
            const Promise& promise = promises_[list];
            if (promise.index <= list_sizes()[list]) continue;
            if (list == 0 || list_sizes()[list] > 0) return out_of_range(list, promise.index, promise.offset);
            // Stripping a file of its normals or texture coordinates often leaves their indices behind.
            contents_.warnings.push_back(
                scanner_.located(promise.offset, "left out the " + std::string(list_names[list]) +
                                                     " indices, since the file has no such list"));
        }
        return {};
    }

    [[nodiscard]] Result<> check_used_vertices() const {
        for (const Object& object : contents_.objects) {
            for (const Outlines& piece : object.pieces) {
                for (const std::uint32_t index : piece.positions) {
                    if (is_usable(contents_.pool.positions[index])) continue;
                    const auto bad = std::find_if(bad_vertices_.begin(), bad_vertices_.end(),
                                                  [index](const BadVertex& v) { return v.index == index; });
                    return Error{ErrorCode::not_finite,
                                 scanner_.located(bad->offset, "vertex " + std::to_string(index + 1) + " has " +
                                                                   std::string(unusable_coordinate))};
                }
            }
        }
        return {};
    }

    // Colours run from 0 to 1, or in some files to 255.
    void convert_colors() {
        const bool bytes = std::any_of(colors_.begin(), colors_.end(), [](const auto& c) {
            return std::max({c[0], c[1], c[2]}) >= 2;
        });
        auto& [values, per_position] = contents_.pool.colors;
        per_position = true;
        values.reserve(colors_.size());
        for (const auto& [r, g, b] : colors_)
            values.push_back(r < 0 ? to_color({1, 1, 1}, 1) : to_color({r, g, b}, bytes ? 255 : 1));
    }

    void report(const Omission& omission, std::string_view noun, const std::string& reason) {
        if (omission.count == 0) return;
        contents_.warnings.push_back(
            scanner_.located(omission.first, "left out " + counted(omission.count, noun) + " " + reason));
    }

    Result<> finish() {
        if (Result<> commas = scanner_.check_commas(contents_.warnings); !commas) return commas;
        if (Result<> kept = check_promises(); !kept) return kept;
        if (contents_.pool.positions.empty()) return no_geometry("no line starts with 'v'");
        const bool has_elements = std::any_of(contents_.objects.begin(), contents_.objects.end(),
                                              [](const Object& o) { return !o.pieces.empty(); });
        if (!has_elements) {
            if (free_form_.count > 0) {
                return Error{
                    ErrorCode::unsupported,
                    scanner_.located(free_form_.first,
                                     "the file has only free-form curves and surfaces: export it as polygons")};
            }
            if (too_small_.count > 0) return scanner_.error_at(too_small_.first, "an element has too few corners");
            if (!contents_.pool.texcoords.values.empty() || !contents_.libraries.empty()) {
                contents_.warnings.emplace_back("the file has no faces, so it is read as points; it may be truncated");
            }
            grouping_.add_point_clouds();
            if (contents_.objects.empty()) return no_geometry("every point has " + std::string(unusable_coordinate));
        }
        if (!bad_vertices_.empty()) {
            if (Result<> usable = check_used_vertices(); !usable) return usable;
            contents_.warnings.push_back(
                scanner_.located(bad_vertices_[0].offset, dropped_points(bad_vertices_.size())));
        }
        std::erase_if(contents_.objects, [](const Object& object) { return object.pieces.empty(); });
        convert_colors();
        report(too_small_, "element", "with too few corners");
        report(free_form_, "free-form element", "(curves and surfaces are not read)");
        report(unknown_, "line", "with an unknown keyword");
        return {};
    }

    Scanner scanner_;
    std::size_t start_ = 0; ///< Of the statement.
    Contents contents_;
    Grouping grouping_{contents_};
    std::array<double, 6> numbers_{};
    std::vector<Corner> corners_;
    std::vector<std::array<float, 3>> colors_; ///< As written; negative for a vertex without one.
    std::array<Promise, 3> promises_;
    std::vector<BadVertex> bad_vertices_;
    Omission too_small_;
    Omission free_form_;
    Omission unknown_;
};

} // namespace

Result<Contents> read_statements(std::string_view text, ProgressMeter meter) {
    return StatementReader(text).read(meter);
}

} // namespace pickray::io::detail::obj
