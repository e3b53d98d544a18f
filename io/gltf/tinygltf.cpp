#ifndef __clang_analyzer__
#include <fstream> // Which it uses even without its file functions.
#include <nlohmann/json.hpp>
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_IMPLEMENTATION
#endif
#include "gltf/tinygltf.hpp"
