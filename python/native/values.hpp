#pragma once

// What crosses between Python and C++: numbers, tuples, bytes and packed arrays. The package's Python half turns what
// users write into these, so no code of theirs runs while an argument is read. Nothing here trusts that half.

#include <pickray/pickray.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pickray::python {

namespace nb = nanobind;

using Pair = std::array<double, 2>;
using Triple = std::array<double, 3>;
using Rows = std::array<double, 16>; ///< A matrix, row by row, with its translation in the last column.
using Array = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

inline Vec2 vec(const Pair& v) { return {v[0], v[1]}; }
inline Vec3 vec(const Triple& v) { return {v[0], v[1], v[2]}; }
inline Pair numbers(Vec2 v) { return {v.x, v.y}; }
inline Triple numbers(Vec3 v) { return {v.x, v.y, v.z}; }
Mat4 matrix(const Rows& rows);
Rows numbers(const Mat4& matrix);

template <class T> auto numbers(const std::optional<T>& value) {
    return value ? std::optional(numbers(*value)) : std::nullopt;
}

/// Raises the exception that stands for the error's code.
[[noreturn]] void raise_error(const Error& error);
[[noreturn]] void refuse(const std::string& message);

template <class T> T take(Result<T> result) {
    if (!result) raise_error(result.error());
    return *std::move(result);
}

/// Bytes that are not UTF-8 are replaced.
nb::object to_text(std::string_view text);

template <class E> E enumerator(int value, E last) {
    if (value < 0 || value > static_cast<int>(last)) refuse("no such enumerator");
    return static_cast<E>(value);
}

/// Reads a tuple's items in turn, each as the type that it is assigned to.
class Fields {
public:
    explicit Fields(nb::handle tuple) : tuple_(nb::cast<nb::tuple>(tuple)) {}

    template <class T> T next() {
        if (place_ >= tuple_.size()) refuse("too few fields");
        return nb::cast<T>(tuple_[place_++]);
    }
    template <class... T> void read(T&... into) { ((into = next<T>()), ...); }
    template <class E> E next_enumerator(E last) { return enumerator(next<int>(), last); }

private:
    nb::tuple tuple_;
    std::size_t place_ = 0;
};

/// The elements of `bytes`, which Python cannot change.
template <class T> std::vector<T> unpack(const nb::bytes& bytes) {
    std::vector<T> elements(bytes.size() / sizeof(T));
    if (!elements.empty()) std::memcpy(static_cast<void*>(elements.data()), bytes.data(), elements.size() * sizeof(T));
    return elements;
}

template <class T> nb::bytes pack(const std::vector<T>& elements) {
    return nb::bytes(static_cast<const void*>(elements.data()), elements.size() * sizeof(T));
}

std::vector<Mat4> unpack_matrices(const nb::bytes& rows);
nb::bytes pack_matrices(std::span<const Mat4> matrices);

template <class Items, class Convert> nb::list list_of(const Items& items, const Convert& convert) {
    nb::list list;
    for (const auto& item : items) list.append(convert(item));
    return list;
}

/// Memory that Python cannot reach until it is given `array`. NumPy allocates it, since it asks for huge pages, which
/// saves most of the time that a large block's first use takes. Make and destroy it with the GIL.
struct Block {
    Block(std::size_t count, std::size_t element_size);

    template <class T> [[nodiscard]] T* as() const { return static_cast<T*>(data); }

    nb::object array;
    void* data = nullptr;
};

/// A hit, as `HIT` in _hits.py lays it out. The default is a miss.
struct HitRecord {
    static constexpr double none = std::numeric_limits<double>::quiet_NaN();

    double distance = std::numeric_limits<double>::infinity();
    double pixel_distance = std::numeric_limits<double>::infinity();
    Vec3 position{none, none, none};
    Vec3 normal{none, none, none};
    Vec3 barycentric{none, none, none};
    Vec2 texcoord{none, none};
    std::uint64_t object = 0;
    std::uint64_t user_data = 0;
    std::int32_t primitive = -1;
    std::int32_t face = -1;
    std::array<std::int32_t, 3> vertices{-1, -1, -1};
    std::int16_t kind = -1;
    bool front_face = false;
    std::uint8_t padding = 0;
};

inline HitRecord to_record(const Hit& hit) {
    const auto vertex = [&](std::size_t i) {
        return i < hit.vertex_count ? static_cast<std::int32_t>(hit.vertices[i]) : -1;
    };
    return {hit.distance,
            hit.pixel_distance,
            hit.position,
            hit.normal,
            hit.barycentric,
            hit.texcoord,
            hit.object.value,
            hit.user_data,
            static_cast<std::int32_t>(hit.primitive),
            static_cast<std::int32_t>(hit.face),
            {vertex(0), vertex(1), vertex(2)},
            static_cast<std::int16_t>(hit.kind),
            hit.front_face};
}

/// A record's bytes, or None.
nb::object pack_hit(const std::optional<Hit>& hit);
Hit unpack_hit(const nb::bytes& bytes);

nb::list pack_selected(const std::vector<Selected>& items);
Tolerance read_tolerance(nb::handle fields);
SnapOptions read_snap_options(nb::handle fields);

/// Calls `action` with the shape that `fields` describes.
template <class Action> auto with_shape(nb::handle fields, const Action& action) {
    Fields from(fields);
    const int kind = from.next<int>();
    const Vec3 first = vec(from.next<Triple>());
    if (kind == 0) return action(Sphere{first, from.next<double>()});
    const Vec3 second = vec(from.next<Triple>());
    if (kind == 1) return action(Box{first, second});
    if (kind == 2) return action(Capsule{first, second, from.next<double>()});
    OrientedBox box{first, second};
    for (Vec3& axis : box.axes) axis = vec(from.next<Triple>());
    return action(box);
}

inline nb::object pack_box(const Box& box) { return nb::make_tuple(numbers(box.lower), numbers(box.upper)); }

} // namespace pickray::python
