#pragma once

#include "cli/options.hpp"

#include <functional>
#include <span>

namespace pickray::cli {

/// Calls `visit` for each cursor in order, until one fails. A line of standard input is visited before the next is
/// read, so that another program can hold a conversation.
Result<> for_each_cursor(std::span<const CursorArgument> arguments, const std::function<Result<>(Vec2)>& visit);

/// The same for points of the world.
Result<> for_each_point(std::span<const PointArgument> arguments, const std::function<Result<>(Vec3)>& visit);

} // namespace pickray::cli
