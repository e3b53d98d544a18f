#include "math/errors.hpp"
#include "mesh/attribute.hpp"

#include <pickray/hit.hpp>

namespace pickray {

Result<std::array<double, 4>> interpolate(const Hit& hit, const Strided& attribute, std::size_t components) {
    using namespace detail;
    if (components < 1 || components > 4) {
        return refuse(ErrorCode::invalid_argument, "components is ", components, ", not 1 to 4");
    }
    if (hit.vertex_count == 0)
        return refuse(ErrorCode::invalid_argument, "the hit is on a shape, which has no vertices");
    const Result<Attribute> values = interpret(attribute, "attribute", Numbers::real, components);
    if (!values) return values.error();

    Corners vertices{};
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        vertices[i] = hit.vertices[i < hit.vertex_count ? i : 0];
        if (vertices[i] >= values->count) {
            return refuse(ErrorCode::out_of_range, "attribute has ", values->count,
                          " elements, but the hit is on vertex ", vertices[i]);
        }
    }
    std::array<double, 4> result{};
    for (std::size_t i = 0; i < components; ++i) result[i] = values->mix(vertices, hit.barycentric, i);
    return result;
}

} // namespace pickray
