#pragma once

#include <pickray/export.hpp>
#include <pickray/result.hpp>
#include <pickray/strided.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace pickray {

namespace detail {
struct Access;
class AlphaTexels;
} // namespace detail

struct AlphaMapDesc {
    /// Row by row, starting at texture coordinate (0, 0). An element is one alpha value, or four channels with alpha
    /// last, as floats or normalised 8- or 16-bit numbers. For RGBA bytes: `strided(rgba + 3, width * height, 4)`.
    Strided texels{};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t row_length = 0; ///< Elements from one row to the next, if rows are padded; 0 stands for `width`.
    Storage storage = Storage::copy;
    std::shared_ptr<const void> keep_alive{}; ///< Held for as long as borrowed texels are needed.
};

/// The alpha channel of a texture's top level. A cheap, immutable handle that any number of meshes can share.
class PICKRAY_API AlphaMap {
public:
    static Result<AlphaMap> create(const AlphaMapDesc& desc);

private:
    friend struct detail::Access;
    explicit AlphaMap(std::shared_ptr<const detail::AlphaTexels> data);

    std::shared_ptr<const detail::AlphaTexels> data_;
};

enum class Wrap { repeat, clamp, mirror };
enum class Sampling { linear, nearest };

/// How a texture is looked up.
struct Sampler {
    Sampling sampling = Sampling::linear; ///< The magnification filter.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    /// With t for this array, (u, v) becomes (t0 u + t1 v + t2, t3 u + t4 v + t5).
    std::array<double, 6> transform{1, 0, 0, 0, 1, 0};
};

/// A point of a triangle whose alpha is wanted.
struct AlphaSample {
    std::uint32_t primitive = 0;
    Vec3 barycentric;
    Vec2 texcoord; ///< Before the sampler's transform; zero if the mesh has no texture coordinates.
};

/// The cut-off for a blended material: it is absent only where it leaves no trace in an 8-bit picture.
inline constexpr double blend_cutoff = 1.0 / 255.0;

/// Makes a range of triangles absent where factor x map x vertex alpha x callback is under `cutoff`.
struct Cutout {
    std::uint32_t first = 0;              ///< The first triangle.
    std::optional<std::uint32_t> count{}; ///< Left out, all from `first` on.
    double cutoff = 0.5;
    double factor = 1;
    std::optional<AlphaMap> map{}; ///< Needs the mesh's `texcoords`.
    Sampler sampler{};
    /// Gives an alpha. It is called on every thread that queries, and must give the same answer for the same sample.
    std::function<double(const AlphaSample&)> callback{};
};

} // namespace pickray
