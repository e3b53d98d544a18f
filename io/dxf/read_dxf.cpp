#include "common/assemble.hpp"
#include "common/budget.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/messages.hpp"
#include "common/nesting.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "dxf/entities.hpp"

#include <algorithm>

namespace pickray::io::detail::dxf {
namespace {

constexpr double parsing_share = 0.7;

/// The drawing comes first.
std::vector<Block> read_blocks(std::string_view text, const LoadOptions& options) {
    std::vector<Block> blocks(1);
    Records records(text);
    ProgressMeter meter(options, text.size(), 0, parsing_share);
    Block* current = nullptr;
    bool entities_are_whole = false;
    for (Record record; records.next(record) && record.kind != "EOF";) {
        if (!meter.reach(records.offset())) throw Refusal{cancelled()};
        if (record.kind == "SECTION") {
            current = record.text(2) == "ENTITIES" ? blocks.data() : nullptr;
        } else if (record.kind == "BLOCK") {
            Block& block = blocks.emplace_back(Block{record.text(2), record.point(10)});
            current = &block;
            if ((record.whole(70) & 4) != 0) {
                block.warnings.insert("left out block " + in_quotes(block.name) + ", which is in another file");
            }
        } else if (record.kind == "ENDBLK" || record.kind == "ENDSEC") {
            entities_are_whole = entities_are_whole || current == blocks.data();
            current = nullptr;
        } else if (record.kind == "SPATIAL_FILTER") {
            blocks[0].warnings.insert("the clipping of inserts (XCLIP) is left out, so their blocks are whole");
        } else if (current) {
            read_entity(record, records, *current);
        }
        if (records.upcoming() == "EOF") return blocks;
    }
    if (!entities_are_whole || current) {
        blocks[0].warnings.insert(
            records.bad_line() > 0 ? sentence("line ", records.bad_line(), " is no group code, so the rest is left out")
                                   : "the file is cut short: it ends before its entities do, without EOF");
    }
    return blocks;
}

/// Drops the inserts of blocks that are not there. What is left of a block's inserts matches its nest's `inner`.
std::vector<Nest> link(std::vector<Block>& blocks) {
    std::map<std::string, std::uint32_t> by_name;
    for (std::uint32_t i = 1; i < blocks.size(); ++i) by_name[lower_case(blocks[i].name)] = i;
    std::vector<Nest> nests;
    for (Block& block : blocks) {
        Nest& nest = nests.emplace_back(Nest{2 + static_cast<double>(block.corners.size())});
        std::erase_if(block.inserts, [&](const Insert& insert) {
            if (by_name.contains(lower_case(insert.block))) return false;
            block.warnings.insert("left out block " + in_quotes(insert.block) + ", which is inserted but not defined");
            return true;
        });
        for (const Insert& insert : block.inserts) {
            nest.inner.push_back(
                {by_name.at(lower_case(insert.block)), static_cast<double>(insert.columns) * insert.rows});
        }
    }
    return nests;
}

void check_nesting(const std::vector<Block>& blocks, const std::vector<Nest>& nests, const Source& source) {
    constexpr std::uint64_t bytes_per_corner = 80;
    const Limits& limits = source.options.limits;
    const Unfolded whole = unfold(nests, 0);
    if (whole.cycle)
        malformed("the blocks form a cycle: block ", in_quotes(blocks[*whole.cycle].name), " inserts itself");
    if (whole.depth > limits.node_depth) {
        fail(ErrorCode::limit_exceeded, "its blocks are nested deeper than the limit on node depth (",
             limits.node_depth, ")");
    }
    Budget(limits, source.bytes.size()).expand_for(bytes_per_corner * whole.weight, "its inserts");
}

struct Placed {
    std::uint32_t block = 0;
    Mat4 transform;
    bool late = false; ///< As for a Figure: it is nested, or not the first of an array.
};

/// The drawing and every copy of a block, level by level.
std::vector<Placed> place_blocks(const std::vector<Block>& blocks, const std::vector<Nest>& nests) {
    std::vector<Placed> placed(1);
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const Placed outer = placed[i];
        for (std::size_t k = 0; k < blocks[outer.block].inserts.size(); ++k) {
            const Insert& insert = blocks[outer.block].inserts[k];
            const std::uint32_t inner = nests[outer.block].inner[k].nest;
            const Mat4 shape = scaling(insert.scale) * translation(-blocks[inner].base);
            for (int row = 0; row < insert.rows; ++row) {
                for (int column = 0; column < insert.columns; ++column) {
                    const Mat4 cell = translation({column * insert.column_spacing, row * insert.row_spacing, 0});
                    placed.push_back(
                        {inner, outer.transform * insert.placement * cell * shape, i > 0 || row + column > 0});
                }
            }
        }
    }
    return placed;
}

std::vector<std::string> warnings_of(const std::vector<Block>& blocks, const std::vector<Placed>& placed) {
    std::vector<bool> used(blocks.size());
    std::set<std::string> warnings;
    std::map<std::string_view, std::size_t> left_out;
    for (const Placed& each : placed) {
        if (used[each.block]) continue;
        used[each.block] = true;
        warnings.insert(blocks[each.block].warnings.begin(), blocks[each.block].warnings.end());
        for (const auto& [kind, count] : blocks[each.block].left_out) left_out[kind] += count;
    }
    std::vector<std::string> result(warnings.begin(), warnings.end());
    std::string kinds;
    for (const auto& [kind, count] : left_out) {
        if (kinds.size() < 400) kinds += sentence(kinds.empty() ? "" : ", ", count, ' ', in_quotes(kind));
    }
    if (!kinds.empty()) result.push_back("left out entities: " + kinds + (kinds.size() < 400 ? "" : ", ..."));
    return result;
}

/// Sorts figures into layers, each of which becomes a node.
class Layers {
public:
    Layers() { pool_.colors.per_position = true; }

    void add(const std::vector<Block>& blocks, const std::vector<Placed>& placed, bool late) {
        for (const Placed& each : placed) {
            const Vec3* corners = blocks[each.block].corners.data();
            for (const Figure& figure : blocks[each.block].figures) {
                if ((figure.late || each.late) == late) add(figure, corners, each.transform);
                corners += figure.size;
            }
        }
        if (late) return;
        early_layers_ = layers_.size();
        const auto before = [](const Outlines& a, const Outlines& b) { return a.sizes[0] > b.sizes[0]; };
        for (Layer& layer : layers_) std::sort(layer.pieces.begin(), layer.pieces.end(), before);
    }

    [[nodiscard]] bool empty() const { return layers_.empty(); }

    /// A single layer is the root, which has the file's name. Several lie under an empty root.
    void assemble(const Source& source, Document& document) {
        const bool first_is_root = early_layers_ == 1 || layers_.size() == 1;
        if (!first_is_root) document.nodes.emplace_back();
        Assembler assembler(pool_, source.options, pool_.positions.size(), parsing_share);
        for (Layer& layer : layers_) {
            std::string name = document.nodes.empty() ? path_text(source.path.stem()) : std::string(layer.name);
            const Result<> added = assembler.add_node(document, std::move(name), layer.pieces);
            if (!added) throw Refusal{added.error()};
        }
    }

private:
    struct Layer {
        std::string_view name;
        std::vector<Outlines> pieces{};
        std::size_t faces = 0;
    };

    void add(const Figure& figure, const Vec3* corners, const Mat4& transform) {
        const auto [entry, is_new] = numbers_.try_emplace(figure.layer, layers_.size());
        if (is_new) layers_.push_back({figure.layer});
        Layer& layer = layers_[entry->second];
        const Topology topology = figure.size == 1   ? Topology::points
                                  : figure.size == 2 ? Topology::lines
                                                     : Topology::triangles;
        auto piece = std::find_if(layer.pieces.begin(), layer.pieces.end(),
                                  [&](const Outlines& each) { return each.topology == topology; });
        if (piece == layer.pieces.end()) piece = layer.pieces.insert(piece, Outlines{topology});
        for (std::size_t i = 0; i < figure.size; ++i) {
            piece->positions.push_back(static_cast<std::uint32_t>(pool_.positions.size()));
            pool_.positions.push_back(transform_point(transform, corners[i]));
            pool_.colors.values.push_back(figure.color);
            if (!is_usable(pool_.positions.back()))
                malformed("layer ", in_quotes(layer.name), " has ", unusable_coordinate);
        }
        piece->close(figure.size, layer.faces++);
    }

    VertexPool pool_;
    std::vector<Layer> layers_;
    std::map<std::string_view, std::size_t> numbers_;
    std::size_t early_layers_ = 0;
};

Document read_drawing(const Source& source) {
    if (source.bytes.starts_with(binary_signature)) {
        fail(ErrorCode::unsupported, "it is binary DXF; save it as text (ASCII) DXF");
    }
    std::string storage;
    std::vector<Block> blocks = read_blocks(value_of(decode_text(source.bytes, storage)), source.options);
    const std::vector<Nest> nests = link(blocks);
    check_nesting(blocks, nests, source);
    const std::vector<Placed> placed = place_blocks(blocks, nests);

    Document document;
    document.warnings = warnings_of(blocks, placed);
    Layers layers;
    layers.add(blocks, placed, false);
    layers.add(blocks, placed, true);
    if (layers.empty())
        throw Refusal{no_geometry(document.warnings.empty() ? "it draws nothing" : document.warnings.back())};
    layers.assemble(source, document);
    return document;
}

} // namespace
} // namespace pickray::io::detail::dxf

namespace pickray::io::detail {

Result<Document> read_dxf(const Source& source) {
    return catching([&] { return dxf::read_drawing(source); });
}

} // namespace pickray::io::detail
