#pragma once

#include "bvh/geometry.hpp"
#include "math/errors.hpp"

#include <pickray/result.hpp>
#include <pickray/strided.hpp>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

namespace pickray::detail {

std::size_t size_of(Scalar scalar);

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
        return raw<double>(element, component);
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

    /// A component of `real` numbers, mixed from three elements.
    [[nodiscard]] double mix(const Corners& elements, Vec3 weights, std::size_t component) const {
        const double first = real(elements[0], component);
        return first + (real(elements[1], component) - first) * weights.y +
               (real(elements[2], component) - first) * weights.z;
    }
};

/// What a use of a buffer can read.
enum class NumberKind {
    floats, ///< 32-bit floats alone.
    real,   ///< Floats, doubles, or normalised 8- or 16-bit numbers.
    whole,  ///< 8-, 16- or 32-bit integers.
};

/// Works out how to read `components` numbers from each element. `name` is the argument's, for the error.
Result<Attribute> interpret(const Strided& buffer, std::string_view name, NumberKind numbers, std::size_t components);

/// Works out where `count` alpha values are: alone, or last of four channels.
Result<Attribute> interpret_alpha(const Strided& buffer, std::string_view name, std::size_t count);

/// Refuses a buffer of `NumberKind::real` with a number that is not finite. `element` is what it has one element for.
Result<> check_finite(const Attribute& attribute, std::string_view name, std::string_view element);

/// The largest coordinate that a vertex may have. It leaves room for sums and differences in float.
inline constexpr float max_coordinate = 1e30F;

/// The bounds of a buffer of points, or a refusal of one that is not finite or past `max_coordinate`.
Result<FloatBox> checked_bounds(const Attribute& points, std::string_view name);

inline Result<> check_storage(Storage storage) {
    return check_enumerator(storage, Storage::borrow, "storage", "Storage");
}

/// Keeps buffers readable after the call that was given them.
class BufferStore {
public:
    BufferStore(Storage storage, std::shared_ptr<const void> keep_alive);

    /// Points `attribute` at a packed copy, unless it is borrowed.
    void keep(Attribute& attribute);

    [[nodiscard]] std::size_t memory_usage() const { return bytes_; }

private:
    Storage storage_;
    std::shared_ptr<const void> keep_alive_;
    std::vector<std::unique_ptr<std::byte[]>> copies_;
    std::size_t bytes_ = 0;
};

} // namespace pickray::detail
