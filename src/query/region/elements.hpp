#pragma once

#include "query/filter/cancellation.hpp"
#include "shapes/object.hpp"

#include <pickray/region.hpp>

#include <span>
#include <vector>

// From the primitives that touch a volume to the vertices, edges and faces in it. Nothing here knows a camera.
namespace pickray::detail {

inline bool lists_elements(const SelectOptions& options) { return options.vertices || options.edges || options.faces; }

/// A volume, for one mesh. Corners are in the mesh's own space: one, two or three of them.
class ElementTest {
public:
    /// What may be listed of a primitive. Side k runs from corner k to the next.
    struct Parts {
        bool whole = true;
        unsigned corners = 7;
        unsigned sides = 7;
    };

    /// Whether some of what the clip planes leave is in the volume.
    virtual bool touches(std::span<const Vec3> corners) = 0;

    /// Whether all that they leave, if anything, is in it.
    virtual bool is_contained(std::span<const Vec3> corners) = 0;

    /// Whether the filter's callback takes it.
    virtual bool is_present(const Primitive& primitive) = 0;

    /// A shortcut: true only if all of it is in the volume, and no clip plane cuts it.
    virtual bool holds(std::uint32_t /*primitive*/) { return false; }

    /// For a query that also asks what can be seen.
    virtual Parts shown_parts(std::uint32_t /*primitive*/) { return {}; }

protected:
    ~ElementTest() = default;
};

/// Appends an entry with the lists that `options` ask for, unless all are empty. `touched` ascends, and has the
/// primitives that are present and touch the volume, enclosed or not. A shape without a BVH is not tested: if it is in
/// `touched`, it is primitive 0 and face 0.
void report_elements(const Object& object, const SelectOptions& options, std::span<const std::uint32_t> touched,
                     ElementTest& test, Cancellation& cancellation, std::vector<Selected>& selection);

} // namespace pickray::detail
