#pragma once

#include "core/gpu_cache.hpp"
#include "core/world.hpp"

#include <pickray/region.hpp>

#include <map>

// What is drawn of a piece's vertices, edges and faces. All of it is posed, and in the piece's own space.
namespace pickray::viewer {

/// Each is null if there are none.
struct Elements {
    std::shared_ptr<const Geometry> faces; ///< Of both `Selected::primitives` and `Selected::faces`.
    std::shared_ptr<const Geometry> edges;
    std::shared_ptr<const Geometry> vertices;
};

[[nodiscard]] Elements make_elements(const Piece& piece, const Selected& item);

/// Pairs of vertex numbers: each side of a triangle once, but for those inside one of the file's polygons.
[[nodiscard]] std::vector<std::uint32_t> polygon_edges(const io::Part& part);

/// Keeps these from frame to frame, so that they are neither made nor uploaded again.
class ElementCache {
public:
    /// Forgets what the last frame did not ask for.
    void begin_frame();

    const Elements& selected(const Piece& piece, const Selected& item);
    /// All of the edges or vertices of a piece of triangles. `part` is the piece's.
    std::shared_ptr<const Geometry> wireframe(const Piece& piece, const std::shared_ptr<const io::Part>& part);
    std::shared_ptr<const Geometry> dots(const Piece& piece);

private:
    struct Entry {
        std::shared_ptr<const Geometry> source;
        Selected item;
        Elements elements;
    };

    std::map<std::uint64_t, Entry> entries_; ///< By piece.
    std::map<std::uint64_t, Entry> last_entries_;
    GpuCache<io::Part, std::vector<std::uint32_t>> edges_;
    GpuCache<Geometry, std::shared_ptr<const Geometry>> wireframes_;
    GpuCache<Geometry, std::shared_ptr<const Geometry>> dots_;
};

} // namespace pickray::viewer
