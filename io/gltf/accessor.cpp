#include "gltf/accessor.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <array>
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

Component component_of(const Json& owner) {
    const Json code = owner["componentType"];
    const auto type = static_cast<Component>(code.whole());
    if (type < Component::int8 || type > Component::float32) {
        code.refuse(sentence("is ", code.whole(), ", not one of 5120 to 5126"));
    }
    return type;
}

// Points `accessor` at the `bufferView` and `byteOffset` of `owner`. A stride of zero stands for packed elements.
void locate(Accessor& accessor, Buffers& buffers, const Json& owner, bool may_be_strided) {
    const Json view = owner["bufferView"].refers_to("bufferViews");
    const std::string_view bytes = buffers.bytes_of(view);
    const std::size_t offset = owner["byteOffset"].count(0);
    const std::size_t stride = may_be_strided ? view["byteStride"].whole(0) : 0;
    const std::size_t size = accessor.element_size();
    accessor.stride = stride == 0 ? size : stride;
    if (accessor.stride < size) malformed("its elements of ", size, " bytes are wider than the stride of ", stride);
    if (accessor.count == 0) return;
    if (offset > bytes.size() || size > bytes.size() - offset ||
        accessor.count - 1 > (bytes.size() - offset - size) / accessor.stride) {
        malformed("a count of ", accessor.count, " from offset ", offset, " is out of range: buffer view ",
                  view.index(), " is too small, with ", bytes.size(), " bytes");
    }
    accessor.data = bytes.data() + offset;
}

void apply_sparse(Buffers& buffers, const Json& sparse, const Accessor& accessor, char* elements) {
    const std::size_t count = sparse["count"].whole();
    Accessor indices{.count = count, .components = 1, .type = component_of(sparse["indices"])};
    Accessor values{.count = count, .components = accessor.components, .type = accessor.type};
    if (indices.type != Component::uint8 && indices.type != Component::uint16 && indices.type != Component::uint32) {
        malformed("its sparse indices are not unsigned integers");
    }
    locate(indices, buffers, sparse["indices"], false);
    locate(values, buffers, sparse["values"], false);
    if (count > accessor.count) malformed("it has ", count, " sparse values for ", accessor.count, " elements");
    for (std::size_t i = 0; i < count; ++i) {
        const auto index = static_cast<std::size_t>(indices.at(i, 0));
        if (index >= accessor.count) {
            malformed("sparse index ", index, " is out of range: there are ", accessor.count, " elements");
        }
        std::memcpy(elements + index * accessor.stride, values.data + i * values.stride, values.stride);
    }
}

Accessor open(Buffers& buffers, const Json& source) {
    constexpr std::array<std::size_t, 7> components{1, 2, 3, 4, 4, 9, 16};
    Accessor stored;
    stored.count = source["count"].count();
    stored.components =
        components[source["type"].required().choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})];
    stored.type = component_of(source);
    stored.normalized = source["normalized"].flag(false);
    stored.first_use = buffers.first_use(source);
    const Json sparse = source["sparse"];
    if (source["bufferView"]) {
        locate(stored, buffers, source, true);
        if (!sparse) return stored;
    }

    Accessor expanded = stored;
    char* elements = expanded.allocate(buffers.budget());
    for (std::size_t i = 0; stored.data && i < stored.count; ++i) {
        std::memcpy(elements + i * expanded.stride, stored.data + i * stored.stride, expanded.stride);
    }
    if (sparse) apply_sparse(buffers, sparse, expanded, elements);
    return expanded;
}

} // namespace

std::size_t Accessor::element_size() const {
    return components * (type < Component::int16 ? 1 : type < Component::int32 ? 2 : 4);
}

char* Accessor::allocate(Budget& budget) {
    // A component of any type becomes at least a float.
    budget.expand(count, components * sizeof(float));
    stride = element_size();
    storage = std::make_shared<std::string>(count * stride, '\0');
    data = storage->data();
    return storage->data();
}

void Accessor::charge_copy(Budget& budget, std::size_t elements, std::size_t size) const {
    // Storage of its own is counted already, and goes when the copy is made.
    if (storage) return;
    if (first_use) return budget.spend(elements, components * size);
    budget.expand(elements, components * size);
}

double Accessor::at(std::size_t index, std::size_t component) const {
    const char* element = data + index * stride;
    switch (type) {
    case Component::int8: return number_at<std::int8_t>(element, component, normalized);
    case Component::uint8: return number_at<std::uint8_t>(element, component, normalized);
    case Component::int16: return number_at<std::int16_t>(element, component, normalized);
    case Component::uint16: return number_at<std::uint16_t>(element, component, normalized);
    case Component::int32: return number_at<std::int32_t>(element, component, normalized);
    case Component::uint32: return number_at<std::uint32_t>(element, component, normalized);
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

Accessor open_accessor(Buffers& buffers, const Json& index) {
    const Json source = index.refers_to("accessors");
    return within("accessor " + std::to_string(source.index()), [&] { return open(buffers, source); });
}

Accessor open_accessor(Buffers& buffers, const Json& index, std::size_t components) {
    Accessor accessor = open_accessor(buffers, index);
    within("accessor " + std::to_string(index.whole()), [&] {
        accessor.expect_components(components, components);
        accessor.charge_copy(buffers.budget(), accessor.count, sizeof(double));
    });
    return accessor;
}

} // namespace pickray::io::detail::gltf
