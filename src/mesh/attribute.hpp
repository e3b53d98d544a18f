#pragma once

#include "bvh/geometry.hpp"
#include "math/errors.hpp"
#include "mesh/vertex_numbers.hpp"

#include <pickray/result.hpp>
#include <pickray/strided.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>
#include <vector>

namespace pickray::detail {

std::size_t size_of(Scalar scalar);

constexpr bool is_signed(Scalar scalar) {
    return scalar == Scalar::int8 || scalar == Scalar::int16 || scalar == Scalar::int32;
}

constexpr bool is_floating(Scalar scalar) {
    return scalar == Scalar::float32 || scalar == Scalar::float64 || scalar == Scalar::float16;
}

/// Exact, since every half is a float.
float from_half(std::uint16_t bits);

/// A caller's buffer whose layout has been worked out.
struct Attribute {
    const std::byte* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    Scalar scalar = Scalar::float32;
    std::size_t components = 0;

    explicit operator bool() const { return count > 0; }

    [[nodiscard]] const std::byte* at(std::size_t element) const {
        PICKRAY_ASSERT(element < count);
        return data + element * stride;
    }

    [[nodiscard]] Attribute slice(std::size_t first, std::size_t length) const {
        PICKRAY_ASSERT(first + length <= count);
        return {length > 0 ? at(first) : nullptr, length, stride, scalar, components};
    }

    template <class T> [[nodiscard]] T raw(std::size_t element, std::size_t component) const {
        PICKRAY_ASSERT(component < components && sizeof(T) == size_of(scalar));
        return read_unaligned<T>(at(element) + component * sizeof(T));
    }

    /// Of a buffer of `NumberKind::real`.
    [[nodiscard]] PICKRAY_INLINE double real(std::size_t element, std::size_t component) const {
        if (scalar == Scalar::float32) return raw<float>(element, component);
        if (scalar == Scalar::uint8) return raw<std::uint8_t>(element, component) / 255.0;
        if (scalar == Scalar::uint16) return raw<std::uint16_t>(element, component) / 65535.0;
        if (scalar == Scalar::int8) return std::max(raw<std::int8_t>(element, component) / 127.0, -1.0);
        if (scalar == Scalar::int16) return std::max(raw<std::int16_t>(element, component) / 32767.0, -1.0);
        if (scalar == Scalar::float64) return raw<double>(element, component);
        return from_half(raw<std::uint16_t>(element, component));
    }

    /// Of a buffer of `NumberKind::whole`.
    [[nodiscard]] PICKRAY_INLINE std::int64_t whole(std::size_t element, std::size_t component) const {
        if (scalar == Scalar::uint16) return raw<std::uint16_t>(element, component);
        if (scalar == Scalar::uint8) return raw<std::uint8_t>(element, component);
        if (scalar == Scalar::uint32) return raw<std::uint32_t>(element, component);
        if (scalar == Scalar::int8) return raw<std::int8_t>(element, component);
        if (scalar == Scalar::int16) return raw<std::int16_t>(element, component);
        return raw<std::int32_t>(element, component);
    }

    /// Of a buffer of `NumberKind::points`.
    [[nodiscard]] Float3 point(std::size_t element) const {
        if (scalar == Scalar::float32) return read_unaligned<Float3>(at(element));
        const auto coordinate = [&](std::size_t axis) {
            return scalar == Scalar::float16 ? from_half(raw<std::uint16_t>(element, axis))
                                             : static_cast<float>(whole(element, axis));
        };
        return {coordinate(0), coordinate(1), coordinate(2)};
    }

    /// A component of `real` numbers, mixed from three elements.
    [[nodiscard]] double mix(const Corners& elements, Vec3 weights, std::size_t component) const {
        const double first = real(elements[0], component);
        return first + (real(elements[1], component) - first) * weights.y +
               (real(elements[2], component) - first) * weights.z;
    }
};

/// What a use of a buffer can read.
enum class NumberKind {
    points,   ///< Floats, halves, or 8- or 16-bit integers as they are.
    floating, ///< Floats, doubles or halves.
    real,     ///< Those, or normalised 8- or 16-bit numbers.
    whole,    ///< 8-, 16- or 32-bit integers.
};

/// Pointer arithmetic on bytes is how a member of an interleaved buffer is usually reached, so it says nothing of the
/// type.
inline bool is_bare_byte_pointer(const Strided& buffer) {
    return buffer.scalar == Scalar::uint8 && buffer.element_size == 0 && !buffer.is_stated;
}

/// Makes packed numbers of a range of bytes that was given a wider type, if they come out even.
Strided regrouped(const Strided& buffer);

/// Works out how to read `components` numbers from each element. `name` is the argument's, for the error.
Result<Attribute> interpret(const Strided& given, std::string_view name, NumberKind numbers, std::size_t components);

/// Works out where `count` alpha values are: alone, or last of four channels.
Result<Attribute> interpret_alpha(const Strided& buffer, std::string_view name, std::size_t count);

/// Passes on an attribute that has an element for each vertex of the caller's buffers.
Result<Attribute> per_vertex(Result<Attribute> attribute, std::string_view name, const VertexNumbers& numbers);

/// Refuses a buffer with a number that is not finite. `element` is what it has one element for, and `numbers` what
/// the caller knows those by.
Result<> check_finite(const Attribute& attribute, std::string_view name, std::string_view element,
                      const VertexNumbers* numbers = nullptr);

/// The largest coordinate that a vertex may have. It leaves room for sums and differences in float.
inline constexpr float max_coordinate = 1e30F;

inline bool is_usable(const Float3& point) {
    return std::all_of(point.begin(), point.end(), [](float value) { return std::abs(value) <= max_coordinate; });
}

/// The refusal of a point that `is_usable` does not accept.
Error unusable_point(const Float3& point, std::uint32_t vertex, std::string_view name);

inline Result<> check_storage(Storage storage) {
    return check_enumerator(storage, Storage::borrow, "storage", "Storage");
}

/// Keeps buffers readable after the call that was given them.
class BufferStore {
public:
    BufferStore(Storage storage, std::shared_ptr<const void> keep_alive);

    /// Points `attribute` at a packed copy, unless it is borrowed.
    void keep(Attribute& attribute);

    /// The same for just the elements in `numbers`, which are copied if they are scattered.
    void keep(Attribute& attribute, const VertexNumbers& numbers);
    [[nodiscard]] bool can_borrow(const VertexNumbers& numbers) const {
        return storage_ == Storage::borrow && numbers.scattered.empty();
    }

    /// Bytes that last as long as the store.
    [[nodiscard]] std::byte* allocate(std::size_t size);

    [[nodiscard]] std::size_t memory_usage() const { return bytes_; }

private:
    Storage storage_;
    std::shared_ptr<const void> keep_alive_;
    std::vector<std::unique_ptr<std::byte[]>> copies_;
    std::size_t bytes_ = 0;
};

struct Points {
    Attribute attribute; ///< Floats.
    FloatBox bounds;
};

/// Keeps those of `points` that are in `numbers`. Refuses one that is not usable.
Result<Points> keep_points(Attribute points, std::string_view name, const VertexNumbers& numbers, BufferStore& store);

} // namespace pickray::detail
