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

// The decoder allocates what the data claims, so its claims are tried on a copy of the budget first. Whatever cannot
// be read here is left for the decoder to refuse.
void check_claims(draco::DecoderBuffer input, Budget budget) {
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
    for (const std::uint32_t count : counts) budget.expand(count, 3 * sizeof(float));
}

Component component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return Component::int8;
    case draco::DT_UINT8: return Component::uint8;
    case draco::DT_INT16: return Component::int16;
    case draco::DT_UINT16: return Component::uint16;
    case draco::DT_INT32: return Component::int32;
    case draco::DT_UINT32: return Component::uint32;
    case draco::DT_FLOAT32: return Component::float32;
    default: malformed("its Draco data has an attribute of a type that glTF lacks");
    }
}

Accessor values_of(const draco::PointAttribute& attribute, std::uint32_t points, Budget& budget) {
    Accessor accessor{.count = points,
                      .components = static_cast<std::uint8_t>(attribute.num_components()),
                      .type = component_type(attribute.data_type())};
    char* elements = accessor.allocate(budget);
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

Accessor indices_of(const draco::Mesh& mesh, Budget& budget) {
    Accessor accessor{.count = std::size_t{3} * mesh.num_faces(), .components = 1, .type = Component::uint32};
    char* elements = accessor.allocate(budget);
    for (std::size_t i = 0; i < accessor.count; ++i) {
        const std::uint32_t index = mesh.face(draco::FaceIndex(static_cast<std::uint32_t>(i / 3)))[i % 3].value();
        std::memcpy(elements + i * sizeof(index), &index, sizeof(index));
    }
    return accessor;
}

} // namespace

std::map<std::string, Accessor> decode_draco(Buffers& buffers, const Json& primitive) {
    std::map<std::string, Accessor> attributes;
    const Json compression = primitive.extension("KHR_draco_mesh_compression");
    if (!compression) return attributes;

    const std::string_view bytes = buffers.bytes_of(compression["bufferView"].refers_to("bufferViews"));
    draco::DecoderBuffer input;
    input.Init(bytes.data(), bytes.size());
    check_claims(input, buffers.budget());
    std::unique_ptr<draco::PointCloud> geometry;
    if (decoded(draco::Decoder::GetEncodedGeometryType(&input)) == draco::TRIANGULAR_MESH) {
        std::unique_ptr<draco::Mesh> mesh = decoded(draco::Decoder().DecodeMeshFromBuffer(&input));
        attributes[indices_attribute] = indices_of(*mesh, buffers.budget());
        geometry = std::move(mesh);
    } else {
        geometry = decoded(draco::Decoder().DecodePointCloudFromBuffer(&input));
    }

    const Json ids = compression["attributes"].required();
    for (const std::string_view name : ids.names()) {
        const Json declared = primitive["attributes"][name].may_refer_to("accessors");
        if (!declared) continue;
        const std::uint32_t id = ids[name].whole();
        const draco::PointAttribute* attribute = geometry->GetAttributeByUniqueId(id);
        if (!attribute) malformed("its Draco data lacks attribute ", id, " for ", in_quotes(name));
        Accessor values = values_of(*attribute, geometry->num_points(), buffers.budget());
        values.normalized = declared["normalized"].flag(false);
        attributes.emplace(name, std::move(values));
    }
    return attributes;
}

} // namespace pickray::io::detail::gltf
