#include "mesh/alpha.hpp"

#include "base/access.hpp"
#include "math/errors.hpp"
#include "math/numbers.hpp"

#include <algorithm>
#include <numeric>

namespace pickray::detail {
namespace {

/// `index` is whole, and may be of any size.
std::size_t wrap(double index, std::uint32_t size, Wrap mode) {
    const double count = size;
    if (!std::isfinite(index)) return 0;
    if (mode == Wrap::clamp || (index >= 0 && index < count)) {
        return static_cast<std::size_t>(std::clamp(index, 0.0, count - 1));
    }
    const double period = mode == Wrap::mirror ? 2 * count : count;
    double place = std::fmod(index, period);
    if (place < 0) place += period;
    return static_cast<std::size_t>(place < count ? place : period - 1 - place);
}

Result<> check(const Cutout& cutout, std::size_t index, std::uint32_t triangle_count, bool has_texcoords) {
    const std::uint64_t end = std::uint64_t{cutout.first} + cutout.count.value_or(0);
    if (end > triangle_count) {
        return refuse(ErrorCode::out_of_range, "cutouts[", index, "] reaches to triangle ", end, ", but the mesh has ",
                      triangle_count);
    }
    if (!std::isfinite(cutout.cutoff) || !std::isfinite(cutout.factor)) {
        return refuse(ErrorCode::not_finite, "the cutoff or factor of cutouts[", index, "] is not finite");
    }
    const auto& transform = cutout.sampler.transform;
    if (!std::all_of(transform.begin(), transform.end(), [](double value) { return std::isfinite(value); })) {
        return refuse(ErrorCode::not_finite, "the sampler's transform of cutouts[", index, "] is not finite");
    }
    if (cutout.map && !Access::data(*cutout.map)) {
        return refuse(ErrorCode::invalid_argument, "the map of cutouts[", index, "] was moved from");
    }
    if (cutout.map && !has_texcoords && triangle_count > 0) {
        return refuse(ErrorCode::invalid_argument, "cutouts[", index, "] has a map, but the mesh has no texcoords");
    }
    return {};
}

} // namespace

AlphaTexels::AlphaTexels(const AlphaMapDesc& desc, const Attribute& texels)
    : store_(desc.storage, desc.keep_alive), texels_(texels), width_(desc.width), height_(desc.height),
      row_length_(std::max(desc.row_length, desc.width)) {
    store_.keep(texels_);
}

double AlphaTexels::texel(const Sampler& sampler, double column, double row) const {
    return texels_.real(wrap(row, height_, sampler.wrap_v) * row_length_ + wrap(column, width_, sampler.wrap_u), 0);
}

double AlphaTexels::sample(const Sampler& sampler, Vec2 texcoord) const {
    const auto& t = sampler.transform;
    const double x = (t[0] * texcoord.x + t[1] * texcoord.y + t[2]) * width_;
    const double y = (t[3] * texcoord.x + t[4] * texcoord.y + t[5]) * height_;
    if (sampler.sampling == Sampling::nearest) return texel(sampler, std::floor(x), std::floor(y));

    const double left = std::floor(x - 0.5);
    const double top = std::floor(y - 0.5);
    const auto across = [&](double row) {
        return std::lerp(texel(sampler, left, row), texel(sampler, left + 1, row), x - 0.5 - left);
    };
    return std::lerp(across(top), across(top + 1), y - 0.5 - top);
}

Result<Cutouts> Cutouts::create(const std::vector<Cutout>& cutouts, std::uint32_t triangle_count, bool has_texcoords,
                                const Attribute& vertex_alpha) {
    std::vector<std::size_t> order(cutouts.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return cutouts[a].first < cutouts[b].first; });

    Cutouts result;
    result.vertex_alpha_ = vertex_alpha;
    std::uint32_t end = 0;
    std::size_t previous = 0;
    for (const std::size_t index : order) {
        Cutout cutout = cutouts[index];
        if (Result<> sound = check(cutout, index, triangle_count, has_texcoords); !sound) return sound.error();
        cutout.count = cutout.count.value_or(triangle_count - cutout.first);
        if (*cutout.count == 0) continue;
        if (cutout.first < end) {
            return refuse(ErrorCode::invalid_argument, "cutouts[", previous, "] and cutouts[", index,
                          "] overlap at triangle ", cutout.first);
        }
        end = cutout.first + *cutout.count;
        previous = index;
        result.ranges_.push_back(std::move(cutout));
    }
    return result;
}

const Cutout* Cutouts::find(std::uint32_t triangle) const {
    const auto after = std::partition_point(ranges_.begin(), ranges_.end(),
                                            [triangle](const Cutout& cutout) { return cutout.first <= triangle; });
    if (after == ranges_.begin()) return nullptr;
    const Cutout& cutout = after[-1];
    return triangle - cutout.first < *cutout.count ? &cutout : nullptr;
}

double Cutouts::alpha(const Cutout& cutout, const Geometry& geometry, const Hit& hit, double factor) const {
    PICKRAY_ASSERT(hit.vertex_count == 3 && hit.primitive - cutout.first < *cutout.count);
    double value = factor;
    if (cutout.map) value *= Access::data(*cutout.map)->sample(cutout.sampler, hit.texcoord);
    if (vertex_alpha_) value *= vertex_alpha_.mix(geometry.corners(hit.primitive), hit.barycentric, 0);
    if (cutout.callback) value *= cutout.callback({hit.primitive, hit.barycentric, hit.texcoord});
    return value;
}

} // namespace pickray::detail

namespace pickray {

AlphaMap::AlphaMap(std::shared_ptr<const detail::AlphaTexels> data) : data_(std::move(data)) {}

Result<AlphaMap> AlphaMap::create(const AlphaMapDesc& desc) {
    using namespace detail;
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    if (Result<> known = check_storage(desc.storage); !known) return known.error();
    if (desc.width == 0 || desc.height == 0) {
        return refuse(invalid, "the width and height of an alpha map are ", desc.width, " and ", desc.height);
    }
    if (desc.row_length > 0 && desc.row_length < desc.width) {
        return refuse(invalid, "row_length is ", desc.row_length, ", less than the width of ", desc.width);
    }
    const std::size_t row_length = std::max(desc.row_length, desc.width);
    const std::size_t most = row_length * desc.height;
    Result<Attribute> texels = interpret_alpha(desc.texels, "texels", most);
    if (!texels) return texels.error();
    // The last row need not be padded.
    if (texels->count < most - (row_length - desc.width) || texels->count > most) {
        return refuse(invalid, "texels has ", texels->count, " elements, but ", desc.height, " rows of ", row_length,
                      " need ", most);
    }
    if (Result<> finite = check_finite(*texels, "texels", "texel"); !finite) return finite.error();
    return AlphaMap(std::make_shared<const AlphaTexels>(desc, *texels));
}

} // namespace pickray
