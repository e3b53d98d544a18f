#include "gltf/draco.hpp"

#include "common/encoding.hpp"
#include "common/refusal.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <array>
#include <cstring>

namespace pickray::io::detail::gltf {
namespace {

template <class T> T decoded(draco::StatusOr<T> result) {
    if (!result.ok()) malformed("its Draco data is corrupt: ", in_quotes(result.status().error_msg_string()));
    return std::move(result).value();
}

// The decoder allocates what the data claims, so its claims are counted against the limit first. Whatever cannot be
// read here is left for the decoder to refuse.
void charge_claims(draco::DecoderBuffer input, Buffers& buffers) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&input, &header).ok()) return;
    if (header.version_major != 2 || header.version_minor < 2) {
        fail(ErrorCode::unsupported, "its Draco data is not of version 2.2 or 2.3, as glTF requires");
    }
    input.set_bitstream_version(static_cast<std::uint16_t>(header.version_major << 8 | header.version_minor));
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 && !draco::MetadataDecoder().DecodeGeometryMetadata(&input, &metadata))
        return;

    // The points; or the faces and the vertices, in an order that depends on the method.
    std::array<std::uint32_t, 2> counts{};
    if (header.encoder_type == draco::POINT_CLOUD) {
        input.Decode(counts.data());
    } else {
        if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) input.Advance(1);
        for (std::uint32_t& count : counts) draco::DecodeVarint(&count, &input);
    }
    for (const std::uint32_t count : counts) buffers.charge(count, 3 * sizeof(float));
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
    charge_claims(input, buffers);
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
