#pragma once

#include <string_view>

namespace pickray::io::detail::gltf {

/// All that is read of a glTF file, in the shape of one.
///
/// - An object lists the members that are kept. A name that ends in `!` is required, and `*` stands for any name.
/// - An array gives its elements' rule, then their number if that is fixed.
/// - `@list` is an index into a top-level list, and `=a|b` is one of those values.
/// - `int` and `size` are whole numbers from zero up to what an `int` and a `size_t` hold.
inline constexpr std::string_view schema = R"({
  "scene": "@scenes",
  "scenes": [{"nodes": ["@nodes"]}],
  "nodes": [{
    "name": "text", "children": ["@nodes"], "mesh": "@meshes", "skin": "@skins", "weights": ["number"],
    "matrix": ["number", 16], "translation": ["number", 3], "rotation": ["number", 4], "scale": ["number", 3],
    "extensions": {
      "EXT_mesh_gpu_instancing": {"attributes": {"*": "@accessors"}},
      "KHR_node_visibility": {"visible": "flag"}}}],
  "meshes": [{
    "name": "text", "weights": ["number"],
    "primitives": [{
      "attributes": {"*": "@accessors"}, "indices": "@accessors", "material": "@materials", "mode": "=0|1|2|3|4|5|6",
      "targets": [{"POSITION": "@accessors"}],
      "extensions": {"KHR_draco_mesh_compression": {"bufferView!": "@bufferViews", "attributes!": {"*": "int"}}}}]}],
  "skins": [{"joints!": ["@nodes"], "inverseBindMatrices": "@accessors"}],
  "animations": [{
    "name": "text",
    "channels": [{"sampler!": "int", "target!": {"node": "@nodes", "path!": "text"}}],
    "samplers": [{"input!": "@accessors", "output!": "@accessors", "interpolation": "=LINEAR|STEP|CUBICSPLINE"}]}],
  "accessors": [{
    "bufferView": "@bufferViews", "byteOffset": "size", "count!": "size", "normalized": "flag",
    "componentType!": "=5120|5121|5122|5123|5124|5125|5126", "type!": "=SCALAR|VEC2|VEC3|VEC4|MAT2|MAT3|MAT4",
    "sparse": {
      "count!": "int",
      "indices!": {"bufferView!": "@bufferViews", "byteOffset": "int", "componentType!": "=5121|5123|5125"},
      "values!": {"bufferView!": "@bufferViews", "byteOffset": "int"}}}],
  "bufferViews": [{
    "buffer!": "@buffers", "byteOffset": "size", "byteLength!": "size", "byteStride": "stride",
    "extensions": {"EXT_meshopt_compression": {
      "buffer!": "@buffers", "byteOffset": "int", "byteLength!": "int", "byteStride!": "int", "count!": "int",
      "mode!": "=ATTRIBUTES|TRIANGLES|INDICES", "filter": "=NONE|OCTAHEDRAL|QUATERNION|EXPONENTIAL"}}}],
  "buffers": [{"uri": "text", "byteLength!": "size"}],
  "materials": [{
    "name": "text", "alphaMode": "=OPAQUE|MASK|BLEND", "alphaCutoff": "number", "doubleSided": "flag",
    "pbrMetallicRoughness": {
      "baseColorFactor": ["number", 4],
      "baseColorTexture": {
        "index": "int", "texCoord": "int",
        "extensions": {"KHR_texture_transform": {
          "offset": ["number", 2], "rotation": "number", "scale": ["number", 2], "texCoord": "int"}}}}}],
  "textures": [{"sampler": "@samplers", "source": "int"}],
  "samplers": [{"magFilter": "int", "wrapS": "int", "wrapT": "int"}],
  "images": [{"uri": "text", "bufferView": "@bufferViews"}]
})";

} // namespace pickray::io::detail::gltf
