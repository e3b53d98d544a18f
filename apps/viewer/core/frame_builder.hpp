#pragma once

#include "core/elements.hpp"
#include "core/frame.hpp"
#include "core/geometry.hpp"
#include "core/session.hpp"

#include <utility>

namespace pickray::viewer {

/// Says how to draw a session: its models, highlights, boxes, ray, section plane and caps.
class FrameBuilder {
public:
    /// Valid until the next call.
    const Frame& build(Session& session);
    [[nodiscard]] const Frame& frame() const { return frame_; }

private:
    class Assembly;

    /// All that decides what stands overhead.
    struct Casters {
        struct One {
            std::shared_ptr<const Geometry> geometry;
            Mat4 transform;
            float alpha = 1;

            friend bool operator==(const One&, const One&) = default;
        };

        std::vector<One> pieces;
        std::vector<std::pair<Vec3, double>> clip_planes;
        Vec3 up;
        Vec3 front;

        friend bool operator==(const Casters&, const Casters&) = default;
    };

    /// Counts up the frame's revisions if it differs from the last.
    void revise(const Session& session, const Camera& camera, const Frame& last);

    Frame frame_;
    Props props_;
    ElementCache elements_;
    Casters casters_;
    Mat4 view_;
    Mat4 projection_;
};

} // namespace pickray::viewer
