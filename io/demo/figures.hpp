#pragma once

#include "common/document.hpp"

namespace pickray::io::detail::demo {

/// A skinned character of several parts, with a morph target, and the looping animation "wave".
void add_robot(Document& document, const Trs& place);

/// A trunk with instanced cut-out leaves, standing on `foot`.
void add_tree(Document& document, Vec3 foot);

} // namespace pickray::io::detail::demo
