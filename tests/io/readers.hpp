#pragma once

#include "common/reader.hpp"
#include "support.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// For the tests that give bytes straight to the OBJ, STL and PLY readers.
namespace pickray::io::test {

using detail::Document;
using Reader = Result<Document> (*)(const detail::Source&);
using Points = std::vector<std::array<double, 3>>;

/// The corners of two triangles that make the unit square.
inline const Points unit_square{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}};

inline Document accepted(Reader reader, const detail::Source& source) {
    Result<Document> document = reader(source);
    if (!document) throw std::runtime_error("refused: " + document.error().message);
    return std::move(*document);
}

inline testing::AssertionResult refuses(Reader reader, std::string_view bytes, std::string_view piece) {
    const Result<Document> document = reader({bytes});
    return mentions(document ? "(accepted)" : document.error().message, {piece});
}

inline testing::AssertionResult warns_once(const Document& document, std::string_view piece) {
    if (document.warnings.size() == 1) return mentions(document.warnings[0], {piece});
    return testing::AssertionFailure() << "the warnings are " << testing::PrintToString(document.warnings);
}

inline std::size_t corner_count(const Part& part) {
    return part.indices.empty() ? part.positions.size() : part.indices.size();
}

inline std::size_t vertex_at(const Part& part, std::size_t corner) {
    return part.indices.empty() ? corner : part.indices[corner];
}

/// The corners of every primitive, in the file's coordinates.
inline Points corners_of(const Document& document) {
    Points corners;
    for (const detail::Node& node : document.nodes) {
        for (const std::uint32_t index : node.parts) {
            const Part& part = document.parts[index];
            for (std::size_t corner = 0; corner < corner_count(part); ++corner) {
                const auto [x, y, z] = part.positions.at(vertex_at(part, corner));
                const Vec3 p = Vec3{x, y, z} + node.trs.translation;
                corners.push_back({p.x, p.y, p.z});
            }
        }
    }
    return corners;
}

inline std::vector<std::string> names_of(const Document& document) {
    std::vector<std::string> names;
    for (const detail::Node& node : document.nodes) names.push_back(node.name);
    return names;
}

template <class T> std::string packed(double value, std::endian order = std::endian::little) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(value));
    if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    return {bytes.begin(), bytes.end()};
}

inline std::string replaced_all(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace pickray::io::test
