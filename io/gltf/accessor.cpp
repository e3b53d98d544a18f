#include "gltf/accessor.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

namespace pickray::io::detail::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF data is read as it lies in memory");

template <class T> double number_at(const char* element, std::size_t component, bool normalized) {
    T value{};
    std::memcpy(&value, element + component * sizeof(T), sizeof(T));
    const auto number = static_cast<double>(value);
    if (!std::is_integral_v<T> || !normalized) return number;
    return std::max(number / static_cast<double>(std::numeric_limits<T>::max()), -1.0);
}

// Points `accessor` into a buffer view. A stride of zero stands for packed elements.
void locate(Accessor& accessor, Buffers& buffers, int view, std::size_t offset, std::size_t stride) {
    const std::string_view bytes = buffers.view(view);
    const std::size_t size = accessor.element_size();
    accessor.stride = stride == 0 ? size : stride;
    if (accessor.stride < size) malformed("its elements of ", size, " bytes are wider than the stride of ", stride);
    if (accessor.count == 0) return;
    if (offset > bytes.size() || size > bytes.size() - offset ||
        accessor.count - 1 > (bytes.size() - offset - size) / accessor.stride) {
        malformed("a count of ", accessor.count, " from offset ", offset, " is out of range: buffer view ", view,
                  " is too small, with ", bytes.size(), " bytes");
    }
    accessor.data = bytes.data() + offset;
}

void apply_sparse(Buffers& buffers, const tinygltf::Accessor& source, const Accessor& accessor, char* elements) {
    const auto& sparse = source.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    Accessor indices{.count = count, .components = 1, .type = sparse.indices.componentType};
    Accessor values{.count = count, .components = accessor.components, .type = accessor.type};
    locate(indices, buffers, sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), 0);
    locate(values, buffers, sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), 0);
    if (count > accessor.count) malformed("it has ", count, " sparse values for ", accessor.count, " elements");
    for (std::size_t i = 0; i < count; ++i) {
        const auto index = static_cast<std::size_t>(indices.at(i, 0));
        if (index >= accessor.count) {
            malformed("sparse index ", index, " is out of range: there are ", accessor.count, " elements");
        }
        std::memcpy(elements + index * accessor.stride, values.data + i * values.stride, values.stride);
    }
}

Accessor open(Buffers& buffers, const tinygltf::Accessor& source) {
    Accessor stored;
    stored.count = source.count;
    stored.components =
        static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type)));
    stored.type = source.componentType;
    stored.normalized = source.normalized;
    if (source.bufferView >= 0) {
        const std::size_t stride = element(buffers.model().bufferViews, source.bufferView).byteStride;
        locate(stored, buffers, source.bufferView, source.byteOffset, stride);
        if (!source.sparse.isSparse) return stored;
    }

    Accessor expanded = stored;
    char* elements = expanded.allocate(buffers);
    for (std::size_t i = 0; stored.data && i < stored.count; ++i) {
        std::memcpy(elements + i * expanded.stride, stored.data + i * stored.stride, expanded.stride);
    }
    if (source.sparse.isSparse) apply_sparse(buffers, source, expanded, elements);
    return expanded;
}

} // namespace

std::size_t Accessor::element_size() const {
    return components * static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(type)));
}

char* Accessor::allocate(Buffers& buffers) {
    // A component of any type becomes at least a float.
    buffers.charge(count, components * sizeof(float));
    stride = element_size();
    storage = std::make_shared<std::string>(count * stride, '\0');
    data = storage->data();
    return storage->data();
}

double Accessor::at(std::size_t index, std::size_t component) const {
    const char* element = data + index * stride;
    switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return number_at<std::int8_t>(element, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return number_at<std::uint8_t>(element, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return number_at<std::int16_t>(element, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return number_at<std::uint16_t>(element, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_INT: return number_at<std::int32_t>(element, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return number_at<std::uint32_t>(element, component, normalized);
    default: return number_at<float>(element, component, normalized);
    }
}

std::vector<double> Accessor::numbers() const {
    std::vector<double> result;
    result.reserve(count * components);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t c = 0; c < components; ++c) result.push_back(at(i, c));
    }
    return result;
}

void Accessor::expect_components(std::size_t least, std::size_t most) const {
    if (components < least || components > most) {
        malformed("its elements have ", components, " components, not ", components < least ? least : most);
    }
}

Accessor open_accessor(Buffers& buffers, int index) {
    Accessor accessor =
        within(sentence("accessor ", index), [&] { return open(buffers, element(buffers.model().accessors, index)); });
    accessor.first_use = buffers.first_use(index) || accessor.storage;
    return accessor;
}

Accessor open_accessor(Buffers& buffers, int index, std::size_t components) {
    Accessor accessor = open_accessor(buffers, index);
    within(sentence("accessor ", index), [&] {
        accessor.expect_components(components, components);
        if (!accessor.first_use) buffers.charge(accessor.count, components * sizeof(double));
    });
    return accessor;
}

} // namespace pickray::io::detail::gltf
