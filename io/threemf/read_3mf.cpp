#include "common/reader.hpp"

namespace pickray::io::detail {

Result<Document> read_3mf(const Source& source) { return read_with_assimp(source); }

} // namespace pickray::io::detail
