#include "mesh/attribute.hpp"

#include "bvh/kernels.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace pickray::detail {
namespace {

const char* describe(Scalar scalar) {
    switch (scalar) {
    case Scalar::float32: return "floats";
    case Scalar::float64: return "doubles";
    case Scalar::float16: return "halves";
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
    if (numbers == NumberKind::points) return "32-bit floats, halves, or 8- or 16-bit integers";
    if (numbers == NumberKind::floating) return "floats, doubles or halves";
    return numbers == NumberKind::real ? "floats, halves, or normalised 8- or 16-bit integers"
                                       : "8-, 16- or 32-bit integers";
}

bool can_read(NumberKind numbers, Scalar scalar) {
    if (size_of(scalar) == 0) return false;
    if (numbers == NumberKind::points) return scalar == Scalar::float32 || size_of(scalar) <= 2;
    if (numbers == NumberKind::real) return is_floating(scalar) || size_of(scalar) <= 2;
    return is_floating(scalar) == (numbers == NumberKind::floating);
}

/// The type of numbers that the buffer does not state, if its sizes leave no doubt.
Scalar infer(const Strided& buffer, NumberKind numbers, std::size_t components) {
    const std::size_t size = buffer.element_size;
    if (numbers == NumberKind::floating) return Scalar::unknown;
    if (numbers == NumberKind::points) {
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

/// Of floats, or nothing if a point is not usable.
std::optional<FloatBox> usable_bounds(const Attribute& points) {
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
    return std::nullopt;
}

} // namespace

float from_half(std::uint16_t bits) {
    const std::uint32_t exponent = bits >> 10U & 0x1FU;
    const std::uint32_t fraction = bits & 0x3FFU;
    float size = std::bit_cast<float>((exponent + 127 - 15) << 23U | fraction << 13U);
    if (exponent == 0) size = static_cast<float>(fraction) * 0x1p-24F;
    if (exponent == 0x1F) size = fraction == 0 ? float_infinity : std::numeric_limits<float>::quiet_NaN();
    return (bits & 0x8000U) != 0 ? -size : size;
}

std::size_t size_of(Scalar scalar) {
    switch (scalar) {
    case Scalar::uint8:
    case Scalar::int8: return 1;
    case Scalar::uint16:
    case Scalar::int16:
    case Scalar::float16: return 2;
    case Scalar::uint32:
    case Scalar::int32:
    case Scalar::float32: return 4;
    case Scalar::float64: return 8;
    default: return 0;
    }
}

Strided regrouped(const Strided& buffer) {
    const std::size_t size = size_of(buffer.scalar);
    if (!buffer.is_stated || buffer.element_size != 1 || buffer.stride != 1 || size < 2 || buffer.count % size != 0) {
        return buffer;
    }
    return {buffer.data, buffer.count / size, size, buffer.scalar, size, true};
}

Result<Attribute> interpret(const Strided& given, std::string_view name, NumberKind numbers, std::size_t components) {
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    const Strided buffer = regrouped(given);
    if (buffer.count == 0) return Attribute{};
    if (buffer.scalar < Scalar::unknown || buffer.scalar > Scalar::float16) {
        return check_enumerator(buffer.scalar, Scalar::float16, text("the scalar of ", name), "Scalar").error();
    }
    if (!buffer.data) return refuse(invalid, name, " is a null pointer with a count of ", buffer.count);

    Scalar scalar = buffer.scalar == Scalar::unknown ? infer(buffer, numbers, components) : buffer.scalar;
    if (numbers == NumberKind::points && is_bare_byte_pointer(buffer)) scalar = Scalar::float32;
    if (scalar == Scalar::unknown) {
        return refuse(invalid, "the type of the numbers in ", name, " cannot be told from its elements; it needs ",
                      describe(numbers), ", ", components,
                      " to an element. Name the member, give a typed pointer, or use as()");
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
    } else if (buffer.is_stated && buffer.element_size == 1 && buffer.stride == 1) {
        return refuse(invalid, name, " has ", buffer.count, " bytes, which is not a whole number of ",
                      describe(scalar));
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
    Strided channels = regrouped(buffer);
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

Result<Attribute> per_vertex(Result<Attribute> attribute, std::string_view name, const VertexNumbers& numbers) {
    if (!attribute || attribute->count == numbers.buffer_count) return attribute;
    return refuse(ErrorCode::invalid_argument, name, " has ", attribute->count, " elements, but positions has ",
                  numbers.buffer_count, " vertices");
}

Result<> check_finite(const Attribute& attribute, std::string_view name, std::string_view element,
                      const VertexNumbers* numbers) {
    if (!is_floating(attribute.scalar)) return {};
    for (std::size_t i = 0; i < attribute.count; ++i) {
        for (std::size_t component = 0; component < attribute.components; ++component) {
            if (const double value = attribute.real(i, component); !std::isfinite(value)) {
                const std::size_t number = numbers ? numbers->in_buffer(static_cast<std::uint32_t>(i)) : i;
                return refuse(ErrorCode::not_finite, element, " ", number, " of ", name, " is not finite (", value,
                              ")");
            }
        }
    }
    return {};
}

Error unusable_point(const Float3& point, std::uint32_t vertex, std::string_view name) {
    for (const float value : point) {
        if (std::isfinite(value)) continue;
        return refuse(ErrorCode::not_finite, "vertex ", vertex, " of ", name, " is not finite (", value, ")");
    }
    return refuse(ErrorCode::limit_exceeded, "vertex ", vertex, " of ", name, " has a coordinate beyond ",
                  max_coordinate);
}

Result<Points> keep_points(Attribute points, std::string_view name, const VertexNumbers& numbers, BufferStore& store) {
    if (points.scalar == Scalar::float32) {
        store.keep(points, numbers);
    } else {
        std::byte* const floats = store.allocate(numbers.count * sizeof(Float3));
        for (std::uint32_t vertex = 0; vertex < numbers.count; ++vertex) {
            const Float3 point = points.point(numbers.in_buffer(vertex));
            std::memcpy(floats + vertex * sizeof point, &point, sizeof point);
        }
        points = {floats, numbers.count, sizeof(Float3), Scalar::float32, 3};
    }
    if (const std::optional<FloatBox> bounds = usable_bounds(points)) return Points{points, *bounds};

    if (Result<> finite = check_finite(points, name, "vertex", &numbers); !finite) return finite.error();
    std::uint32_t vertex = 0;
    while (is_usable(points.point(vertex))) ++vertex;
    return unusable_point(points.point(vertex), numbers.in_buffer(vertex), name);
}

BufferStore::BufferStore(Storage storage, std::shared_ptr<const void> keep_alive)
    : storage_(storage), keep_alive_(storage == Storage::borrow ? std::move(keep_alive) : nullptr) {}

void BufferStore::keep(Attribute& attribute) {
    if (storage_ == Storage::borrow || !attribute) return;
    const std::size_t size = attribute.components * size_of(attribute.scalar);
    std::byte* const copy = allocate(attribute.count * size);
    if (attribute.stride == size) {
        std::memcpy(copy, attribute.data, attribute.count * size);
    } else if (size == sizeof(Float3)) {
        copy_elements<sizeof(Float3)>(attribute, copy);
    } else if (size == 1) {
        copy_elements<1>(attribute, copy);
    } else {
        for (std::size_t i = 0; i < attribute.count; ++i) std::memcpy(copy + i * size, attribute.at(i), size);
    }
    attribute.data = copy;
    attribute.stride = size;
}

void BufferStore::keep(Attribute& attribute, const VertexNumbers& numbers) {
    if (numbers.scattered.empty()) {
        attribute = attribute.slice(numbers.first, numbers.count);
        return keep(attribute);
    }
    const std::size_t size = attribute.components * size_of(attribute.scalar);
    std::byte* const copy = allocate(numbers.count * size);
    // A size that is known here makes each copy two moves.
    const auto gather = [from = attribute, to = copy, &numbers](auto bytes) {
        std::byte* next = to;
        for (const std::uint32_t number : numbers.scattered) {
            std::memcpy(next, from.at(number), bytes);
            next += bytes;
        }
    };
    size == sizeof(Float3) ? gather(std::integral_constant<std::size_t, sizeof(Float3)>{}) : gather(size);
    attribute = {copy, numbers.count, size, attribute.scalar, attribute.components};
}

std::byte* BufferStore::allocate(std::size_t size) {
    copies_.reserve(2);
    std::byte* const bytes = copies_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get();
    bytes_ += size;
    return bytes;
}

} // namespace pickray::detail
