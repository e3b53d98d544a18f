#pragma once

#include <pickray/vector.hpp>

// Where things are in targets.obj, and where they show in a window.
namespace targets {

inline constexpr pickray::Vec3 eye{0, 0, 10};

inline constexpr pickray::Vec3 ring{2, 2.25, 0};
inline constexpr pickray::Vec3 ring_over_behind{4, 0, 0};
inline constexpr pickray::Vec3 hole{2, 0, 0};
inline constexpr pickray::Vec3 chair{8.5, 6, 0};
inline constexpr pickray::Vec3 wire{3, -7, 0};
inline constexpr pickray::Vec3 nothing{9, -4, 0};
inline constexpr pickray::Vec3 under_panel{-9, 8.9, 0};

inline constexpr const char* chair_name = "의자 %s ##1";

inline pickray::Vec2 cursor_over(pickray::Vec3 point, pickray::Vec2 window = {800, 600}) {
    return window / 2 + pickray::Vec2{point.x, -point.y} * (window.y / 2 / (eye.z - point.z));
}

} // namespace targets
