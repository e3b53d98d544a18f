#pragma once

#include "core/world.hpp"

#include <vector>

namespace pickray::viewer {

/// Some entities, all shifted from where they were by the same amount.
struct Move {
    /// Starts with no shift.
    Move(const World& world, std::vector<std::size_t> moved);

    /// Puts the entities where the move leaves them, or back exactly where they were.
    Result<> apply(World& world) const { return shift_by(world, shift); }
    Result<> revert(World& world) const { return shift_by(world, {}); }

    std::vector<std::size_t> entities;
    Vec3 shift;

private:
    Result<> shift_by(World& world, Vec3 amount) const;

    std::vector<Vec3> starts_;
};

/// The moves that can be undone and redone.
class History {
public:
    /// For a move that has been applied. What could be redone is forgotten.
    void record(Move move);

    [[nodiscard]] bool can_undo() const { return done_ > 0; }
    [[nodiscard]] bool can_redo() const { return done_ < moves_.size(); }
    /// Only if it can.
    Result<> undo(World& world) { return moves_[--done_].revert(world); }
    Result<> redo(World& world) { return moves_[done_++].apply(world); }

private:
    std::vector<Move> moves_;
    std::size_t done_ = 0;
};

} // namespace pickray::viewer
