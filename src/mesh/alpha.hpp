#pragma once

#include "mesh/attribute.hpp"

#include <pickray/cutout.hpp>
#include <pickray/hit.hpp>

#include <span>
#include <vector>

namespace pickray::detail {

/// What an `AlphaMap` is a handle to.
class AlphaTexels {
public:
    AlphaTexels(const AlphaMapDesc& desc, const Attribute& texels);

    /// As a GPU samples the top level, with texel (i, j) centred on ((i + 0.5) / width, (j + 0.5) / height).
    [[nodiscard]] double sample(const Sampler& sampler, Vec2 texcoord) const;

    /// Whether every sample between `texcoords` is surely smaller than `limit`. It reads no more than `most_texels`.
    [[nodiscard]] bool is_under(double limit, const Sampler& sampler, std::span<const Vec2> texcoords,
                                double most_texels) const;

    [[nodiscard]] std::size_t memory_usage() const { return sizeof(AlphaTexels) + store_.memory_usage(); }

private:
    [[nodiscard]] double texel(const Sampler& sampler, double column, double row) const;

    BufferStore store_;
    Attribute texels_;
    std::uint32_t width_;
    std::uint32_t height_;
    std::uint32_t row_length_;
};

/// A mesh's cut-outs.
class Cutouts {
public:
    /// Refuses ranges that overlap or pass the last triangle, numbers that are not finite, and a map without
    /// texture coordinates.
    static Result<Cutouts> create(const std::vector<Cutout>& cutouts, std::uint32_t triangle_count, bool has_texcoords,
                                  const Attribute& vertex_alpha);

    [[nodiscard]] bool empty() const { return ranges_.empty(); }

    /// By ascending `first`, each with its `count`.
    [[nodiscard]] const std::vector<Cutout>& ranges() const { return ranges_; }

    [[nodiscard]] const Attribute& vertex_alpha() const { return vertex_alpha_; }

    /// The range that holds `triangle`, or null if it is solid.
    [[nodiscard]] const Cutout* find(std::uint32_t triangle) const;

    /// At a hit on a triangle of `cutout`, with its weights in the triangle's order. `factor` stands for the cut-out's
    /// own.
    [[nodiscard]] double alpha(const Cutout& cutout, const Geometry& geometry, const Hit& hit, double factor) const;

private:
    std::vector<Cutout> ranges_;
    Attribute vertex_alpha_;
};

} // namespace pickray::detail
