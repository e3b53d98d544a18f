#pragma once

// A private copy in a namespace of its own. Debian's Draco library exports another version of tinygltf, as may an
// application, and the linker would pair that code with these types.
#define tinygltf pickray_tinygltf
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>
