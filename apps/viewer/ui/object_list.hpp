#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

#include <array>

namespace pickray::viewer {

/// The panel's list of objects, with a search field. A frame costs time in the rows in view, not in the objects.
class ObjectList {
public:
    void draw(Session& session, Fonts& fonts);

private:
    void search(const World& world);
    void reveal(std::size_t entity) const;
    void draw_row(Session& session, Fonts& fonts, std::size_t row);
    void choose(Session& session, std::size_t row);

    std::array<char, 256> wanted_{};
    std::optional<std::vector<std::size_t>> rows_; ///< The entities whose names hold `wanted_`, ascending.
    std::size_t anchor_ = 0;                       ///< The row that Shift selects from.
};

} // namespace pickray::viewer
