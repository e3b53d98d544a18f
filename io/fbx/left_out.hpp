#pragma once

#include "fbx/animation.hpp"
#include "fbx/objects.hpp"

#include <string>
#include <vector>

namespace pickray::io::detail::fbx {

/// A warning for each kind of thing in the file that could change what is drawn, and that the reader does not apply.
std::vector<std::string> left_out(const Objects& objects, const std::vector<Stack>& stacks);

} // namespace pickray::io::detail::fbx
