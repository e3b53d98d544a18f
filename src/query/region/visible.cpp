#include "query/region/visible.hpp"

#include "query/region/sampler.hpp"

#include <numeric>

// One walk lists the leaves that reach into the region. The region is then halved until a piece's leaves fit the
// processor's cache, and each piece is sampled on its own.
namespace pickray::detail {
namespace {

constexpr std::size_t tile_leaves = 1024;
/// A tile on the outline lacks the leaves beyond it, so its `Cover` has gaps and spares nothing. Small ones waste less.
constexpr std::size_t outline_tile_leaves = 256;
constexpr double tile_pixels = 128;

/// Growing a long list copies it to fresh pages, which costs more than filling it. Room that stays unused costs little.
std::size_t leaves_to_expect(std::span<const Subject> subjects) {
    constexpr std::size_t most = 1U << 16;
    std::size_t count = 0;
    for (const Subject& subject : subjects) {
        count = std::min(most, count + 1 + (subject.object->mesh ? subject.geometry().primitive_count / 4 : 0));
    }
    return count;
}

class Tiler {
public:
    Tiler(const Marquee& marquee, std::span<Subject> subjects, double bias)
        : marquee_(marquee), subjects_(subjects), wide_(marquee.area, marquee.screen.viewport, marquee.pixel),
          sampler_(marquee, subjects, bias) {
        leaves_.reserve(leaves_to_expect(subjects));
        Framed framed(marquee);
        for (std::uint32_t number = 0; number < subjects.size(); ++number) {
            framed.aim(*subjects[number].object);
            collect_leaves(framed, wide_, subjects[number], number, leaves_);
        }
    }

    void run() {
        lists_.reserve(6 * leaves_.size()); // Each halving stacks twice its list.
        lists_.resize(leaves_.size());
        std::iota(lists_.begin(), lists_.end(), 0U);
        visit(marquee_.surroundings.overlap(marquee_.screen.viewport), {0, lists_.size()});
    }

private:
    /// Part of `lists_`.
    struct List {
        std::size_t begin;
        std::size_t size;
    };

    [[nodiscard]] std::span<const std::uint32_t> members(List list) const {
        return std::span(lists_).subspan(list.begin, list.size);
    }

    [[nodiscard]] Sorted sort(const Rect& rect) const {
        const Rect reach = Tile::with_margin(rect, marquee_.pixel);
        Footprints footprints{};
        footprints.center[0][0] = static_cast<float>((reach.lower.x + reach.upper.x) / 2);
        footprints.center[1][0] = static_cast<float>((reach.lower.y + reach.upper.y) / 2);
        footprints.half[0][0] = static_cast<float>((reach.upper.x - reach.lower.x) / 2);
        footprints.half[1][0] = static_cast<float>((reach.upper.y - reach.lower.y) / 2);
        return quickest_kernels().region.sort(wide_, footprints, 1);
    }

    void visit(const Rect& rect, List list) {
        const std::span<const std::uint32_t> chosen = members(list);
        const auto is_settled = [this](std::uint32_t leaf) { return subjects_[leaves_[leaf].subject].is_settled(); };
        const Sorted sorted = sort(rect);
        if (sorted.outside != 0 || std::all_of(chosen.begin(), chosen.end(), is_settled)) return;

        const Vec2 size = (rect.upper - rect.lower) / marquee_.pixel;
        const double longest = std::max(size.x, size.y);
        const bool large = longest > tile_pixels;
        const bool crowded = list.size > (sorted.inside != 0 ? tile_leaves : outline_tile_leaves);
        if ((large || (crowded && longest > 1.0 / 64)) && split(rect, list, large)) return;
        sampler_.sample(rect, sorted.inside != 0, leaves_, members(list));
    }

    /// Unless `forced`, it declines where too many leaves would be in both halves.
    bool split(const Rect& rect, List list, bool forced) {
        const std::size_t axis = rect.upper.x - rect.lower.x >= rect.upper.y - rect.lower.y ? 0 : 1;
        const Vec2 middle = (rect.lower + rect.upper) / 2;
        const Rect first{rect.lower, axis == 0 ? Vec2{middle.x, rect.upper.y} : Vec2{rect.upper.x, middle.y}};
        const Rect second{axis == 0 ? Vec2{middle.x, rect.lower.y} : Vec2{rect.lower.x, middle.y}, rect.upper};
        const Vec2 first_end = Tile::with_margin(first, marquee_.pixel).upper;
        const Vec2 second_start = Tile::with_margin(second, marquee_.pixel).lower;
        const double end = axis == 0 ? first_end.x : first_end.y;
        const double start = axis == 0 ? second_start.x : second_start.y;

        List low{lists_.size(), 0};
        List high{low.begin + list.size, 0};
        lists_.resize(high.begin + list.size);
        // Many are judged before any is stored, or each leaf's load may wait for the address of the store before it.
        for (std::span<const std::uint32_t> rest = members(list); !rest.empty();) {
            const std::span<const std::uint32_t> group = rest.first(std::min<std::size_t>(rest.size(), 32));
            std::uint64_t halves = 0;
            for (std::size_t k = 0; k < group.size(); ++k) {
                const Leaf& leaf = leaves_[group[k]];
                halves |= (std::uint64_t{leaf.lower[axis] <= end} + 2 * std::uint64_t{leaf.upper[axis] >= start})
                          << 2 * k;
            }
            for (const std::uint32_t index : group) {
                lists_[low.begin + low.size] = lists_[high.begin + high.size] = index;
                low.size += halves & 1;
                high.size += halves >> 1 & 1;
                halves >>= 2;
            }
            rest = rest.subspan(group.size());
        }
        const bool worth_it = forced || low.size + high.size <= list.size + list.size / 3;
        if (worth_it) {
            visit(first, low);
            visit(second, high);
        }
        lists_.resize(low.begin);
        return worth_it;
    }

    const Marquee& marquee_;
    std::span<Subject> subjects_;
    Outline wide_; ///< A line may be tried up to a pixel outside the region.
    TileSampler sampler_;
    std::vector<Leaf> leaves_;
    std::vector<std::uint32_t> lists_; ///< A stack of lists of leaves.
};

} // namespace

void mark_shown(const Marquee& marquee, std::span<Subject> subjects, double bias) {
    const auto is_wanted = [](const Subject& subject) { return subject.wanted; };
    if (std::any_of(subjects.begin(), subjects.end(), is_wanted)) Tiler(marquee, subjects, bias).run();
}

} // namespace pickray::detail
