#include "base/access.hpp"
#include "mesh/mesh_data.hpp"
#include "mesh/mesh_shape.hpp"

// Upper bounds on alpha, which spare a search the sampling of what is surely cut out. They bound each factor's size, so
// that signs are of no account.
namespace pickray::detail {
namespace {

/// More than the relative rounding of an alpha, or of a texture coordinate.
constexpr double alpha_rounding = 0x1p-40;

/// Whether no number of the buffer can be larger than one.
bool is_normalized(const Attribute& values) { return !is_floating(values.scalar); }

} // namespace

bool AlphaTexels::is_under(double limit, const Sampler& sampler, std::span<const Vec2> texcoords,
                           double most_texels) const {
    if (limit > 1 && is_normalized(texels_)) return true;
    if (texcoords.empty()) return false;
    // The first and last texel that a filter reads along an axis, or one period of them.
    const auto range = [&](const double* row, double size, Wrap wrap) {
        double low = infinity;
        double high = -infinity;
        for (const Vec2 uv : texcoords) {
            const double at = (row[0] * uv.x + row[1] * uv.y + row[2]) * size;
            const double terms = (std::abs(row[0] * uv.x) + std::abs(row[1] * uv.y) + std::abs(row[2])) * size;
            low = std::min(low, std::floor(at - 0.75 - alpha_rounding * terms));
            high = std::max(high, std::floor(at + 0.75 + alpha_rounding * terms));
        }
        if (wrap == Wrap::clamp) return Vec2{std::clamp(low, 0.0, size - 1), std::clamp(high, 0.0, size - 1)};
        return high - low < size ? Vec2{low, high} : Vec2{0, size - 1};
    };
    const Vec2 columns = range(&sampler.transform[0], width_, sampler.wrap_u);
    const Vec2 rows = range(&sampler.transform[3], height_, sampler.wrap_v);
    const Vec2 counts{columns.y - columns.x + 1, rows.y - rows.x + 1};
    if (!(counts.x * counts.y <= most_texels)) return false;
    for (std::size_t row = 0; row < static_cast<std::size_t>(counts.y); ++row) {
        const double y = rows.x + static_cast<double>(row);
        for (std::size_t column = 0; column < static_cast<std::size_t>(counts.x); ++column) {
            const double x = columns.x + static_cast<double>(column);
            const bool wraps = x < 0 || x >= width_ || y < 0 || y >= height_;
            const double alpha =
                wraps ? texel(sampler, x, y)
                      : texels_.real(static_cast<std::size_t>(y) * row_length_ + static_cast<std::size_t>(x), 0);
            if (!(std::abs(alpha) < limit)) return false;
        }
    }
    return true;
}

bool MeshShape::is_faded(const Object& object) const {
    const Attribute& vertex_alpha = mesh_.cutouts().vertex_alpha();
    std::uint32_t faded = 0;
    for (const Cutout& cutout : mesh_.cutouts().ranges()) {
        const double factor = std::abs(object.alpha_factor.value_or(cutout.factor)) * (1 + alpha_rounding);
        if (!(factor < cutout.cutoff)) return false;
        const bool is_bounded = !cutout.callback && (!vertex_alpha || is_normalized(vertex_alpha)) &&
                                (!cutout.map || Access::data(*cutout.map)->is_under(1 + alpha_rounding, {}, {}, 0));
        if (factor > 0 && !is_bounded) return false;
        faded += *cutout.count;
    }
    return faded == traits.primitive_count;
}

Shape::Coverage MeshShape::coverage(const Object& object, std::uint32_t primitive, std::span<const Vec3> places,
                                    double most_texels) const {
    const Cutout* const cutout = mesh_.cutouts().find(primitive);
    if (!cutout || !(cutout->cutoff > 0)) return cutout && cutout->callback ? Coverage::unknown : Coverage::some;
    double most = std::abs(object.alpha_factor.value_or(cutout->factor)) * (1 + alpha_rounding);
    if (most == 0) return Coverage::none;
    if (cutout->callback) return Coverage::unknown;

    const Buffers& buffers = mesh_.buffers();
    const Corners vertices = buffers.geometry.corners(primitive);
    if (const Attribute& vertex_alpha = mesh_.cutouts().vertex_alpha()) {
        double highest = 0;
        for (const Vec3 place : places) highest = std::max(highest, std::abs(vertex_alpha.mix(vertices, place, 0)));
        for (const std::uint32_t vertex : vertices) highest += alpha_rounding * std::abs(vertex_alpha.real(vertex, 0));
        most *= highest;
    }
    if (!cutout->map || most == 0) return most < cutout->cutoff ? Coverage::none : Coverage::some;

    Box used;
    for (const Vec3 place : places) {
        const Vec3 uv{buffers.texcoords.mix(vertices, place, 0), buffers.texcoords.mix(vertices, place, 1), 0};
        used = merge(used, {uv, uv});
    }
    const std::array<Vec2, 4> corners{{{used.lower.x, used.lower.y},
                                       {used.upper.x, used.lower.y},
                                       {used.lower.x, used.upper.y},
                                       {used.upper.x, used.upper.y}}};
    const double limit = cutout->cutoff / std::max(most, 1e-100);
    return Access::data(*cutout->map)->is_under(limit, cutout->sampler, corners, most_texels) ? Coverage::none
                                                                                              : Coverage::some;
}

} // namespace pickray::detail
