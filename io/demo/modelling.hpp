#pragma once

#include "common/document.hpp"

#include <pickray/io/part.hpp>
#include <pickray/matrix.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// The tools that the demo scene is modelled with. Solids are closed, face outwards and have smooth normals.
namespace pickray::io::detail::demo {

inline constexpr double pi = 3.141592653589793;

/// sRGB colours, as 0xRRGGBB.
namespace palette {
inline constexpr std::uint32_t sand = 0xe9dcc3;
inline constexpr std::uint32_t ivory = 0xf7f3ea;
inline constexpr std::uint32_t gold = 0xf0b63f;
inline constexpr std::uint32_t apricot = 0xf2a066;
inline constexpr std::uint32_t coral = 0xe5604d;
inline constexpr std::uint32_t plum = 0x9a6aa8;
inline constexpr std::uint32_t sky = 0x6fb3dc;
inline constexpr std::uint32_t teal = 0x2fa69a;
inline constexpr std::uint32_t slate = 0x54708a;
inline constexpr std::uint32_t navy = 0x24394d;
inline constexpr std::uint32_t moss = 0x9dbb74;
inline constexpr std::uint32_t leaf = 0x62a857;
inline constexpr std::uint32_t bark = 0x8d6548;
} // namespace palette

/// A position, or a radius, for each t from 0 to 1.
using Curve = std::function<Vec3(double t)>;
using Taper = std::function<double(double t)>;

Part ball(Vec3 radii);
/// Lying in the xy plane.
Part torus(double radius, double thickness);
/// Standing on the origin, with a rounded tip and rim.
Part cone(double radius, double height);
/// Standing on the origin: a box with upright edges rounded by `corner` and the others by `bevel`, which is smaller.
Part block(Vec3 size, double corner, double bevel);
/// A cylinder standing on the origin.
Part disc(double radius, double height, double bevel);
/// With round ends.
Part tube(const Curve& path, const Taper& radius, int steps = 16);
Part rod(Vec3 from, Vec3 to, double radius);

/// `part` under a `transform` that keeps angles and does not mirror.
Part moved(Part part, const Mat4& transform);
Part moved(Part part, Vec3 offset);
/// Adds the vertices and primitives of `addition`, which has the same attributes as `part` unless that is empty.
void append(Part& part, const Part& addition);

std::array<float, 4> linear_color(std::uint32_t srgb);
/// `solid` with a one-sided material.
Part painted(Part solid, std::uint32_t srgb);

std::array<double, 4> quaternion(Vec3 axis, double radians);

/// The i-th of a sequence that spreads evenly over the unit sphere, from top to bottom.
Vec3 spread_on_sphere(int i, int count);

/// These give the new part's or node's number.
std::uint32_t add_part(Document& document, Part part);
std::uint32_t add_node(Document& document, std::string name, std::vector<std::uint32_t> parts, const Trs& trs = {});
std::uint32_t add_object(Document& document, std::string name, Part part, const Trs& trs = {});

} // namespace pickray::io::detail::demo
