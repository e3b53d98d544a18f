#pragma once

#include <string>
#include <utility>
#include <vector>

namespace pickray::io::test {

/// Names and contents.
using ZipEntries = std::vector<std::pair<std::string, std::string>>;

/// A zip archive of deflated entries. With `wide`, every size and offset is in ZIP64's fields.
std::string zip_of(const ZipEntries& entries, bool wide = false);

} // namespace pickray::io::test
