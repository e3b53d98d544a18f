#pragma once

#include "common/document.hpp"
#include "fbx/geometry.hpp"
#include "fbx/rig.hpp"

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pickray::io::detail::fbx {

struct Joint {
    const Object* bone = nullptr;      ///< Null for the one that holds unweighted vertices to their own model.
    std::optional<Mat4> model_to_bone; ///< As they stood when they were bound; left out if the file does not say.
};

/// What bends the geometry of one model: the lists that its parts' joint numbers and morph drivers point into.
struct Controls {
    std::vector<Joint> joints;
    std::vector<Address> blend_weights;
};

const Object* skin_of(const Object& geometry);

/// The skin and the blend shapes of one geometry, by control point. All here throws a Refusal.
class Deformers {
public:
    /// Adds to `controls`. With `needs_skin`, even a geometry without one is bound, to its own model.
    Deformers(const Geometry& geometry, bool needs_skin, Controls& controls, Budget& budget,
              std::vector<std::string>& warnings);

    /// Gives a piece its weights, and the morph targets that move it. Returns a driver for each of those.
    std::vector<MorphDriver> apply(Geometry::Piece& piece) const;

private:
    struct Shape {
        std::string name;
        MorphDriver driver;
        std::vector<std::pair<std::uint32_t, std::array<float, 3>>> offsets; ///< By control point.
    };

    void read_skin(const Object& geometry, Controls& controls, std::vector<std::string>& warnings);
    void read_channel(const Object& channel, Controls& controls);
    [[nodiscard]] Shape read_shape(const Record& shape, const std::vector<double>& percentages) const;

    Budget& budget_;
    std::size_t point_count_;
    Part skin_; ///< Its vertices are the control points.
    std::vector<Shape> shapes_;
};

} // namespace pickray::io::detail::fbx
