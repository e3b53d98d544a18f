#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/progress.hpp"
#include "common/scanner.hpp"
#include "common/triangulate.hpp"
#include "stl/stl.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pickray::io::detail {
namespace {

/// Line ends matter only to names. The words that merely nest (`outer loop`, `endloop`) may be spelled any way,
/// and those that frame a solid may be missing, repeated or joined to its name. Only the last `endsolid` is needed, to
/// show that the file is whole.
class TextReader {
public:
    /// With a `window`, `text` is its bytes, and `size` its file's.
    TextReader(std::string_view text, std::size_t size, FileWindow* window, const LoadOptions& options)
        : text_(text), window_(window), scanner_(text), meter_(options, size) {
        constexpr std::size_t usual_bytes_per_vertex = 56;
        positions_.reserve(size / usual_bytes_per_vertex);
    }

    Result<Document> read() {
        while (scanner_.next_content()) {
            if (!keep_ahead()) return Error{};
            if (const Result<> done = read_outside_solids(); !done) return done.error();
        }
        if (window_ != nullptr && (!window_->reaches_end() || scanner_.saw_doubtful_comma())) return Error{};
        if (document_.nodes.empty()) return no_geometry("no solid has a facet");
        if (const Result<> commas = scanner_.check_commas(document_.warnings); !commas) return commas.error();
        return std::move(document_);
    }

private:
    struct VertexLine {
        std::string_view numbers; ///< With the line's end.
        Vec3 position;
    };

    [[nodiscard]] std::size_t position() const {
        return scanner_.offset() + (window_ != nullptr ? static_cast<std::size_t>(window_->offset()) : 0);
    }

    // What a comma means depends on the whole file, so a window gives up on a doubtful one.
    bool move_to(std::size_t target) {
        if (window_ == nullptr) {
            scanner_.seek(target);
            return true;
        }
        if (scanner_.saw_doubtful_comma() || !window_->move_to(target)) return false;
        text_ = window_->bytes();
        scanner_ = Scanner(text_);
        std::fill(recent_.begin(), recent_.end(), VertexLine{});
        return true;
    }

    /// Keeps the window's end well ahead. False if it was reached all the same, and so may have cut something short.
    bool keep_ahead() {
        constexpr std::size_t margin = FileWindow::capacity / 16;
        const std::size_t left = text_.size() - scanner_.offset();
        return window_ == nullptr || left > margin || window_->reaches_end() || (left > 0 && move_to(position()));
    }

    bool accept(std::string_view keyword) { return scanner_.next_content() && scanner_.accept(keyword); }

    /// Takes `keyword`, which starts with "end", as one word or as two, or with an underscore.
    bool accept_end(std::string_view keyword) {
        if (accept(keyword) || accept("end_" + std::string(keyword.substr(3)))) return true;
        const std::size_t start = scanner_.offset();
        if (scanner_.accept("end") && scanner_.accept(keyword.substr(3))) return true;
        scanner_.seek(start);
        return false;
    }

    /// Takes `keyword` off the start of the next word.
    bool accept_prefix(std::string_view keyword) {
        if (!scanner_.next_content() || !is_keyword(text_.substr(scanner_.offset(), keyword.size()), keyword))
            return false;
        scanner_.seek(scanner_.offset() + keyword.size());
        return true;
    }

    bool accept_solid_end() { return accept_prefix("endsolid") || accept_end("endsolid"); }

    /// Whether the next word starts with one of `keywords`. It is not taken.
    bool comes(std::initializer_list<std::string_view> keywords) {
        const std::size_t start = scanner_.offset();
        const bool found = std::any_of(keywords.begin(), keywords.end(), [this](auto k) { return accept_prefix(k); });
        scanner_.seek(start);
        return found;
    }

    Error expected(std::string_view wanted) { return scanner_.error(scanner_.unexpected(wanted)); }

    static bool starts_body(std::string_view word, Scanner& rest) {
        return is_keyword(word, "endsolid") || (is_keyword(word, "facet") && rest.accept("normal"));
    }

    /// The rest of the line, unless the solid's body starts within it.
    std::string read_name() {
        const std::size_t start = scanner_.offset();
        for (Scanner ahead = scanner_; ahead.more_on_line();) {
            const std::size_t at = ahead.offset();
            if (!starts_body(ahead.word(), ahead)) continue;
            scanner_.seek(at);
            return Scanner(text_.substr(start, at - start)).name();
        }
        const std::string name = scanner_.name();
        return name.substr(0, name.find('\0'));
    }

    /// Skips the rest of the line after `endsolid`, unless another solid's body starts within it.
    void skip_closing_name() {
        std::optional<std::size_t> next_solid;
        for (Scanner ahead = scanner_; ahead.more_on_line();) {
            const std::size_t at = ahead.offset();
            const std::string_view word = ahead.word();
            if (!next_solid && is_keyword(word, "solid")) next_solid = at;
            if (starts_body(word, ahead)) return scanner_.seek(next_solid.value_or(at));
        }
        scanner_.name();
    }

    Result<> read_outside_solids() {
        if (accept_prefix("solid")) return read_solid(read_opening());
        if (comes({"facet"})) return read_solid("");
        if (!document_.nodes.empty() && accept_solid_end()) {
            skip_closing_name();
            return {};
        }
        if (document_.nodes.empty() || window_ != nullptr ||
            lower_case(text_.substr(scanner_.offset())).find("vertex") != std::string::npos)
            return expected("'solid'");
        document_.warnings.push_back(scanner_.located(scanner_.offset(), "left out what follows the last solid"));
        scanner_.seek(text_.size());
        return {};
    }

    /// The solid's name, which may have slipped to the next line.
    std::string read_opening() {
        std::string name = read_name();
        if (!name.empty() || comes({"facet", "outer", "vertex", "color", "solid", "end"})) return name;
        scanner_.next_content();
        return read_name();
    }

    Result<> read_solid(std::string name) {
        const std::size_t start = position();
        if (Result<> facets = read_facets({}); !facets) return facets;
        // Reading the rare far-off solid twice saves keeping every solid in double.
        if (const Vec3 origin = finder_.origin(); origin != Vec3{}) {
            if (!move_to(start)) return Error{};
            if (Result<> facets = read_facets(origin); !facets) return facets;
        }
        if (accept_solid_end()) skip_closing_name();
        if (!positions_.empty()) add_node(std::move(name));
        return {};
    }

    Result<> read_facets(Vec3 origin) {
        origin_ = origin;
        finder_ = {};
        positions_.clear();
        faces_.clear();
        for (std::uint32_t facets = 0;;) {
            if (!meter_.reach(position())) return cancelled();
            if (!keep_ahead()) return Error{};
            if (scanner_.accept_plain("facet") || accept_prefix("facet") || comes({"outer"})) {
                if (Result<> facet = read_facet(facets++); !facet) return facet;
            } else if (accept("color")) {
                scanner_.skip_line();
            } else {
                const std::size_t end = scanner_.offset();
                if (!accept_solid_end() && !accept_prefix("solid")) return expected("'facet' or 'endsolid'");
                scanner_.seek(end);
                return {};
            }
        }
    }

    // The normal is often missing, zero or not a number. The order of the vertices says the same.
    void skip_normal() {
        if (!scanner_.accept_plain("normal") && !accept("normal")) return;
        constexpr std::size_t too_short_for_vertices = 50;
        const std::size_t numbers = scanner_.offset();
        if (const std::size_t length = text_.substr(numbers, too_short_for_vertices).find('\n');
            length != std::string_view::npos) {
            scanner_.seek(numbers + length + 1);
            if (scanner_.accept_plain("outer")) return;
            scanner_.seek(numbers);
        }
        for (int i = 0; i < 3 && scanner_.next_content(); ++i) {
            const std::size_t start = scanner_.offset();
            const std::string_view word = scanner_.word();
            if (is_keyword(word, "outer") || is_keyword(word, "vertex")) return scanner_.seek(start);
        }
    }

    // Each vertex is written about six times, mostly close together, and comparing is much quicker than converting.
    bool take_usual_vertex(Vec3& position) {
        constexpr std::size_t longest_line = 100;
        const std::size_t start = scanner_.offset();
        const std::string_view rest = text_.substr(start, longest_line);
        const std::string_view line = rest.substr(0, rest.find('\n'));
        VertexLine& seen = recent_[std::hash<std::string_view>{}(line) % recent_count];
        if (seen.numbers.empty() || !rest.starts_with(seen.numbers)) {
            std::array<double, 3> values{};
            if (scanner_.line_of_numbers(values) != 3) return false;
            seen = {text_.substr(start, scanner_.offset() + 1 - start), {values[0], values[1], values[2]}};
        }
        scanner_.seek(start + seen.numbers.size() - 1);
        position = seen.position;
        return is_usable(position);
    }

    /// A quicker way through a triangle's loop as nearly all programs write it. False if it took nothing.
    bool take_usual_loop() {
        const std::size_t start = scanner_.offset();
        corners_.resize(3);
        bool usual = scanner_.accept_plain("loop");
        for (Vec3& corner : corners_) usual = usual && scanner_.accept_plain("vertex") && take_usual_vertex(corner);
        if (usual && scanner_.accept_plain("endloop") && scanner_.accept_plain("endfacet")) return true;
        scanner_.seek(start);
        return false;
    }

    Result<> read_loop() {
        if (!accept("loop") && !accept("outerloop") && !accept("outer_loop") && accept("outer")) accept("loop");
        corners_.clear();
        while (accept("vertex")) {
            if (Result<> vertex = read_vertex(); !vertex) return vertex;
        }
        if (corners_.size() < 3) return expected("three times 'vertex' in a facet");
        accept_end("endloop");
        if (!accept_prefix("endfacet") && !accept_end("endfacet") && !comes({"facet", "outer", "endsolid"}))
            return expected("'endloop' and 'endfacet'");
        return {};
    }

    Result<> read_facet(std::uint32_t number) {
        skip_normal();
        if (!take_usual_loop()) {
            if (Result<> loop = read_loop(); !loop) return loop;
        }
        if (corners_.size() == 3) {
            for (const Vec3& corner : corners_) positions_.push_back(narrow(corner, origin_));
        } else {
            triangulate(corners_, triangles_);
            for (const std::uint32_t corner : triangles_) positions_.push_back(narrow(corners_[corner], origin_));
        }
        for (const Vec3& corner : corners_) finder_.add(corner);
        while (3 * faces_.size() < positions_.size()) faces_.push_back(number);
        return {};
    }

    Result<> read_vertex() {
        const std::size_t start = scanner_.offset();
        std::array<double, 3> values{};
        for (double& value : values) {
            if (!scanner_.next_content() || !scanner_.number(value)) {
                return scanner_.error_at(start, scanner_.unexpected("three numbers after 'vertex'"));
            }
        }
        if (!is_usable(corners_.emplace_back(values[0], values[1], values[2]))) {
            return Error{ErrorCode::not_finite,
                         scanner_.located(start, "a vertex has " + std::string(unusable_coordinate))};
        }
        return {};
    }

    void add_node(std::string name) {
        Node& node = document_.nodes.emplace_back(Node{std::move(name)});
        node.trs.translation = origin_;
        node.parts = {static_cast<std::uint32_t>(document_.parts.size())};
        Part& part = document_.parts.emplace_back();
        const bool nearly_full = positions_.size() > positions_.capacity() / 2;
        part.positions = nearly_full ? std::exchange(positions_, {}) : positions_;
        if (faces_.back() + 1 != faces_.size()) part.faces = faces_;
    }

    std::string_view text_;
    FileWindow* window_;
    Scanner scanner_;
    ProgressMeter meter_;
    Document document_;
    static constexpr std::size_t recent_count = 1024;
    std::vector<VertexLine> recent_ = std::vector<VertexLine>(recent_count); ///< By a hash of the line.

    // Of the solid.
    Vec3 origin_;
    OriginFinder finder_;
    std::vector<std::array<float, 3>> positions_;
    std::vector<std::uint32_t> faces_; ///< For each triangle.

    // Of the facet.
    std::vector<Vec3> corners_;
    std::vector<std::uint32_t> triangles_;
};

} // namespace

Result<Document> read_text_stl(std::string_view text, const LoadOptions& options) {
    return TextReader(text, text.size(), nullptr, options).read();
}

Result<Document> read_text_stl(FileWindow& window, const LoadOptions& options) {
    return TextReader(window.bytes(), static_cast<std::size_t>(window.file_size()), &window, options).read();
}

} // namespace pickray::io::detail
