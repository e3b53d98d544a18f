#include "common/encoding.hpp"
#include "common/reader.hpp"
#include "obj/materials.hpp"
#include "obj/statements.hpp"

#include <utility>

namespace pickray::io::detail {

Result<Document> read_obj(const Source& source) {
    constexpr double parsing_share = 0.8;
    Document document;
    std::string storage;
    const Result<std::string_view> text =
        decode_text(source.bytes, storage, source.options.encoding, document.warnings);
    if (!text) return text.error();
    Result<obj::Contents> contents = obj::read_statements(*text, {source.options, text->size(), 0, parsing_share});
    if (!contents) return contents.error();
    const Result<std::vector<Material>> materials = obj::make_materials(*contents, source);
    if (!materials) return materials.error();

    std::size_t corners = 0;
    for (const obj::Object& object : contents->objects) {
        for (const Outlines& piece : object.pieces) corners += piece.positions.size();
    }
    document.warnings.insert(document.warnings.end(), contents->warnings.begin(), contents->warnings.end());
    Assembler assembler(contents->pool, source.options, corners, parsing_share);
    for (obj::Object& listed : contents->objects) {
        obj::Object object = std::move(listed); // Frees each object's lists as soon as it has its parts.
        std::vector<Material> own;
        for (const std::size_t material : object.materials) own.push_back((*materials)[material]);
        const Result<> added = assembler.add_node(document, std::move(object.name), object.pieces, own);
        if (!added) return added.error();
    }
    return document;
}

} // namespace pickray::io::detail
