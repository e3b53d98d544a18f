#include "query/raster/rasterize.hpp"

#include "query/raster/sampler.hpp"

#include <numeric>

// One walk lists the leaves that reach into the region. The region is then halved until a piece's leaves fit the
// processor's cache, and each piece is sampled on its own. docs/rasterizer.md derives the method.
namespace pickray::detail {
namespace {

constexpr std::size_t tile_leaves = 1024;
/// A tile on the outline lacks the leaves beyond it, so its `TileOccluder` may have gaps. Small ones waste less.
constexpr std::size_t outline_tile_leaves = 256;
constexpr double tile_pixels = 128;

/// Growing a long list copies it to fresh pages, which costs more than filling it. Room that stays unused costs little.
std::size_t leaves_to_expect(std::span<const RasterObject> objects) {
    constexpr std::size_t most = 1U << 16;
    std::size_t count = 0;
    for (const RasterObject& owner : objects) {
        count = std::min(most, count + 1 + owner.object->shape->traits.primitive_count / 4);
    }
    return count;
}

class Tiler {
public:
    Tiler(const RegionQuery& query, std::span<RasterObject> objects, const SelectOptions& options)
        : query_(query), objects_(objects), wide_(query.area, query.screen.viewport, query.pixel),
          sampler_(query, objects, options) {
        leaves_.reserve(leaves_to_expect(objects));
        RegionTest region(query);
        for (std::uint32_t number = 0; number < objects.size() && !query.cancellation.poll(16); ++number) {
            region.set_object(*objects[number].object);
            collect_leaves(region, wide_, traversal_, number, leaves_);
        }
    }

    void run() {
        lists_.reserve(6 * leaves_.size()); // Each halving stacks twice its list.
        lists_.resize(leaves_.size());
        std::iota(lists_.begin(), lists_.end(), 0U);
        visit(query_.surroundings.overlap(query_.screen.viewport), {0, lists_.size()});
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

    [[nodiscard]] LaneMasks classify(const Rect& rect) const {
        const Rect outer = Tile::with_margin(rect, query_.pixel);
        ScreenRects rects{};
        rects.center[0][0] = static_cast<float>((outer.lower.x + outer.upper.x) / 2);
        rects.center[1][0] = static_cast<float>((outer.lower.y + outer.upper.y) / 2);
        rects.half[0][0] = static_cast<float>((outer.upper.x - outer.lower.x) / 2);
        rects.half[1][0] = static_cast<float>((outer.upper.y - outer.lower.y) / 2);
        return best_instruction_set().region.classify_rects(wide_, rects, 1);
    }

    void visit(const Rect& rect, List list) {
        const std::span<const std::uint32_t> chosen = members(list);
        const auto is_settled = [this](std::uint32_t leaf) { return objects_[leaves_[leaf].owner].is_settled(); };
        const LaneMasks masks = classify(rect);
        if (query_.cancellation.poll(512) || masks.outside != 0 ||
            std::all_of(chosen.begin(), chosen.end(), is_settled))
            return;

        const Vec2 size = (rect.upper - rect.lower) / query_.pixel;
        const double longest = std::max(size.x, size.y);
        const bool large = longest > tile_pixels;
        const bool crowded = list.size > (masks.inside != 0 ? tile_leaves : outline_tile_leaves);
        if ((large || (crowded && longest > 1.0 / 64)) && split(rect, list, large)) return;
        sampler_.sample(rect, masks.inside != 0, leaves_, members(list));
    }

    /// Unless `forced`, it declines where too many leaves would be in both halves.
    bool split(const Rect& rect, List list, bool forced) {
        const std::size_t axis = rect.upper.x - rect.lower.x >= rect.upper.y - rect.lower.y ? 0 : 1;
        const Vec2 middle = (rect.lower + rect.upper) / 2;
        const Rect first{rect.lower, axis == 0 ? Vec2{middle.x, rect.upper.y} : Vec2{rect.upper.x, middle.y}};
        const Rect second{axis == 0 ? Vec2{middle.x, rect.lower.y} : Vec2{rect.lower.x, middle.y}, rect.upper};
        const Vec2 first_end = Tile::with_margin(first, query_.pixel).upper;
        const Vec2 second_start = Tile::with_margin(second, query_.pixel).lower;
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
                const ScreenLeaf& leaf = leaves_[group[k]];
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

    const RegionQuery& query_;
    std::span<RasterObject> objects_;
    RegionAreaF wide_; ///< A line may be tried up to a pixel outside the region.
    TileSampler sampler_;
    Traversal traversal_;
    std::vector<ScreenLeaf> leaves_;
    std::vector<std::uint32_t> lists_; ///< A stack of lists of leaves.
};

} // namespace

void rasterize(const RegionQuery& query, std::span<RasterObject> objects, const SelectOptions& options) {
    const auto is_wanted = [](const RasterObject& owner) { return owner.wanted; };
    if (std::any_of(objects.begin(), objects.end(), is_wanted)) Tiler(query, objects, options).run();
}

} // namespace pickray::detail
