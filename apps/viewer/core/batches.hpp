#pragma once

#include "core/frame.hpp"
#include "core/session.hpp"

namespace pickray::viewer {

/// The means of filling a frame's lists, for one camera. Widths are in the panel's units.
class Batcher {
public:
    /// `frame` has its size and scenery already.
    Batcher(Frame& frame, const Session& session, const Camera& camera);

    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// What the session's clip planes do not cut, and what they do.
    [[nodiscard]] const Constants& plain() const { return plain_; }
    [[nodiscard]] const Constants& clipped() const { return clipped_; }

    /// As its material says, with no instance yet.
    [[nodiscard]] Batch batch_for(const Piece& piece) const;
    /// What culls `piece`'s triangles on screen as `cull` does in its own space.
    [[nodiscard]] Cull on_screen(const Piece& piece, Cull cull) const;
    /// Unlit, and pulled towards the eye so that it shows on a surface.
    void make_wire(Batch& batch, double width) const;
    /// The rectangle of the screen that holds `box` and `margin` around it.
    [[nodiscard]] Batch area_around(const Box& box, double margin) const;

    void open(std::vector<Batch>& list, Batch batch);
    /// To the batch that was opened last.
    void add_instance(std::vector<Batch>& list, const Mat4& transform, const Float4& tint, std::size_t id = 0);

private:
    Frame& frame_;
    const Camera& camera_;
    Constants plain_;
    Constants clipped_;
};

} // namespace pickray::viewer
