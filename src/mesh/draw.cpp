#include "mesh/draw.hpp"

#include "bvh/kernels.hpp"
#include "shapes/shape.hpp"

#include <limits>
#include <numeric>

namespace pickray::detail {
namespace {

/// Indices as 32 bits. A negative one keeps its sign, and so counts as a very large one.
using IndexList = std::vector<std::uint32_t>;

/// Where addresses have 32 bits, there must also be room for them as floats.
constexpr std::size_t max_vertices = std::min<std::size_t>(std::numeric_limits<std::uint32_t>::max(),
                                                           std::numeric_limits<std::size_t>::max() / sizeof(Float3));

const char* primitive_name(Topology topology) {
    return topology == Topology::triangles ? "triangle" : topology == Topology::lines ? "segment" : "point";
}

/// An element is one index, or all of a primitive's.
Result<Attribute> interpret_indices(const Strided& given, std::size_t corners) {
    Strided indices = regrouped(given);
    if (indices.count > 0 && indices.scalar == Scalar::unknown && indices.element_size == 1) {
        return refuse(ErrorCode::invalid_argument,
                      "indices is raw bytes, which do not tell the width of an index. Give a typed range, or "
                      "name the type with as()");
    }
    // Loaders keep buffers as bytes. Taken for 8-bit indices, the low bytes of wider ones would all be in range.
    if (is_bare_byte_pointer(indices) && (indices.stride == 2 || indices.stride == 4)) indices.scalar = Scalar::unknown;

    const std::size_t size = indices.element_size;
    if (indices.count > 0 && size == 0 && corners > 1 && size_of(indices.scalar) > 1 &&
        indices.stride == corners * size_of(indices.scalar)) {
        return refuse(ErrorCode::invalid_argument,
                      "the stride of indices is that of a whole primitive; with a pointer, give the count and "
                      "stride of single indices");
    }
    const bool grouped = size > (indices.scalar == Scalar::unknown ? sizeof(std::uint32_t) : size_of(indices.scalar));
    Result<Attribute> result = interpret(indices, "indices", NumberKind::whole, grouped ? corners : 1);
    if (result && *result && grouped && size != corners * size_of(result->scalar)) {
        return refuse(ErrorCode::invalid_argument, "an element of indices has ", size / size_of(result->scalar),
                      " numbers, not 1 or ", corners);
    }
    return result;
}

bool is_packed(const Attribute& indices) { return indices.stride == indices.components * size_of(indices.scalar); }

/// True only if all are in range. False leaves it open.
bool plainly_in_range(const Attribute& indices, std::size_t vertex_count) {
    const std::size_t count = indices.count * indices.components;
    if (vertex_count == 0 || !is_packed(indices)) return false;
    if (indices.scalar == Scalar::uint16) {
        return vertex_count > 0xFFFF || !any_above(indices.data, count, static_cast<std::uint16_t>(vertex_count - 1));
    }
    const auto highest = static_cast<std::uint32_t>(std::min<std::size_t>(vertex_count - 1, 0x7FFFFFFF));
    return size_of(indices.scalar) == 4 && !any_above(indices.data, count, highest);
}

Error index_out_of_range(std::int64_t index, std::int32_t base_vertex, std::size_t primitive, const Draw& draw) {
    return refuse(ErrorCode::out_of_range, "index ", index, " of ", primitive_name(draw.topology), " ", primitive,
                  " is out of range", base_vertex == 0 ? "" : text(" with a base_vertex of ", base_vertex),
                  ": positions has ", draw.numbers.buffer_count, " vertices");
}

Error too_large(std::size_t primitive_count, std::size_t vertex_count) {
    return refuse(ErrorCode::limit_exceeded, "the mesh has ", primitive_count, " primitives and ", vertex_count,
                  " vertices; the most are ", max_primitives, " and ", max_vertices);
}

/// Without `indices`, each is its own place.
IndexList read_list(const Attribute& indices, std::size_t first, std::size_t count) {
    IndexList list(count);
    if (!indices) {
        std::iota(list.begin(), list.end(), static_cast<std::uint32_t>(first));
    } else if (is_packed(indices) && size_of(indices.scalar) == 4 && count > 0) {
        std::memcpy(list.data(), indices.data + 4 * first, 4 * count);
    } else if (is_packed(indices) && indices.scalar == Scalar::uint16) {
        const std::byte* const data = indices.data + 2 * first;
        for (std::size_t i = 0; i < count; ++i) list[i] = read_unaligned<std::uint16_t>(data + 2 * i);
    } else {
        for (std::size_t i = first; i < first + count; ++i) {
            list[i - first] = static_cast<std::uint32_t>(indices.whole(i / indices.components, i % indices.components));
        }
    }
    return list;
}

/// Calls `action(place, count)` for each index that completes a primitive, with how many the strip had before that.
void for_each_in_strips(const IndexList& strips, const Attribute& indices, std::size_t corners, const auto& action) {
    // A GPU knows no signed indices, and restarts at what reads here as -1.
    const std::size_t bits = indices ? 8 * size_of(indices.scalar) - (is_signed(indices.scalar) ? 1 : 0) : 32;
    const std::uint32_t largest = ~0U >> (32 - bits);
    std::size_t length = 0;
    for (std::size_t place = 0; place < strips.size(); ++place) {
        length = strips[place] == largest || strips[place] == ~0U ? 0 : length + 1;
        if (length >= corners) action(place, length - corners);
    }
}

Result<IndexList> unroll(const IndexList& strips, const Attribute& indices, const Draw& draw) {
    const std::size_t corners = corner_count(draw.topology);
    std::size_t count = 0;
    for_each_in_strips(strips, indices, corners, [&](std::size_t, std::size_t) { ++count; });
    if (count > max_primitives) return too_large(count, draw.numbers.buffer_count);
    IndexList list(count * corners);
    std::uint32_t* next = list.data();
    for_each_in_strips(strips, indices, corners, [&](std::size_t last, std::size_t before) {
        // Every other triangle has its last two corners swapped, as in glTF and Vulkan.
        const std::size_t swap = corners == 3 ? before % 2 : 0;
        if (corners == 3) *next++ = strips[last - 2];
        *next++ = strips[last - 1 + swap];
        *next++ = strips[last - swap];
    });
    return list;
}

/// Of a list that is not empty. Refuses an index that is negative, or that `base_vertex` does not take to a vertex.
Result<IndexSpan> checked_span(const IndexList& list, bool has_signs, std::int32_t base_vertex, const Draw& draw) {
    const IndexSpan span = best_instruction_set().bvh.index_span(list);
    const auto value_of = [&](std::uint32_t index) {
        return has_signs ? std::int64_t{static_cast<std::int32_t>(index)} : std::int64_t{index};
    };
    const auto is_sound = [&](std::uint32_t index) {
        const std::int64_t vertex = value_of(index) + base_vertex;
        return value_of(index) >= 0 && vertex >= 0 && vertex < draw.numbers.buffer_count;
    };
    if (is_sound(span.lowest) && is_sound(span.highest)) return span;
    const auto fault = std::find_if_not(list.begin(), list.end(), is_sound);
    const std::size_t primitive = static_cast<std::size_t>(fault - list.begin()) / corner_count(draw.topology);
    return index_out_of_range(value_of(*fault), base_vertex, primitive, draw);
}

/// Replaces each index by its rank among those that occur, and gives those, ascending. It takes time in `list` alone.
IndexList rank_by_sorting(IndexList& list) {
    VertexRemap remap(list.size());
    for (std::uint32_t& index : list) index = remap.place_of(index);
    IndexList distinct = remap.vertices();
    std::sort(distinct.begin(), distinct.end());
    IndexList ranks(distinct.size());
    for (std::uint32_t rank = 0; rank < distinct.size(); ++rank) ranks[remap.place_of(distinct[rank])] = rank;
    for (std::uint32_t& index : list) index = ranks[index];
    return distinct;
}

/// For steps so short that a plain loop would spend half its time on counting.
PICKRAY_INLINE void for_each_unrolled(std::size_t count, const auto& action) {
    std::size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        for (std::size_t k = 0; k < 8; ++k) action(i + k);
    }
    for (; i < count; ++i) action(i);
}

/// The same for indices that lie close together. If they leave no gap, it gives none and changes nothing.
IndexList rank_by_table(IndexList& list, IndexSpan span) {
    const std::uint32_t lowest = span.lowest;
    std::vector<std::uint8_t> marks(std::size_t{span.highest - lowest} + 1);
    std::uint8_t* const occurs = marks.data();
    const std::size_t window = marks.size();
    std::uint32_t* const indices = list.data();
    for_each_unrolled(list.size(), [=](std::size_t i) { occurs[indices[i] - lowest] = 1; });
    if (!std::memchr(occurs, 0, window)) return {};

    IndexList distinct(std::accumulate(marks.begin(), marks.end(), 0U));
    const auto table = std::make_unique_for_overwrite<std::uint32_t[]>(window);
    std::uint32_t* const ranks = table.get();
    for (std::uint32_t place = 0, rank = 0; place < window; rank += occurs[place++]) {
        while (window - place > 8 &&
               read_unaligned<std::uint64_t>(reinterpret_cast<const std::byte*>(occurs + place)) == 0)
            place += 8;
        ranks[place] = rank;
        distinct[rank] = lowest + place;
    }
    for_each_unrolled(list.size(), [=](std::size_t i) { indices[i] = ranks[indices[i] - lowest]; });
    return distinct;
}

template <class Index> Attribute keep_as(const IndexList& list, std::uint32_t less, Scalar scalar, BufferStore& store) {
    const std::size_t count = list.size();
    const std::uint32_t* const from = list.data();
    std::byte* const to = store.allocate(count * sizeof(Index));
    for (std::size_t i = 0; i < count; ++i) {
        const auto index = static_cast<Index>(from[i] - less);
        std::memcpy(to + i * sizeof(Index), &index, sizeof index);
    }
    return {to, count, sizeof(Index), scalar, 1};
}

/// Each index `less` a number, in the narrowest type that serves `vertex_count` vertices.
Attribute keep_narrow(const IndexList& list, std::uint32_t less, std::uint32_t vertex_count, BufferStore& store) {
    if (vertex_count <= 1U << 8) return keep_as<std::uint8_t>(list, less, Scalar::uint8, store);
    if (vertex_count <= 1U << 16) return keep_as<std::uint16_t>(list, less, Scalar::uint16, store);
    return keep_as<std::uint32_t>(list, less, Scalar::uint32, store);
}

/// Takes the vertices that a range's `list` names, and keeps the list in the mesh's own numbers.
void keep_range(IndexList& list, IndexSpan span, const MeshDesc& desc, const Attribute& indices, Draw& draw,
                BufferStore& store) {
    const auto base = static_cast<std::uint32_t>(desc.range->base_vertex);
    const bool is_close = (span.highest - span.lowest) / 8 < list.size();
    VertexNumbers& numbers = draw.numbers;
    numbers.scattered = is_close ? rank_by_table(list, span) : rank_by_sorting(list);
    for (std::uint32_t& number : numbers.scattered) number += base;
    numbers.first = span.lowest + base;
    const bool has_gaps = !numbers.scattered.empty();
    numbers.count = has_gaps ? static_cast<std::uint32_t>(numbers.scattered.size()) : span.highest - span.lowest + 1;

    const bool serve_as_they_are = !has_gaps && span.lowest == 0 && desc.topology == draw.topology &&
                                   desc.range->first_index % indices.components == 0;
    if (serve_as_they_are && desc.storage == Storage::borrow) {
        draw.indices = indices.slice(desc.range->first_index / indices.components, list.size() / indices.components);
    } else {
        draw.indices = keep_narrow(list, has_gaps ? 0 : span.lowest, numbers.count, store);
    }
}

/// For a range or a strip, of `count` indices.
Result<> rewrite(const MeshDesc& desc, const Attribute& indices, std::size_t count, Draw& draw, BufferStore& store) {
    const DrawRange range = desc.range.value_or(DrawRange{});
    IndexList list = read_list(indices, range.first_index, count);
    if (desc.topology != draw.topology) {
        Result<IndexList> unrolled = unroll(list, indices, draw);
        if (!unrolled) return unrolled.error();
        list = std::move(*unrolled);
    }
    draw.primitive_count = static_cast<std::uint32_t>(list.size() / corner_count(draw.topology));
    if (desc.range) draw.numbers.count = 0;
    if (list.empty()) return {};
    const Result<IndexSpan> span = checked_span(list, is_signed(indices.scalar), range.base_vertex, draw);
    if (!span) return span.error();
    if (desc.range) {
        keep_range(list, *span, desc, indices, draw, store);
    } else {
        draw.indices = keep_narrow(list, 0, draw.numbers.count, store);
    }
    return {};
}

/// Refuses a range that leaves its buffer. Without indices, `base_vertex` just moves it.
Result<> check_range(const DrawRange& range, bool has_indices, std::size_t available) {
    const std::int64_t first = std::int64_t{range.first_index} + (has_indices ? 0 : range.base_vertex);
    const std::int64_t end = first + range.index_count;
    if (first >= 0 && static_cast<std::uint64_t>(end) <= available) return {};
    if (has_indices) {
        return refuse(ErrorCode::out_of_range, "range has a first_index of ", first, " and an index_count of ",
                      range.index_count, ", but indices has ", available);
    }
    return refuse(ErrorCode::out_of_range, "there are no indices, and range reaches from vertex ", first, " to ", end,
                  ", but positions has ", available);
}

} // namespace

Result<Draw> Draw::create(const MeshDesc& desc, std::size_t vertex_count, BufferStore& store) {
    Draw draw{.topology = as_list(desc.topology)};
    const std::size_t corners = corner_count(draw.topology);
    const Result<Attribute> indices = interpret_indices(desc.indices, corners);
    if (!indices) return indices.error();
    draw.buffer_index_count = *indices ? indices->count * indices->components : vertex_count;
    if (desc.range) {
        const Result<> within = check_range(*desc.range, static_cast<bool>(*indices), draw.buffer_index_count);
        if (!within) return within.error();
    }

    const bool is_strip = desc.topology != draw.topology;
    const std::size_t count = desc.range ? desc.range->index_count : draw.buffer_index_count;
    if (!is_strip && count % corners != 0) {
        const char* const whole = *indices ? "indices has " : "there are no indices, and positions has ";
        return refuse(ErrorCode::invalid_argument, desc.range ? "the index_count of range is " : whole, count,
                      desc.range ? "" : " elements", ", which is not a multiple of the ", corners, " of a ",
                      primitive_name(draw.topology));
    }
    // A strip that restarts after each primitive takes one index more for it than a list.
    const std::size_t fewest = count / (is_strip ? corners + 1 : corners);
    if (fewest > max_primitives || vertex_count > max_vertices) return too_large(fewest, vertex_count);
    draw.numbers = VertexNumbers::all(static_cast<std::uint32_t>(vertex_count));

    if (is_strip || (desc.range && *indices)) {
        if (Result<> made = rewrite(desc, *indices, count, draw, store); !made) return made.error();
        draw.is_checked = true;
        return {std::move(draw)};
    }
    draw.primitive_count = static_cast<std::uint32_t>(fewest);
    draw.indices = *indices;
    store.keep(draw.indices);
    if (desc.range) {
        draw.numbers.first = desc.range->first_index + static_cast<std::uint32_t>(desc.range->base_vertex);
        draw.numbers.count = desc.range->index_count;
    }
    return {std::move(draw)};
}

Result<> Draw::check(PrimitiveRange range) const {
    if (!indices || is_checked) return {};
    const std::size_t elements_each = corner_count(topology) / indices.components;
    const Attribute part = indices.slice(range.begin * elements_each, (range.end - range.begin) * elements_each);
    if (plainly_in_range(part, numbers.count)) return {};
    for (std::size_t element = 0; element < part.count; ++element) {
        for (std::size_t component = 0; component < part.components; ++component) {
            const std::int64_t index = part.whole(element, component);
            if (index >= 0 && index < numbers.count) continue;
            return index_out_of_range(index, 0, range.begin + element / elements_each, *this);
        }
    }
    return {};
}

Geometry Draw::over(const Attribute& positions) const {
    const std::size_t corners = corner_count(topology);
    const std::size_t index_size = indices ? size_of(indices.scalar) : 0;
    const std::size_t step = !indices ? 1 : indices.components == 1 ? indices.stride : index_size;
    return {.positions = positions.data,
            .position_stride = positions.stride,
            .indices = indices.data,
            .index_size = index_size,
            .primitive_stride = indices.components > 1 ? indices.stride : corners * step,
            .second_corner = std::min<std::size_t>(1, corners - 1) * step,
            .third_corner = (corners - 1) * step,
            .vertex_count = numbers.count,
            .primitive_count = primitive_count};
}

} // namespace pickray::detail
