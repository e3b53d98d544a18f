#pragma once

#include "ply/header.hpp"
#include "support/scanner.hpp"

#include <cstddef>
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
    std::vector<double> scalars_;
    std::vector<std::vector<double>> lists_;
};

} // namespace pickray::io::detail::ply
