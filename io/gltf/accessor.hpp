#pragma once

#include "gltf/buffers.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace pickray::io::detail::gltf {

/// Elements that are all there to be read.
struct Accessor {
    const char* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t components = 0;
    int type = TINYGLTF_COMPONENT_TYPE_FLOAT;
    bool normalized = false;
    bool first_use = true;                ///< False if these very bytes have been given out before.
    std::shared_ptr<std::string> storage; ///< Holds `data`, unless a buffer does.

    [[nodiscard]] std::size_t element_size() const;

    /// Gives it packed elements of its own, all zero, and counts them against the limit.
    char* allocate(Buffers& buffers);

    [[nodiscard]] double at(std::size_t index, std::size_t component) const;

    /// Every component of every element.
    [[nodiscard]] std::vector<double> numbers() const;

    /// Refuses elements of fewer than `least` or more than `most` components.
    void expect_components(std::size_t least, std::size_t most) const;
};

/// One of the file's accessors, with its sparse values in place.
Accessor open_accessor(Buffers& buffers, int index);

/// The same, to be read whole, where each element must have `components` numbers. A copy after the first counts against
/// the limit.
Accessor open_accessor(Buffers& buffers, int index, std::size_t components);

} // namespace pickray::io::detail::gltf
