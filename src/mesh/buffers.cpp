#include "mesh/buffers.hpp"

#include "bvh/tree.hpp"
#include "math/errors.hpp"

#include <limits>

namespace pickray::detail {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_argument;
constexpr std::int64_t max_joints = 1 << 16;

/// A smaller mesh builds its one tree in about the time of a few scans.
constexpr std::uint32_t least_for_runs = 4097;

const char* primitive_name(Topology topology) {
    return topology == Topology::triangles ? "triangle" : topology == Topology::lines ? "segment" : "point";
}

/// An element is one index, or all of a primitive's.
Result<Attribute> interpret_indices(Strided indices, std::size_t corners) {
    if (indices.count > 0 && indices.scalar == Scalar::unknown && indices.element_size == 1) {
        return refuse(invalid, "indices is raw bytes, which do not tell the width of an index. Give a typed range");
    }
    // Loaders keep buffers as bytes. Taken for 8-bit indices, the low bytes of wider ones would all be in range.
    const bool points_at_bytes = indices.scalar == Scalar::uint8 && indices.element_size == 0;
    if (points_at_bytes && (indices.stride == 2 || indices.stride == 4)) indices.scalar = Scalar::unknown;

    const std::size_t size = indices.element_size;
    if (indices.count > 0 && size == 0 && corners > 1 && size_of(indices.scalar) > 1 &&
        indices.stride == corners * size_of(indices.scalar)) {
        return refuse(invalid, "the stride of indices is that of a whole primitive; with a pointer, give the count and "
                               "stride of single indices");
    }
    const bool grouped = size > (indices.scalar == Scalar::unknown ? sizeof(std::uint32_t) : size_of(indices.scalar));
    Result<Attribute> result = interpret(indices, "indices", NumberKind::whole, grouped ? corners : 1);
    if (result && *result && grouped && size != corners * size_of(result->scalar)) {
        return refuse(invalid, "an element of indices has ", size / size_of(result->scalar), " numbers, not 1 or ",
                      corners);
    }
    return result;
}

/// True only if all are in range. False leaves it open.
bool plainly_in_range(const Attribute& indices, std::size_t vertex_count) {
    const std::size_t count = indices.count * indices.components;
    if (vertex_count == 0 || indices.stride != indices.components * size_of(indices.scalar)) return false;
    if (indices.scalar == Scalar::uint16) {
        return vertex_count > 0xFFFF || !any_above(indices.data, count, static_cast<std::uint16_t>(vertex_count - 1));
    }
    const auto highest = static_cast<std::uint32_t>(std::min<std::size_t>(vertex_count - 1, 0x7FFFFFFF));
    return size_of(indices.scalar) == 4 && !any_above(indices.data, count, highest);
}

Result<> check_indices(const Attribute& all, PrimitiveRange range, std::size_t vertex_count, Topology topology) {
    if (!all) return {};
    const std::size_t elements_each = corner_count(topology) / all.components;
    Attribute indices = all;
    indices.data = all.at(range.begin * elements_each);
    indices.count = (range.end - range.begin) * elements_each;
    if (plainly_in_range(indices, vertex_count)) return {};
    for (std::size_t element = 0; element < indices.count; ++element) {
        for (std::size_t component = 0; component < indices.components; ++component) {
            const std::int64_t index = indices.whole(element, component);
            if (index >= 0 && static_cast<std::uint64_t>(index) < vertex_count) continue;
            return refuse(ErrorCode::out_of_range, "index ", index, " of ", primitive_name(topology), " ",
                          range.begin + element / elements_each, " is out of range: positions has ", vertex_count,
                          " vertices");
        }
    }
    return {};
}

/// Checks the indices and, for a large mesh, makes its run tree in the same pass.
Result<> read_primitives(const Geometry& geometry, const Attribute& indices, Buffers& buffers) {
    Result<> in_range;
    const auto check = [&](PrimitiveRange range) {
        in_range = check_indices(indices, range, geometry.vertex_count, buffers.topology);
        return static_cast<bool>(in_range);
    };
    if (geometry.primitive_count >= least_for_runs && geometry.vertex_count > 0) {
        // The tree reads indices as unsigned, and so takes a negative one for a large one.
        const bool is_signed =
            indices.scalar == Scalar::int8 || indices.scalar == Scalar::int16 || indices.scalar == Scalar::int32;
        const std::uint32_t first_negative = is_signed ? 1U << (8 * geometry.index_size - 1) : ~0U;
        buffers.runs = RunTree::build(geometry, std::min(geometry.vertex_count, first_negative), std::ref(check));
    } else {
        check({0, geometry.primitive_count});
    }
    return in_range;
}

Geometry view_of(const Attribute& positions, const Attribute& indices, std::size_t corners, std::size_t count) {
    const std::size_t index_size = indices ? size_of(indices.scalar) : 0;
    const std::size_t step = !indices ? 1 : indices.components == 1 ? indices.stride : index_size;
    return {.positions = positions.data,
            .position_stride = positions.stride,
            .indices = indices.data,
            .index_size = index_size,
            .primitive_stride = indices.components > 1 ? indices.stride : corners * step,
            .second_corner = std::min<std::size_t>(1, corners - 1) * step,
            .third_corner = (corners - 1) * step,
            .vertex_count = static_cast<std::uint32_t>(positions.count),
            .primitive_count = static_cast<std::uint32_t>(count)};
}

Result<> read_geometry(const MeshDesc& desc, Buffers& buffers) {
    if (desc.positions.count == 0 && desc.positions.stride == 0) return refuse(invalid, "positions is not set");
    const std::size_t corners = corner_count(desc.topology);
    Result<Attribute> positions = interpret(desc.positions, "positions", NumberKind::floats, 3);
    if (!positions) return positions.error();
    Result<Attribute> indices = interpret_indices(desc.indices, corners);
    if (!indices) return indices.error();

    const std::size_t listed = *indices ? indices->count * indices->components : positions->count;
    if (listed % corners != 0) {
        return refuse(invalid, *indices ? "indices has " : "there are no indices, and positions has ", listed,
                      " elements, which is not a multiple of the ", corners, " of a ", primitive_name(desc.topology));
    }
    if (listed / corners > max_primitives || positions->count > std::numeric_limits<std::uint32_t>::max()) {
        return refuse(ErrorCode::limit_exceeded, "the mesh has ", listed / corners, " primitives and ",
                      positions->count, " vertices; the most are ", max_primitives, " and ",
                      std::numeric_limits<std::uint32_t>::max());
    }
    const Result<FloatBox> bounds = checked_bounds(*positions, "positions");
    if (!bounds) return bounds.error();
    const Geometry given = view_of(*positions, *indices, corners, listed / corners);
    if (Result<> read = read_primitives(given, *indices, buffers); !read) return read;

    buffers.store.keep(*positions);
    buffers.store.keep(*indices);
    buffers.geometry = view_of(*positions, *indices, corners, listed / corners);
    buffers.bounds = *bounds;
    return {};
}

/// Checks that `attribute` has a finite element for each vertex, and keeps it in `kept`.
Result<> keep_per_vertex(const Result<Attribute>& attribute, std::string_view name, Buffers& buffers, Attribute& kept) {
    if (!attribute) return attribute.error();
    if (attribute->count != buffers.geometry.vertex_count) {
        return refuse(invalid, name, " has ", attribute->count, " elements, but positions has ",
                      buffers.geometry.vertex_count, " vertices");
    }
    if (Result<> finite = check_finite(*attribute, name, "vertex"); !finite) return finite;
    kept = *attribute;
    buffers.store.keep(kept);
    return {};
}

Result<> check_influences(const Influences& four, const std::string& prefix, std::uint32_t& joint_count) {
    for (std::size_t vertex = 0; vertex < four.weights.count; ++vertex) {
        for (std::size_t i = 0; i < 4; ++i) {
            const double weight = four.weights.real(vertex, i);
            if (weight == 0) continue;
            if (weight < 0 || weight > std::numeric_limits<float>::max()) {
                return refuse(invalid, "weight ", i, " of vertex ", vertex, " in ", prefix, "weights is ",
                              weight < 0 ? "negative" : "too large", " (", weight, ")");
            }
            const std::int64_t joint = four.joints.whole(vertex, i);
            if (joint < 0 || joint >= max_joints) {
                return refuse(ErrorCode::out_of_range, "joint ", joint, " of vertex ", vertex, " in ", prefix,
                              "joints is out of range: joints count from 0 to ", max_joints - 1);
            }
            joint_count = std::max(joint_count, static_cast<std::uint32_t>(joint) + 1);
        }
    }
    return {};
}

Result<> read_influences(const Strided& joints, const Strided& weights, const std::string& prefix, Buffers& buffers) {
    if (joints.count == 0 && weights.count == 0) return {};
    Influences four;
    const std::string joints_name = prefix + "joints";
    const std::string weights_name = prefix + "weights";
    Result<> read =
        keep_per_vertex(interpret(joints, joints_name, NumberKind::whole, 4), joints_name, buffers, four.joints);
    if (!read) return read;
    read = keep_per_vertex(interpret(weights, weights_name, NumberKind::real, 4), weights_name, buffers, four.weights);
    if (!read) return read;
    buffers.influences.push_back(four);
    return check_influences(four, prefix, buffers.joint_count);
}

/// The last four of elements that hold eight numbers; otherwise nothing.
Strided second_four(Strided buffer) {
    const std::size_t half = 4 * size_of(buffer.scalar);
    if (!buffer.data || half == 0 || buffer.element_size != 2 * half) return {};
    buffer.data = static_cast<const std::byte*>(buffer.data) + half;
    buffer.element_size = half;
    return buffer;
}

Result<> read_skin(const SkinDesc& skin, Buffers& buffers) {
    for (const Strided* buffer : {&skin.joints, &skin.weights}) {
        const std::size_t numbers = size_of(buffer->scalar) > 0 ? buffer->element_size / size_of(buffer->scalar) : 0;
        if (numbers <= 4 || numbers == 8) continue;
        return refuse(invalid, "an element of skin.", buffer == &skin.joints ? "joints" : "weights", " has ", numbers,
                      " numbers, not 4 or 8");
    }
    if (Result<> read = read_influences(skin.joints, skin.weights, "skin.", buffers); !read) return read;
    const bool has_extra = skin.extra_joints.count > 0 || skin.extra_weights.count > 0;
    if (!has_extra) return read_influences(second_four(skin.joints), second_four(skin.weights), "skin.", buffers);
    if (buffers.influences.empty()) return refuse(invalid, "skin has extra_joints or extra_weights, but no joints");
    return read_influences(skin.extra_joints, skin.extra_weights, "skin.extra_", buffers);
}

Result<> read_morph_targets(const std::vector<Strided>& targets, Buffers& buffers) {
    for (const Strided& target : targets) {
        const std::string name = text("morph_targets[", buffers.morph_targets.size(), "]");
        Attribute& kept = buffers.morph_targets.emplace_back();
        Result<> read = keep_per_vertex(interpret(target, name, NumberKind::floats, 3), name, buffers, kept);
        if (!read) return read;
        if (const Result<FloatBox> bounds = checked_bounds(kept, name); !bounds) return bounds.error();
    }
    return {};
}

Result<> read_faces(const Strided& given, Buffers& buffers) {
    Result<Attribute> numbers = interpret(given, "faces", NumberKind::whole, 1);
    if (!numbers) return numbers.error();
    if (numbers->count != buffers.geometry.primitive_count) {
        return refuse(invalid, "faces has ", numbers->count, " elements, but the mesh has ",
                      buffers.geometry.primitive_count, " primitives");
    }
    buffers.store.keep(*numbers);
    Result<Faces> faces = Faces::create(*numbers);
    if (!faces) return faces.error();
    buffers.faces = std::move(*faces);
    return {};
}

} // namespace

Result<Buffers> Buffers::create(const MeshDesc& desc) {
    Buffers buffers{.store = BufferStore(desc.storage, desc.keep_alive), .topology = desc.topology};
    Result<> read = read_geometry(desc, buffers);
    if (read && desc.texcoords.count > 0) {
        read = keep_per_vertex(interpret(desc.texcoords, "texcoords", NumberKind::real, 2), "texcoords", buffers,
                               buffers.texcoords);
    }
    if (read && desc.vertex_alpha.count > 0) {
        read = keep_per_vertex(interpret_alpha(desc.vertex_alpha, "vertex_alpha", buffers.geometry.vertex_count),
                               "vertex_alpha", buffers, buffers.vertex_alpha);
    }
    if (read) read = read_skin(desc.skin, buffers);
    if (read) read = read_morph_targets(desc.morph_targets, buffers);
    if (read && desc.faces.count > 0) read = read_faces(desc.faces, buffers);
    if (!read) return read.error();
    return {std::move(buffers)};
}

} // namespace pickray::detail
