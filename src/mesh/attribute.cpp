#include "mesh/attribute.hpp"

#include "bvh/kernels.hpp"

#include <cmath>
#include <limits>

namespace pickray::detail {
namespace {

const char* describe(Scalar scalar) {
    switch (scalar) {
    case Scalar::float32: return "floats";
    case Scalar::float64: return "doubles";
    case Scalar::uint8:
    case Scalar::int8: return "8-bit integers";
    case Scalar::uint16:
    case Scalar::int16: return "16-bit integers";
    case Scalar::uint32:
    case Scalar::int32: return "32-bit integers";
    default: return "numbers of another type";
    }
}

const char* describe(NumberKind numbers) {
    if (numbers == NumberKind::floats) return "32-bit floats";
    return numbers == NumberKind::real ? "floats or normalised 8- or 16-bit integers" : "8-, 16- or 32-bit integers";
}

bool can_read(NumberKind numbers, Scalar scalar) {
    if (numbers == NumberKind::floats || size_of(scalar) == 0) return scalar == Scalar::float32;
    if (numbers == NumberKind::real) return scalar != Scalar::uint32 && scalar != Scalar::int32;
    return scalar != Scalar::float32 && scalar != Scalar::float64;
}

/// The type of numbers that the buffer does not state, if its sizes leave no doubt.
Scalar infer(const Strided& buffer, NumberKind numbers, std::size_t components) {
    const std::size_t size = buffer.element_size;
    if (numbers == NumberKind::floats) {
        const bool fits = size == 0 || size == components * sizeof(float) || size == (components + 1) * sizeof(float);
        return fits ? Scalar::float32 : Scalar::unknown;
    }
    const std::size_t bytes = size > 0 ? size : buffer.stride;
    if (bytes == components) return Scalar::uint8;
    if (bytes == 2 * components) return Scalar::uint16;
    // An untyped pointer to every fourth byte is as likely a channel of RGBA bytes as it is floats.
    if (size == 0 && components == 1 && numbers == NumberKind::real) return Scalar::unknown;
    if (bytes == 4 * components) return numbers == NumberKind::real ? Scalar::float32 : Scalar::uint32;
    return Scalar::unknown;
}

template <std::size_t Size> void copy_elements(const Attribute& from, std::byte* to) {
    for (std::size_t i = 0; i < from.count; ++i) std::memcpy(to + i * Size, from.at(i), Size);
}

} // namespace

std::size_t size_of(Scalar scalar) {
    switch (scalar) {
    case Scalar::uint8:
    case Scalar::int8: return 1;
    case Scalar::uint16:
    case Scalar::int16: return 2;
    case Scalar::uint32:
    case Scalar::int32:
    case Scalar::float32: return 4;
    case Scalar::float64: return 8;
    default: return 0;
    }
}

Result<Attribute> interpret(const Strided& buffer, std::string_view name, NumberKind numbers, std::size_t components) {
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    if (buffer.count == 0) return Attribute{};
    if (buffer.scalar < Scalar::unknown || buffer.scalar > Scalar::other) {
        return check_enumerator(buffer.scalar, Scalar::other, text("the scalar of ", name), "Scalar").error();
    }
    if (!buffer.data) return refuse(invalid, name, " is a null pointer with a count of ", buffer.count);

    Scalar scalar = buffer.scalar == Scalar::unknown ? infer(buffer, numbers, components) : buffer.scalar;
    // Pointer arithmetic on bytes is how a member of an interleaved buffer is usually reached.
    if (numbers == NumberKind::floats && scalar == Scalar::uint8 && buffer.element_size == 0) scalar = Scalar::float32;
    if (scalar == Scalar::unknown) {
        return refuse(invalid, "the type of the numbers in ", name, " cannot be told from its elements; it needs ",
                      describe(numbers), ", ", components, " to an element. Name the member, or give a typed pointer");
    }
    if (!can_read(numbers, scalar)) {
        return refuse(invalid, name, " holds ", describe(scalar), ", not ", describe(numbers));
    }

    const std::size_t needed = components * size_of(scalar);
    Attribute result{static_cast<const std::byte*>(buffer.data), buffer.count, buffer.stride, scalar, components};
    if (buffer.element_size == size_of(scalar) && buffer.stride == size_of(scalar)) {
        if (buffer.count % components != 0) {
            return refuse(invalid, name, " has ", buffer.count, " numbers, which is not a multiple of ", components);
        }
        result.count /= components;
        result.stride = needed;
    } else if (buffer.element_size > 0 && buffer.element_size < needed) {
        return refuse(invalid, "an element of ", name, " has ", buffer.element_size, " bytes, too few for ", components,
                      " ", describe(scalar));
    }
    if (result.stride < needed) {
        return refuse(invalid, "the stride of ", name, " is ", result.stride, " bytes, less than the ", needed,
                      " of an element");
    }
    if (result.count - 1 > (std::size_t{std::numeric_limits<std::ptrdiff_t>::max()} - needed) / result.stride) {
        return refuse(invalid, name, " has a count of ", result.count, " and a stride of ", result.stride,
                      ", more than memory can hold");
    }
    return result;
}

Result<Attribute> interpret_alpha(const Strided& buffer, std::string_view name, std::size_t count) {
    Strided channels = buffer;
    // Four bytes that are not a float are a packed colour.
    if (buffer.scalar == Scalar::uint32 || (buffer.scalar == Scalar::unknown && buffer.element_size == 4)) {
        channels.scalar = Scalar::uint8;
        channels.element_size = 4;
    } else if (buffer.scalar == Scalar::unknown && (buffer.element_size == 1 || buffer.stride == 1)) {
        channels.scalar = Scalar::uint8;
    }
    const std::size_t number_size = channels.scalar == Scalar::unknown ? 2 : size_of(channels.scalar);
    const bool flat_colors = channels.element_size == channels.stride && channels.stride == number_size &&
                             channels.count / 4 == count && count > 0;
    const bool has_colors = flat_colors || channels.element_size > number_size;
    Result<Attribute> alpha = interpret(channels, name, NumberKind::real, has_colors ? 4 : 1);
    if (alpha && *alpha && has_colors) {
        alpha->data += 3 * size_of(alpha->scalar);
        alpha->components = 1;
    }
    return alpha;
}

Result<> check_finite(const Attribute& attribute, std::string_view name, std::string_view element) {
    if (attribute.scalar != Scalar::float32 && attribute.scalar != Scalar::float64) return {};
    for (std::size_t i = 0; i < attribute.count; ++i) {
        for (std::size_t component = 0; component < attribute.components; ++component) {
            if (const double value = attribute.real(i, component); !std::isfinite(value)) {
                return refuse(ErrorCode::not_finite, element, " ", i, " of ", name, " is not finite (", value, ")");
            }
        }
    }
    return {};
}

Result<FloatBox> checked_bounds(const Attribute& points, std::string_view name) {
    // A NaN gets past min and max, but not past a sum.
    FloatBox bounds;
    F4 poison = F4::splat(0);
    const std::size_t groups = points.stride == sizeof(Float3) ? points.count / width : 0;
    const bool groups_sound = groups == 0 || best_instruction_set().bvh.grow_by_points(points.data, groups, bounds);
    for (std::size_t i = groups * width; i < points.count; i += 2) {
        const F4 a = F4::load_point(points.at(i));
        const F4 b = F4::load_point(points.at(std::min(i + 1, points.count - 1)));
        bounds.grow({min(a, b), max(a, b)});
        poison = poison + (a + b) * F4::splat(0);
    }
    const F4 limit = F4::splat(max_coordinate);
    const unsigned sound = less_equal(poison, limit) & less_equal(max(abs(bounds.lower), abs(bounds.upper)), limit);
    if ((groups_sound && sound == 0xF) || points.count == 0) return FloatBox{bounds};

    if (Result<> finite = check_finite(points, name, "vertex"); !finite) return finite.error();
    std::size_t vertex = 0;
    while (less_equal(abs(F4::load_point(points.at(vertex))), limit) == 0xF) ++vertex;
    return refuse(ErrorCode::limit_exceeded, "vertex ", vertex, " of ", name, " has a coordinate beyond ",
                  max_coordinate);
}

BufferStore::BufferStore(Storage storage, std::shared_ptr<const void> keep_alive)
    : storage_(storage), keep_alive_(storage == Storage::borrow ? std::move(keep_alive) : nullptr) {}

void BufferStore::keep(Attribute& attribute) {
    if (storage_ == Storage::borrow || !attribute) return;
    const std::size_t size = attribute.components * size_of(attribute.scalar);
    std::byte* const copy =
        copies_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(attribute.count * size)).get();
    if (attribute.stride == size) {
        std::memcpy(copy, attribute.data, attribute.count * size);
    } else if (size == sizeof(Float3)) {
        copy_elements<sizeof(Float3)>(attribute, copy);
    } else if (size == 1) {
        copy_elements<1>(attribute, copy);
    } else {
        for (std::size_t i = 0; i < attribute.count; ++i) std::memcpy(copy + i * size, attribute.at(i), size);
    }
    bytes_ += attribute.count * size;
    attribute.data = copy;
    attribute.stride = size;
}

} // namespace pickray::detail
