#pragma once

#include "gltf/buffers.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace pickray::io::detail::gltf {

/// By the file's own numbers.
enum class Component { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

/// Elements that are all there to be read.
struct Accessor {
    const char* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t components = 0;
    Component type = Component::float32;
    bool normalized = false;
    bool first_use = true;                ///< False if these very bytes have been given out before.
    std::shared_ptr<std::string> storage; ///< Holds `data`, unless a buffer does.

    [[nodiscard]] std::size_t element_size() const;

    /// Gives it packed elements of its own, all zero, and counts them against the budget.
    char* allocate(Budget& budget);

    /// Counts a copy of some of its elements, with components of `size` bytes, against the budget.
    void charge_copy(Budget& budget, std::size_t elements, std::size_t size = sizeof(float)) const;

    [[nodiscard]] double at(std::size_t index, std::size_t component) const;

    /// Every component of every element.
    [[nodiscard]] std::vector<double> numbers() const;

    /// Refuses elements of fewer than `least` or more than `most` components.
    void expect_components(std::size_t least, std::size_t most) const;
};

/// The accessor that `index` refers to, with its sparse values in place.
Accessor open_accessor(Buffers& buffers, const Json& index);

/// The same, where each element must have `components` numbers. A copy of them all is counted against the budget.
Accessor open_accessor(Buffers& buffers, const Json& index, std::size_t components);

} // namespace pickray::io::detail::gltf
