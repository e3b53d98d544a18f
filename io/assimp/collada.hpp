#pragma once

#include <pugixml.hpp>

#include <string>
#include <vector>

namespace pickray::io::detail {

/// Rewrites what assimp would misread, refuse or crash on, and warns of what is lost. Gives whether it changed
/// anything. Throws a Refusal.
bool mend_collada(pugi::xml_node root, std::vector<std::string>& warnings);

} // namespace pickray::io::detail
