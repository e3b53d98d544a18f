#include "mesh/faces.hpp"

#include "bvh/traversal.hpp"

#include <algorithm>

namespace pickray::detail {
namespace {

constexpr std::uint32_t face_block_size = 1024;

/// Looks for a triangle that carries a face on across one side of another.
class SideMatch final : public PrimitiveSink {
public:
    SideMatch(const Faces& faces, const Geometry& geometry, std::uint32_t triangle, std::uint32_t corner)
        : faces_(faces), geometry_(geometry), face_(faces.of(triangle)), own_(geometry.primitive(triangle).corners) {
        std::rotate(own_.begin(), own_.begin() + corner, own_.end());
    }

    [[nodiscard]] bool matches(std::uint32_t id) const {
        if (faces_.of(id) != face_) return false;
        const Primitive other = geometry_.primitive(id);
        for (std::size_t tip = 0; tip < 3; ++tip) {
            const Float3& a = other.corners[(tip + 1) % 3];
            const Float3& b = other.corners[(tip + 2) % 3];
            if (!(a == own_[0] && b == own_[1]) && !(a == own_[1] && b == own_[0])) continue;
            // With the same tip, it is the triangle itself, or a copy that makes a surface two-sided.
            const auto [p, q, r] = other.as_double();
            return other.corners[tip] != own_[2] && cross(q - p, r - p) != Vec3{};
        }
        return false;
    }

    bool take(const Primitive& primitive) override { return !matches(primitive.id); }

    /// Lets through just the triangles whose bounds hold both ends of the side.
    [[nodiscard]] ConvexVolume volume(double extent) const {
        ConvexVolume ends(extent);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Vec3 direction;
            direction[axis] = 1;
            ends.cut({direction, -std::max(own_[0][axis], own_[1][axis])}, {});
            ends.cut({-direction, std::min(own_[0][axis], own_[1][axis])}, {});
        }
        return ends;
    }

private:
    const Faces& faces_;
    const Geometry& geometry_;
    std::uint32_t face_;
    std::array<Float3, 3> own_;
};

/// How many of the steps 1 to `most` pass `holds`, which those up to some step do. Takes time in the log of the answer.
std::uint32_t gallop(std::uint32_t most, const auto& holds) {
    std::uint32_t passed = 0;
    std::uint32_t step = 1;
    for (; step <= most - passed && holds(passed + step); step *= 2) passed += step;
    while ((step /= 2) > 0) {
        if (step <= most - passed && holds(passed + step)) passed += step;
    }
    return passed;
}

} // namespace

Result<Faces> Faces::create(const Attribute& numbers) {
    Faces faces;
    faces.numbers_ = numbers;
    bool ascends = true;
    std::int64_t previous = 0;
    for (std::size_t primitive = 0; primitive < numbers.count; ++primitive) {
        const std::int64_t face = numbers.whole(primitive, 0);
        if (face < 0) {
            return refuse(ErrorCode::out_of_range, "faces gives primitive ", primitive, " the negative number ", face);
        }
        ascends = ascends && face >= previous;
        previous = face;
    }
    if (!ascends) faces.plan_index();
    return {std::move(faces)};
}

void Faces::plan_index() {
    const auto count = static_cast<std::uint32_t>(numbers_.count);
    index_ = std::make_unique<Index>();
    index_->blocks.resize((count + face_block_size - 1) / face_block_size);
    for (std::uint32_t primitive = 0; primitive < count; ++primitive) {
        Interval& block = index_->blocks[primitive / face_block_size];
        const std::uint32_t face = of(primitive);
        block = {std::min(block.lowest, face), std::max(block.highest, face)};
    }

    // A sample makes the buckets about even, however the numbers are spread. Each may have to read the whole buffer.
    constexpr std::uint32_t samples_each = 16;
    const std::uint32_t bucket_count = std::clamp(count / 16384, 1U, 64U);
    std::vector<std::uint32_t> sample(std::size_t{bucket_count - 1} * samples_each + samples_each);
    for (std::uint32_t i = 0; i < sample.size(); ++i) {
        const std::uint64_t share = std::uint32_t{(i + 1) * 0x9E3779B9U};
        sample[i] = of(static_cast<std::uint32_t>(share * count >> 32));
    }
    std::sort(sample.begin(), sample.end());
    index_->firsts.push_back(0);
    for (std::size_t i = samples_each; i < sample.size(); i += samples_each) {
        if (sample[i] > index_->firsts.back()) index_->firsts.push_back(sample[i]);
    }
    index_->buckets = std::vector<Lazy<Bucket>>(index_->firsts.size());
}

const Faces::Bucket& Faces::bucket(std::size_t index) const {
    return index_->buckets[index].get([&] { return make_bucket(index); });
}

Faces::Bucket Faces::make_bucket(std::size_t index) const {
    const Interval wanted{index_->firsts[index],
                          index + 1 < index_->firsts.size() ? index_->firsts[index + 1] - 1 : ~0U};
    std::vector<std::uint64_t> keys;
    for (std::uint32_t block = 0; block < index_->blocks.size(); ++block) {
        if (index_->blocks[block].highest < wanted.lowest || index_->blocks[block].lowest > wanted.highest) continue;
        const std::uint32_t end = std::min((block + 1) * face_block_size, static_cast<std::uint32_t>(numbers_.count));
        for (std::uint32_t primitive = block * face_block_size; primitive < end; ++primitive) {
            const std::uint32_t face = of(primitive);
            if (face - wanted.lowest <= wanted.highest - wanted.lowest) {
                keys.push_back(std::uint64_t{face} << 32 | primitive);
            }
        }
    }
    if (!std::is_sorted(keys.begin(), keys.end())) std::sort(keys.begin(), keys.end());
    Bucket made{std::vector<std::uint32_t>(keys.size())};
    std::transform(keys.begin(), keys.end(), made.primitives.begin(),
                   [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
    return made;
}

Faces::Members Faces::members(std::uint32_t primitive) const {
    if (empty()) return {nullptr, primitive, primitive + 1};
    const std::uint32_t face = of(primitive);
    Members found;
    auto count = static_cast<std::uint32_t>(numbers_.count);
    if (!index_) {
        found.begin = primitive - gallop(primitive, [&](std::uint32_t back) { return of(primitive - back) == face; });
    } else {
        const auto after = std::upper_bound(index_->firsts.begin(), index_->firsts.end(), face);
        found.bucket = &bucket(static_cast<std::size_t>(after - index_->firsts.begin()) - 1);
        const std::vector<std::uint32_t>& listed = found.bucket->primitives;
        const auto first =
            std::partition_point(listed.begin(), listed.end(), [&](std::uint32_t id) { return of(id) < face; });
        found.begin = static_cast<std::uint32_t>(first - listed.begin());
        count = static_cast<std::uint32_t>(listed.size());
    }
    const auto is_member = [&](std::uint32_t on) { return of(found.at(found.begin + on)) == face; };
    found.end = found.begin + 1 + gallop(count - found.begin - 1, is_member);
    return found;
}

void Faces::list(std::uint32_t primitive, std::vector<std::uint32_t>& primitives) const {
    const Members all = members(primitive);
    primitives.resize(all.end - all.begin);
    for (std::uint32_t place = all.begin; place < all.end; ++place) primitives[place - all.begin] = all.at(place);
}

bool Faces::is_inner_side(const ClusterBvh& rest, std::uint32_t triangle, std::uint32_t corner) const {
    PICKRAY_ASSERT(!empty() && corner < 3);
    SideMatch side(*this, rest.geometry(), triangle, corner);
    if (triangle > 0 && side.matches(triangle - 1)) return true;
    if (triangle + 1 < numbers_.count && side.matches(triangle + 1)) return true;

    // A face may be a whole patch of a curved surface. The trees keep all its sides from taking time in its square.
    constexpr std::uint32_t most_to_try = 128;
    const Members all = members(triangle);
    if (all.end - all.begin > most_to_try) return !Traversal::overlap(rest, side.volume(rest.extent()), side);
    for (std::uint32_t place = all.begin; place < all.end; ++place) {
        if (all.at(place) != triangle && side.matches(all.at(place))) return true;
    }
    return false;
}

std::size_t Faces::memory_usage() const {
    if (!index_) return 0;
    std::size_t bytes = sizeof(Index) + bytes_of(index_->blocks) + bytes_of(index_->firsts) + bytes_of(index_->buckets);
    for (const Lazy<Bucket>& slot : index_->buckets) bytes += slot.memory_usage();
    return bytes;
}

} // namespace pickray::detail
