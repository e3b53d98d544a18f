#pragma once

#include "bvh/cluster_bvh.hpp"
#include "mesh/attribute.hpp"

#include <memory>
#include <vector>

namespace pickray::detail {

/// The polygon that each of a mesh's primitives is part of.
///
/// Where the numbers never fall, a face's primitives are found in the buffer itself. Otherwise an index lists them. It
/// is split into buckets by face number, and each is sorted when it is first wanted.
class Faces {
public:
    /// `numbers` has an element for each primitive, and must last. Refuses a negative one.
    static Result<Faces> create(const Attribute& numbers);

    [[nodiscard]] bool empty() const { return !numbers_; }

    [[nodiscard]] std::uint32_t of(std::uint32_t primitive) const {
        return empty() ? primitive : static_cast<std::uint32_t>(numbers_.whole(primitive, 0));
    }

    /// As `Shape::primitives_of_face`.
    void list(std::uint32_t primitive, std::vector<std::uint32_t>& primitives) const;

    /// As `Shape::is_inner_side`, for the mesh's triangles at `rest`.
    [[nodiscard]] bool is_inner_side(const ClusterBvh& rest, std::uint32_t triangle, std::uint32_t corner) const;

    /// All of the building, as short steps.
    [[nodiscard]] std::uint32_t step_count() const {
        return index_ ? static_cast<std::uint32_t>(index_->buckets.size()) : 0;
    }
    void take_step(std::uint32_t step) const { static_cast<void>(bucket(step)); }

    [[nodiscard]] std::size_t memory_usage() const;

private:
    /// Face numbers, with both ends.
    struct Interval {
        std::uint32_t lowest = ~0U;
        std::uint32_t highest = 0;
    };

    struct Bucket {
        std::vector<std::uint32_t> primitives; ///< By face, and then ascending.

        [[nodiscard]] std::size_t memory_usage() const { return sizeof(Bucket) + bytes_of(primitives); }
    };

    struct Index {
        std::vector<Interval> blocks;      ///< Of consecutive primitives. They spare a bucket most of the buffer.
        std::vector<std::uint32_t> firsts; ///< The lowest face of each bucket.
        std::vector<Lazy<Bucket>> buckets;
    };

    /// A face's primitives: those from `begin` up to `end` of a bucket, or of the mesh.
    struct Members {
        const Bucket* bucket = nullptr;
        std::uint32_t begin = 0;
        std::uint32_t end = 0;

        [[nodiscard]] std::uint32_t at(std::uint32_t place) const { return bucket ? bucket->primitives[place] : place; }
    };

    void plan_index();
    [[nodiscard]] const Bucket& bucket(std::size_t index) const;
    [[nodiscard]] Bucket make_bucket(std::size_t index) const;
    [[nodiscard]] Members members(std::uint32_t primitive) const;

    Attribute numbers_;
    std::unique_ptr<Index> index_; ///< Null if the numbers never fall.
};

} // namespace pickray::detail
