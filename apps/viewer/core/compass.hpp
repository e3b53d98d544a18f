#pragma once

#include "core/session.hpp"

// The world's axes as they are seen, in the window's top right corner. A click on an end looks from there.
namespace pickray::viewer {

/// In the panel's units.
inline constexpr double compass_arm = 32;
inline constexpr double compass_end_radius = 9;

struct Compass {
    struct End {
        std::size_t axis = 0;
        Vec3 direction; ///< Along `axis`, either way.
        Vec2 cursor;
        double nearness = 0; ///< 1 if it points at the eye, and -1 if away.
    };

    Vec2 center;
    std::array<End, 6> ends; ///< From far to near.
};

/// Nothing if it is switched off, or the window has no room for it.
[[nodiscard]] std::optional<Compass> compass_of(const Session& session);

/// The direction of the end that is drawn at `cursor`.
[[nodiscard]] std::optional<Vec3> compass_end_at(const Session& session, Vec2 cursor);

} // namespace pickray::viewer
