#pragma once

#include "shapes/object.hpp"

#include <vector>

namespace pickray::detail {

/// Tells the vertices at which an object's lines, creases and boundaries end, branch, or turn by an angle. Points and
/// the vertices of a box always are such corners.
class CornerTest {
public:
    explicit CornerTest(double angle) : angle_(angle) {}

    [[nodiscard]] bool is_corner(const Object& object, const Primitive& primitive, std::uint32_t corner);

private:
    struct Verdict {
        ObjectId object;
        Float3 vertex{};
        bool is_corner = false;
    };

    double angle_;
    std::vector<Verdict> known_; ///< By a hash of the place. A vertex comes once for each of its primitives.
};

} // namespace pickray::detail
