#pragma once

#include "core/frame.hpp"

#include <memory>

namespace pickray::viewer::gl {

/// Draws frames with OpenGL 3.3. The context that is current when it is made must be current for all its life.
class Renderer {
public:
    /// Throws `std::runtime_error` if the driver refuses a shader.
    Renderer();
    ~Renderer();

    /// Into the window's framebuffer.
    void draw(const Frame& frame);

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace pickray::viewer::gl
