#pragma once

#include "core/frame.hpp"
#include "core/geometry.hpp"
#include "core/session.hpp"

#include <map>

namespace pickray::viewer {

/// Says how to draw a session: its models, highlights, boxes, ray and section plane.
class FrameBuilder {
public:
    /// Valid until the next call.
    const Frame& build(Session& session);
    [[nodiscard]] const Frame& frame() const { return frame_; }

private:
    class Pass;

    /// Selected faces, kept from frame to frame so that they are not uploaded again.
    struct Faces {
        std::shared_ptr<const Geometry> source;
        std::vector<std::uint32_t> primitives;
        std::shared_ptr<const Geometry> geometry;
    };

    Frame frame_;
    Props props_;
    std::map<std::uint64_t, Faces> faces_; ///< By piece.
};

} // namespace pickray::viewer
