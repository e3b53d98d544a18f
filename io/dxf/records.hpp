#pragma once

#include <pickray/vector.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail::dxf {

inline constexpr std::string_view binary_signature = "AutoCAD Binary DXF";

/// A group code and its value, which take a line each.
struct Pair {
    int code = 0;
    std::string_view value;
    std::size_t line = 0;

    /// These throw a Refusal.
    [[nodiscard]] double number() const;
    [[nodiscard]] int whole() const;
};

/// An entity, or a mark such as SECTION: a pair of code 0, and those up to the next.
struct Record {
    std::string_view kind;
    std::size_t line = 0;
    std::vector<Pair> pairs;

    /// The first with that code, or null.
    [[nodiscard]] const Pair* find(int code) const;
    [[nodiscard]] std::string_view text(int code) const { return find(code) ? find(code)->value : ""; }
    [[nodiscard]] double number(int code, double otherwise = 0) const {
        return find(code) ? find(code)->number() : otherwise;
    }
    [[nodiscard]] int whole(int code, int otherwise = 0) const { return find(code) ? find(code)->whole() : otherwise; }

    /// Its y and z have the codes 10 and 20 higher.
    [[nodiscard]] Vec3 point(int code, double z = 0) const {
        return {number(code), number(code + 10), number(code + 20, z)};
    }
};

class Records {
public:
    /// `text` must outlive it.
    explicit Records(std::string_view text);

    /// False at the end. A record is only given once the start of the next shows that it is whole.
    bool next(Record& record);

    /// The kind of the next record; empty if there is none.
    [[nodiscard]] std::string_view upcoming() const { return ahead_.value; }

    [[nodiscard]] std::size_t offset() const { return at_; }

    /// The line that should have had a group code, if that is what ended the records; else zero.
    [[nodiscard]] std::size_t bad_line() const { return bad_line_; }

private:
    std::string_view take_line();
    bool take(Pair& pair);
    bool take_up_to_next_record(std::vector<Pair>& pairs);

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t line_ = 0;
    std::size_t bad_line_ = 0;
    Pair ahead_;
};

} // namespace pickray::io::detail::dxf
