#include "stl/stl.hpp"
#include "support/assemble.hpp"
#include "support/messages.hpp"
#include "support/scanner.hpp"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace pickray::io::detail {
namespace {

constexpr double parsing_share = 0.85;

struct Solid {
    std::string name;
    Outlines facets;
};

/// Line ends matter only to names. The words that merely nest (`outer loop`, `endloop`) may be spelled any way.
class TextReader {
public:
    TextReader(std::string_view text, const LoadOptions& options)
        : text_(text), scanner_(text), options_(options), meter_(options, text.size(), 0, parsing_share) {}

    Result<Document> read() {
        while (scanner_.next_content()) {
            if (const Result<> solid = read_solid(); !solid) return solid.error();
        }
        if (solids_.empty()) return no_geometry("no solid has a facet");
        Document document;
        if (const Result<> commas = scanner_.check_commas(document.warnings); !commas) return commas.error();
        Assembler assembler(pool_, options_, pool_.positions.size(), parsing_share);
        for (Solid& solid : solids_) {
            const Result<> added = assembler.add_node(document, std::move(solid.name), {&solid.facets, 1});
            if (!added) return added.error();
        }
        return document;
    }

private:
    std::string_view next_word() {
        scanner_.next_content();
        word_start_ = scanner_.offset();
        return scanner_.word();
    }

    Error expected(std::string_view wanted) {
        scanner_.seek(word_start_);
        return scanner_.error_at(word_start_, scanner_.unexpected(wanted));
    }

    /// Whether `word` is `keyword`, which starts with "end", or is the first half of it.
    bool is_end(std::string_view word, std::string_view keyword) {
        return is_keyword(word, keyword) || (is_keyword(word, "end") && scanner_.accept(keyword.substr(3)));
    }

    /// The rest of the line, unless the file goes on within it.
    std::string read_name(bool after_solid) {
        const std::size_t start = scanner_.offset();
        for (Scanner ahead = scanner_; ahead.more_on_line();) {
            const std::size_t at = ahead.offset();
            const std::string_view word = ahead.word();
            const bool goes_on =
                after_solid ? is_keyword(word, "solid") && opens_on_line(ahead)
                            : is_keyword(word, "endsolid") || (is_keyword(word, "facet") && ahead.accept("normal"));
            if (!goes_on) continue;
            scanner_.seek(at);
            return Scanner(text_.substr(start, at - start)).name();
        }
        std::string name = scanner_.name();
        return name.substr(0, name.find('\0'));
    }

    static bool opens_on_line(Scanner& ahead) {
        while (ahead.more_on_line()) {
            if (is_keyword(ahead.word(), "facet") && ahead.accept("normal")) return true;
        }
        return false;
    }

    Result<> read_solid() {
        if (!is_keyword(next_word(), "solid")) return expected("'solid'");
        Solid solid{read_name(false)};
        for (std::string_view word = next_word(); !is_end(word, "endsolid"); word = next_word()) {
            if (!meter_.reach(word_start_)) return cancelled();
            if (is_keyword(word, "facet")) {
                if (Result<> facet = read_facet(solid.facets); !facet) return facet;
            } else if (is_keyword(word, "color")) {
                scanner_.skip_line();
            } else {
                return expected("'facet' or 'endsolid'");
            }
        }
        read_name(true);
        if (!solid.facets.sizes.empty()) solids_.push_back(std::move(solid));
        return {};
    }

    Result<> read_facet(Outlines& facets) {
        // The normal is often missing, zero or not a number. The order of the vertices says the same.
        std::string_view word = next_word();
        if (is_keyword(word, "normal")) {
            word = next_word();
            for (int i = 0; i < 3 && !is_keyword(word, "outer") && !is_keyword(word, "vertex"); ++i) word = next_word();
        }
        if (is_keyword(word, "outer")) word = next_word();
        if (is_keyword(word, "loop") || is_keyword(word, "outerloop")) word = next_word();
        std::size_t corners = 0;
        for (; is_keyword(word, "vertex"); word = next_word(), ++corners) {
            facets.positions.push_back(static_cast<std::uint32_t>(pool_.positions.size()));
            if (Result<> vertex = read_vertex(); !vertex) return vertex;
        }
        if (corners < 3) return expected("three times 'vertex' in a facet");
        if (is_end(word, "endloop")) word = next_word();
        if (!is_end(word, "endfacet")) return expected("'endloop' and 'endfacet'");
        facets.close(corners, facets.sizes.size());
        return {};
    }

    Result<> read_vertex() {
        Vec3 position;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            while (!scanner_.number(position[axis])) {
                if (scanner_.more_on_line() || !scanner_.next_content()) {
                    return scanner_.error_at(word_start_, scanner_.unexpected("three numbers after 'vertex'"));
                }
            }
        }
        if (!is_usable(position)) {
            return Error{ErrorCode::not_finite,
                         scanner_.located(word_start_, "a vertex has " + std::string(unusable_coordinate))};
        }
        pool_.positions.push_back(position);
        return {};
    }

    std::string_view text_;
    Scanner scanner_;
    const LoadOptions& options_;
    ProgressMeter meter_;
    std::size_t word_start_ = 0;
    VertexPool pool_;
    std::vector<Solid> solids_;
};

} // namespace

Result<Document> read_text_stl(std::string_view text, const LoadOptions& options) {
    return TextReader(text, options).read();
}

} // namespace pickray::io::detail
