#include "mesh/buffers.hpp"

#include "bvh/tree.hpp"
#include "math/errors.hpp"
#include "mesh/draw.hpp"

#include <limits>

namespace pickray::detail {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_argument;
constexpr std::int64_t max_joints = 1 << 16;

/// A smaller mesh builds its one tree in about the time of a few scans.
constexpr std::uint32_t least_for_runs = 4097;

/// Checks the indices and, for a large mesh, makes its run tree in the same pass.
Result<> read_primitives(const Draw& draw, Buffers& buffers) {
    const Geometry& geometry = buffers.geometry;
    Result<> in_range;
    const auto check = [&](PrimitiveRange range) {
        in_range = draw.check(range);
        return static_cast<bool>(in_range);
    };
    if (geometry.primitive_count >= least_for_runs && geometry.vertex_count > 0) {
        // The tree reads indices as unsigned, and so takes a negative one for a large one.
        const std::uint32_t first_negative = is_signed(draw.indices.scalar) ? 1U << (8 * geometry.index_size - 1) : ~0U;
        std::optional<RunTree> runs =
            RunTree::build(geometry, std::min(geometry.vertex_count, first_negative), std::ref(check));
        if (runs) buffers.runs = std::make_unique<const RunTree>(std::move(*runs));
    } else {
        check({0, geometry.primitive_count});
    }
    return in_range;
}

/// A range of a list may have its own numbers, or share those of the whole buffer's primitives.
Result<> read_faces(const MeshDesc& desc, const Draw& draw, Buffers& buffers) {
    Result<Attribute> numbers = interpret(desc.faces, "faces", NumberKind::whole, 1);
    if (!numbers) return numbers.error();
    const std::size_t corners = corner_count(draw.topology);
    if (desc.range && desc.topology == draw.topology && numbers->count * corners == draw.buffer_index_count) {
        const std::size_t first = desc.indices.count > 0 ? desc.range->first_index : draw.numbers.first;
        if (first % corners == 0) *numbers = numbers->slice(first / corners, draw.primitive_count);
    }
    if (numbers->count != draw.primitive_count) {
        return refuse(invalid, "faces has ", numbers->count, " elements, but the mesh has ", draw.primitive_count,
                      " primitives");
    }
    buffers.store.keep(*numbers);
    Result<Faces> faces = Faces::create(*numbers);
    if (!faces) return faces.error();
    buffers.faces = std::move(*faces);
    return {};
}

Result<> read_geometry(const MeshDesc& desc, Buffers& buffers) {
    if (desc.positions.count == 0 && desc.positions.stride == 0) return refuse(invalid, "positions is not set");
    const Result<Attribute> positions = interpret(desc.positions, "positions", NumberKind::points, 3);
    if (!positions) return positions.error();
    Result<Draw> draw = Draw::create(desc, positions->count, buffers.store);
    if (!draw) return draw.error();
    const Result<Points> points = keep_points(*positions, "positions", draw->numbers, buffers.store);
    if (!points) return points.error();

    buffers.topology = draw->topology;
    buffers.geometry = draw->over(points->attribute);
    buffers.bounds = points->bounds;
    Result<> read = read_primitives(*draw, buffers);
    if (read && desc.faces.count > 0) read = read_faces(desc, *draw, buffers);
    buffers.numbers = std::move(draw->numbers);
    return read;
}

/// Checks that `attribute` has an element for each vertex, and keeps the mesh's in `kept`. Those must be finite.
Result<> keep_per_vertex(Result<Attribute> attribute, std::string_view name, Buffers& buffers, Attribute& kept) {
    attribute = per_vertex(std::move(attribute), name, buffers.numbers);
    if (!attribute) return attribute.error();
    kept = *attribute;
    buffers.store.keep(kept, buffers.numbers);
    return check_finite(kept, name, "vertex", &buffers.numbers);
}

Result<> check_influences(const Influences& four, const std::string& prefix, Buffers& buffers) {
    for (std::uint32_t vertex = 0; vertex < four.weights.count; ++vertex) {
        for (std::size_t i = 0; i < 4; ++i) {
            const double weight = four.weights.real(vertex, i);
            if (weight == 0) continue;
            if (weight < 0 || weight > std::numeric_limits<float>::max()) {
                return refuse(invalid, "weight ", i, " of vertex ", buffers.numbers.in_buffer(vertex), " in ", prefix,
                              "weights is ", weight < 0 ? "negative" : "too large", " (", weight, ")");
            }
            const std::int64_t joint = four.joints.whole(vertex, i);
            if (joint < 0 || joint >= max_joints) {
                return refuse(ErrorCode::out_of_range, "joint ", joint, " of vertex ",
                              buffers.numbers.in_buffer(vertex), " in ", prefix,
                              "joints is out of range: joints count from 0 to ", max_joints - 1);
            }
            buffers.joint_count = std::max(buffers.joint_count, static_cast<std::uint32_t>(joint) + 1);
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
    return check_influences(four, prefix, buffers);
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
    Result<Morphs> morphs = Morphs::create(targets, buffers.numbers, buffers.store);
    if (!morphs) return morphs.error();
    buffers.morphs = std::move(*morphs);
    return {};
}

} // namespace

Result<Buffers> Buffers::create(const MeshDesc& desc) {
    Buffers buffers{.store = BufferStore(desc.storage, desc.keep_alive), .given_topology = desc.topology};
    Result<> read = read_geometry(desc, buffers);
    if (read && desc.texcoords.count > 0) {
        read = keep_per_vertex(interpret(desc.texcoords, "texcoords", NumberKind::real, 2), "texcoords", buffers,
                               buffers.texcoords);
    }
    if (read && desc.vertex_alpha.count > 0) {
        read = keep_per_vertex(interpret_alpha(desc.vertex_alpha, "vertex_alpha", buffers.numbers.buffer_count),
                               "vertex_alpha", buffers, buffers.vertex_alpha);
    }
    if (read) read = read_skin(desc.skin, buffers);
    if (read && !desc.morph_targets.empty()) read = read_morph_targets(desc.morph_targets, buffers);
    if (!read) return read.error();
    return {std::move(buffers)};
}

} // namespace pickray::detail
