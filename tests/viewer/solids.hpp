#pragma once

#include <pickray/vector.hpp>

#include <sstream>
#include <string>

// A red cube, and a blue one with a cavity, each with a green core that lies wholly behind their middle plane, z = 0.
// A lone square behind that plane faces away.
namespace solids {

/// Pixels of a window of 800 by 600 that looks down -z at the origin, with 40 for each unit.
inline constexpr pickray::Vec2 in_full{410, 304};
inline constexpr pickray::Vec2 beside_full{480, 304};
inline constexpr pickray::Vec2 in_cavity{610, 304};
inline constexpr pickray::Vec2 in_wall{668, 304};
inline constexpr pickray::Vec2 on_sheet{400, 160};

inline std::string obj() {
    std::ostringstream text;
    // With a negative `half`, its faces turn inwards.
    const auto cube = [&](pickray::Vec3 center, double half, const char* color) {
        for (int i = 0; i < 8; ++i) {
            const pickray::Vec3 at = center + pickray::Vec3{i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1} * half;
            text << "v " << at.x << ' ' << at.y << ' ' << at.z << ' ' << color << '\n';
        }
        text << "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    };
    text << "o full\n";
    cube({0, 0, 0}, 2, "1 0 0");
    text << "o hollow\n";
    cube({5, 0, 0}, 2, "0 0 1");
    cube({5, 0, 0}, -1.4, "0 0 1");
    text << "o cores\n";
    for (const double x : {0.0, 5.0}) cube({x, 0, -0.7}, 0.5, "0 1 0");
    text << "o sheet\nv -1 3 -1 1 1 1\nv -1 4 -1 1 1 1\nv 1 4 -1 1 1 1\nv 1 3 -1 1 1 1\nf -4 -3 -2 -1\n";
    return text.str();
}

} // namespace solids
