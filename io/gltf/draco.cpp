#include "gltf/draco.hpp"

#include "refusal.hpp"
#include "support/encoding.hpp"

#include <draco/compression/decode.h>

#include <cstring>

namespace pickray::io::detail::gltf {
namespace {

template <class T> T decoded(draco::StatusOr<T> result) {
    if (!result.ok()) malformed("its Draco data is corrupt: ", in_quotes(result.status().error_msg_string()));
    return std::move(result).value();
}

int component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16: return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_INT32: return TINYGLTF_COMPONENT_TYPE_INT;
    case draco::DT_UINT32: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32: return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default: malformed("its Draco data has an attribute of a type that glTF lacks");
    }
}

Accessor values_of(const draco::PointAttribute& attribute, std::uint32_t points, Buffers& buffers) {
    Accessor accessor{.count = points,
                      .components = static_cast<std::uint8_t>(attribute.num_components()),
                      .type = component_type(attribute.data_type())};
    char* elements = accessor.allocate(buffers);
    const bool mapped = attribute.is_mapping_identity() || attribute.indices_map_size() >= points;
    for (std::uint32_t point = 0; point < points; ++point) {
        const draco::PointIndex index(point);
        if (!mapped || attribute.mapped_index(index).value() >= attribute.size()) {
            malformed("its Draco data has no value for vertex ", point);
        }
        std::memcpy(elements + point * accessor.stride, attribute.GetAddressOfMappedIndex(index), accessor.stride);
    }
    return accessor;
}

Accessor indices_of(const draco::Mesh& mesh, Buffers& buffers) {
    Accessor accessor{
        .count = std::size_t{3} * mesh.num_faces(), .components = 1, .type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT};
    char* elements = accessor.allocate(buffers);
    for (std::size_t i = 0; i < accessor.count; ++i) {
        const std::uint32_t index = mesh.face(draco::FaceIndex(static_cast<std::uint32_t>(i / 3)))[i % 3].value();
        std::memcpy(elements + i * sizeof(index), &index, sizeof(index));
    }
    return accessor;
}

} // namespace

std::map<std::string, Accessor> decode_draco(Buffers& buffers, const tinygltf::Primitive& primitive) {
    std::map<std::string, Accessor> attributes;
    const tinygltf::Value* compression = extension(primitive, "KHR_draco_mesh_compression");
    if (!compression) return attributes;

    const std::string_view bytes = buffers.view(compression->Get("bufferView").GetNumberAsInt());
    draco::DecoderBuffer input;
    input.Init(bytes.data(), bytes.size());
    std::unique_ptr<draco::PointCloud> geometry;
    if (decoded(draco::Decoder::GetEncodedGeometryType(&input)) == draco::TRIANGULAR_MESH) {
        std::unique_ptr<draco::Mesh> mesh = decoded(draco::Decoder().DecodeMeshFromBuffer(&input));
        attributes[indices_attribute] = indices_of(*mesh, buffers);
        geometry = std::move(mesh);
    } else {
        geometry = decoded(draco::Decoder().DecodePointCloudFromBuffer(&input));
    }

    const tinygltf::Value& ids = compression->Get("attributes");
    for (const std::string& name : ids.Keys()) {
        const auto declared = primitive.attributes.find(name);
        if (declared == primitive.attributes.end()) continue;
        const auto id = static_cast<std::uint32_t>(ids.Get(name).GetNumberAsInt());
        const draco::PointAttribute* attribute = geometry->GetAttributeByUniqueId(id);
        if (!attribute) malformed("its Draco data lacks attribute ", id, " for ", in_quotes(name));
        attributes[name] = values_of(*attribute, geometry->num_points(), buffers);
        attributes[name].normalized = element(buffers.model().accessors, declared->second).normalized;
    }
    return attributes;
}

} // namespace pickray::io::detail::gltf
