#include "core/moves.hpp"

namespace pickray::viewer {

Move::Move(const World& world, std::vector<std::size_t> moved) : entities(std::move(moved)) {
    for (const std::size_t entity : entities) starts_.push_back(world.entities()[entity].offset);
}

Result<> Move::shift_by(World& world, Vec3 amount) const {
    for (std::size_t i = 0; i < entities.size(); ++i) {
        if (Result<> moved = world.set_offset(entities[i], starts_[i] + amount); !moved) return moved;
    }
    return {};
}

void History::record(Move move) {
    while (can_redo()) moves_.pop_back();
    moves_.push_back(std::move(move));
    ++done_;
}

} // namespace pickray::viewer
