#pragma once

#include "common/bytes.hpp"
#include "common/scanner.hpp"
#include "ply/header.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail::ply {

/// Reads the records after a header, one at a time, as doubles. The file must outlive it.
class RecordReader {
public:
    enum class Layout {
        lines, ///< In text, each record has a line to itself.
        free,  ///< Line ends are blanks like any other.
    };

    RecordReader(std::string_view file, const Header& header, Layout layout);

    /// Reads the next record, which is the `number`-th of `element`.
    Result<> read(const Element& element, std::size_t number);

    /// A quicker `read` for most faces. Takes the next record if it is just a short, plainly written list of three or
    /// more indices below `vertices`, and gives them until the next call. Otherwise takes and gives nothing.
    std::span<const std::uint32_t> read_polygon(const Element& element, std::size_t vertices);

    /// Of the last record, by the property's place in its element.
    [[nodiscard]] double scalar(std::size_t property) const { return scalars_[property]; }
    [[nodiscard]] std::span<const double> list(std::size_t property) const { return lists_[property]; }
    /// `cause`, after the last record's name and, in text, its line.
    [[nodiscard]] Error error(std::string_view cause) const;

    [[nodiscard]] std::size_t offset() const { return byte_order_ ? at_ : scanner_.offset(); }
    [[nodiscard]] std::size_t remaining() const { return file_.size() - offset(); }

    /// After the last record: warns of data beyond it, or in the free layout refuses it.
    Result<> finish(std::vector<std::string>& warnings);

private:
    void start(const Element& element);
    bool read_plain_scalars();
    Result<> read_properties();
    std::size_t read_text_indices();
    std::size_t read_binary_indices(const Property& list);
    bool read_value(Type type, double& value);
    bool read_text_value(double& value);
    Result<> read_list(const Property& property, std::vector<double>& values);
    Error missing(const Property& property);

    std::string_view file_;
    std::optional<std::endian> byte_order_;
    Layout layout_;
    std::size_t at_;
    Scanner scanner_;
    const Element* element_ = nullptr;
    std::size_t number_ = 0;
    bool plain_scalars_ = false;              ///< Whether `read_plain_scalars` suits the element.
    std::array<std::uint32_t, 16> polygon_{}; ///< A list's length, then its indices.
    std::vector<double> scalars_;
    std::vector<std::vector<double>> lists_;
};

inline std::size_t RecordReader::read_text_indices() {
    const std::size_t count = layout_ == Layout::lines ? scanner_.line_of_numbers(polygon_) : 0;
    return count == polygon_[0] + std::size_t{1} ? count - 1 : 0;
}

inline std::size_t RecordReader::read_binary_indices(const Property& list) {
    if (list.length_type != Type::uint8 || (list.type != Type::int32 && list.type != Type::uint32)) return 0;
    if (file_.size() - at_ < sizeof(polygon_)) return 0;
    const char* bytes = file_.data() + at_;
    const std::size_t count = static_cast<unsigned char>(*bytes++);
    if (count >= polygon_.size()) return 0;
    for (std::size_t i = 0; i < count; ++i) polygon_[i + 1] = read_scalar<std::uint32_t>(bytes + 4 * i, *byte_order_);
    at_ += 1 + 4 * count;
    return count;
}

inline std::span<const std::uint32_t> RecordReader::read_polygon(const Element& element, std::size_t vertices) {
    if (element.properties.size() != 1 || !element.properties[0].length_type) return {};
    const std::size_t before = offset();
    const std::size_t count = byte_order_ ? read_binary_indices(element.properties[0]) : read_text_indices();
    const std::size_t limit = std::min<std::size_t>(vertices, INT32_MAX); // Above it, an index may be negative.
    std::size_t valid = 0;
    while (valid < count && polygon_[valid + 1] < limit) ++valid;
    if (count >= 3 && valid == count) return {&polygon_[1], count};
    at_ = before;
    scanner_.seek(before);
    return {};
}

} // namespace pickray::io::detail::ply
