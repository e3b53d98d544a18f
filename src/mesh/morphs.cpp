#include "mesh/morphs.hpp"

#include "bvh/tree.hpp"

#include <limits>
#include <numeric>

namespace pickray::detail {

struct Morphs::Sparse {
    std::uint32_t target = 0;
    std::vector<std::uint32_t> vertices;
    std::vector<Float3> offsets;
};

namespace {

/// The vertices whose offsets are not zero, unless there are more than `most`.
std::optional<std::vector<std::uint32_t>> find_moved(const Attribute& offsets, const VertexNumbers& numbers,
                                                     std::size_t most) {
    const auto is_zero = [offsets](std::uint32_t number) {
        if (offsets.scalar != Scalar::float32) return offsets.point(number) == Float3{};
        const auto [x, y, z] = read_unaligned<std::array<std::uint32_t, 3>>(offsets.at(number));
        return (x | y | z) << 1 == 0;
    };
    std::vector<std::uint32_t> moved;
    for (std::uint32_t vertex = 0; vertex < numbers.count; ++vertex) {
        if (is_zero(numbers.in_buffer(vertex))) continue;
        if (moved.size() == most) return std::nullopt;
        moved.push_back(vertex);
    }
    return moved;
}

} // namespace

Result<Morphs> Morphs::create(std::span<const Strided> targets, const VertexNumbers& numbers, BufferStore& store) {
    Morphs morphs;
    std::vector<Sparse> sparse;
    std::size_t room = std::numeric_limits<std::uint32_t>::max();
    for (const Strided& target : targets) {
        const std::uint32_t index = morphs.count_++;
        const std::string name = text("morph_targets[", index, "]");
        const Result<Attribute> offsets = per_vertex(interpret(target, name, NumberKind::points, 3), name, numbers);
        if (!offsets) return offsets.error();

        // A borrowed target takes no memory as it is, so it must save much time to be worth any.
        const bool is_free = store.can_borrow(numbers) && offsets->scalar == Scalar::float32;
        const std::size_t most = std::min<std::size_t>(numbers.count / (is_free ? 16 : 2), room);
        std::optional<std::vector<std::uint32_t>> moved = find_moved(*offsets, numbers, most);
        if (!moved) {
            const Result<Points> kept = keep_points(*offsets, name, numbers, store);
            if (!kept) return kept.error();
            morphs.dense_.push_back({index, kept->attribute});
            continue;
        }
        room -= moved->size();
        Sparse& listed = sparse.emplace_back(Sparse{index, std::move(*moved), {}});
        listed.offsets.reserve(listed.vertices.size());
        for (const std::uint32_t vertex : listed.vertices) {
            const std::uint32_t number = numbers.in_buffer(vertex);
            const Float3& offset = listed.offsets.emplace_back(offsets->point(number));
            if (!is_usable(offset)) return unusable_point(offset, number, name);
        }
    }
    if (room < std::numeric_limits<std::uint32_t>::max()) morphs.interleave(sparse, numbers.count);
    return {std::move(morphs)};
}

void Morphs::interleave(const std::vector<Sparse>& targets, std::uint32_t vertex_count) {
    groups_.resize(vertex_count / group_size + 1);
    for (const Sparse& target : targets) {
        for (const std::uint32_t vertex : target.vertices)
            groups_[vertex / group_size].moved |= 1U << vertex % group_size;
    }
    std::uint32_t rows = 0;
    for (Group& group : groups_) {
        group.before = rows;
        rows += static_cast<std::uint32_t>(std::popcount(group.moved));
    }

    // Each row is filled from its end, which so becomes its start.
    starts_.resize(std::size_t{rows} + 1);
    for (const Sparse& target : targets) {
        for (const std::uint32_t vertex : target.vertices) ++starts_[row_of(vertex)];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    offsets_.resize(starts_.back());
    for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
        for (std::size_t i = 0; i < target->vertices.size(); ++i) {
            offsets_[--starts_[row_of(target->vertices[i])]] = {target->offsets[i], target->target};
        }
    }
}

std::size_t Morphs::memory_usage() const {
    return bytes_of(dense_) + bytes_of(groups_) + bytes_of(starts_) + bytes_of(offsets_);
}

} // namespace pickray::detail
