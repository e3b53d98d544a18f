#pragma once

#include "common/assemble.hpp"
#include "common/progress.hpp"
#include "ply/header.hpp"
#include "ply/records.hpp"

#include <string>
#include <vector>

namespace pickray::io::detail::ply {

/// Every index is in range, but a position may be unusable.
struct Geometry {
    VertexPool pool;
    Outlines faces{Topology::triangles};
    Outlines edges{Topology::lines};
    std::vector<std::string> warnings;
    std::size_t too_small = 0; ///< The faces and edges that were left out for too few corners.
    std::size_t unread = 0;    ///< The bytes after the last record.
};

/// Takes what the elements `vertex`, `face`, `tristrips` and `edge` mean, and passes over the others.
Result<Geometry> read_geometry(const Header& header, RecordReader records, ProgressMeter& meter);

} // namespace pickray::io::detail::ply
