#pragma once

#include <pickray/shapes.hpp>

#include <optional>

namespace pickray::detail {

/// The part of an endless line that lies in a solid, in multiples of the line's direction from its origin.
struct Chord {
    double entry = 0;
    double exit = 0;
    Vec3 entry_normal; ///< Outward, of any length but zero.
    Vec3 exit_normal;
};

/// The solid is finite and has no negative size, and `direction` has unit length. Touching counts.
std::optional<Chord> chord(const Sphere& sphere, Vec3 origin, Vec3 direction);
std::optional<Chord> chord(const Box& box, Vec3 origin, Vec3 direction);
std::optional<Chord> chord(const OrientedBox& box, Vec3 origin, Vec3 direction);
std::optional<Chord> chord(const Capsule& capsule, Vec3 origin, Vec3 direction);

} // namespace pickray::detail
