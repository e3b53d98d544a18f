#include "common/assemble.hpp"
#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "common/scanner.hpp"

#include <algorithm>
#include <cmath>

// assimp's reader drops faces of more than nine corners, clamps bad indices and takes comments for vertices.
namespace pickray::io::detail {
namespace {

constexpr double parsing_share = 0.7;

class OffReader {
public:
    OffReader(std::string_view text, const LoadOptions& options)
        : scanner_(text), options_(options), meter_(options, text.size(), 0, parsing_share) {}

    Document read(std::vector<std::string> warnings) {
        read_keyword();
        const std::size_t vertices = whole_number("the number of vertices");
        next_line("the number of faces");
        const std::size_t faces = whole_number("the number of faces");
        scanner_.skip_line();
        for (std::size_t i = 0; i < vertices; ++i) read_vertex();
        for (std::size_t i = 0; i < faces; ++i) read_face(i);

        Document document;
        document.warnings = std::move(warnings);
        if (scanner_.next_content())
            document.warnings.push_back(
                scanner_.located(scanner_.offset(), "left out all from here on, which the counts do not cover"));
        check(scanner_.check_commas(document.warnings));
        if (faces == 0) {
            pieces_.back() = point_cloud(pool_.positions, 0, vertices);
            const std::size_t dropped = vertices - pieces_.back().sizes.size();
            if (dropped > 0) document.warnings.push_back(dropped_points(dropped));
        }
        std::erase_if(pieces_, [](const Outlines& piece) { return piece.sizes.empty(); });
        if (pieces_.empty()) throw Refusal{no_geometry("it has no usable vertices")};
        std::size_t corners = 0;
        for (const Outlines& piece : pieces_) corners += piece.positions.size();
        check(Assembler(pool_, options_, corners, parsing_share).add_node(document, "", pieces_));
        return document;
    }

private:
    static void check(const Result<>& outcome) {
        if (!outcome) throw Refusal{outcome.error()};
    }

    [[noreturn]] void expected(std::string_view wanted) { throw Refusal{scanner_.error(scanner_.unexpected(wanted))}; }

    void next_line(const char* wanted) {
        if (!meter_.reach(scanner_.offset())) throw Refusal{cancelled()};
        if (!scanner_.next_content()) throw Refusal{scanner_.error(sentence("the file is truncated before ", wanted))};
    }

    double number(std::string_view wanted) {
        double value = 0;
        if (!scanner_.number(value)) expected(wanted);
        return value;
    }

    std::uint32_t whole_number(std::string_view wanted) {
        const std::size_t start = scanner_.offset();
        const double value = number(wanted);
        if (value >= 0 && value < no_index && value == std::floor(value)) return static_cast<std::uint32_t>(value);
        scanner_.seek(start);
        expected(wanted);
    }

    // It may be left out. The letters before "OFF" say what follows each vertex's position.
    void read_keyword() {
        next_line("its header");
        const std::size_t start = scanner_.offset();
        const std::string keyword = lower_case(scanner_.word());
        const std::size_t at = keyword.find("off");
        // Some data sets have the first count joined to it.
        scanner_.seek(at == std::string::npos ? start : start + at + 3);
        if (at == std::string::npos) return;
        const std::string letters = keyword.substr(0, at);
        if (letters.find_first_not_of("stcn") != std::string::npos || scanner_.accept("binary")) {
            fail(ErrorCode::unsupported, "only OFF files in text with three coordinates are supported");
        }
        pool_.normals.per_position = letters.find('n') != std::string::npos;
        pool_.colors.per_position = letters.find('c') != std::string::npos;
        next_line("the number of vertices");
    }

    void read_vertex() {
        next_line("the last vertex");
        pool_.positions.push_back({number("a coordinate"), number("a coordinate"), number("a coordinate")});
        const auto optional_triple = [this](Vec3 value) {
            for (std::size_t i = 0; i < 3 && scanner_.number(value[i]);) ++i;
            return value;
        };
        if (pool_.normals.per_position) pool_.normals.values.push_back(to_normal(optional_triple({})));
        if (pool_.colors.per_position) {
            const Vec3 color = optional_triple({1, 1, 1});
            pool_.colors.values.push_back(to_color(color, std::max({color.x, color.y, color.z}) > 1 ? 255 : 1));
        }
        scanner_.skip_line();
    }

    void read_face(std::size_t face) {
        next_line("the last face");
        const std::uint32_t corners = whole_number("a number of corners");
        Outlines& piece = pieces_[3 - std::clamp<std::size_t>(corners, 1, 3)];
        for (std::uint32_t corner = 0; corner < corners; ++corner) {
            const std::uint32_t index = whole_number("a vertex index");
            if (index >= pool_.positions.size()) {
                throw Refusal{scanner_.error(
                    sentence("index ", index, " is out of range: there are ", pool_.positions.size(), " vertices"))};
            }
            if (!is_usable(pool_.positions[index])) {
                throw Refusal{scanner_.error(sentence("vertex ", index, " has ", unusable_coordinate))};
            }
            piece.positions.push_back(index);
        }
        if (corners > 0) piece.close(corners, face);
        scanner_.skip_line();
    }

    Scanner scanner_;
    const LoadOptions& options_;
    ProgressMeter meter_;
    VertexPool pool_;
    std::vector<Outlines> pieces_{{Topology::triangles}, {Topology::lines}, {Topology::points}};
};

} // namespace

Result<Document> read_off(const Source& source) {
    return catching([&] {
        std::string storage;
        std::vector<std::string> warnings;
        const std::string_view text = value_of(decode_text(source.bytes, storage, source.options.encoding, warnings));
        return OffReader(text, source.options).read(std::move(warnings));
    });
}

} // namespace pickray::io::detail
