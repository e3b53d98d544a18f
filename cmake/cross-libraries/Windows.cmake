# The loaders' libraries and Dear ImGui. SOURCES is the folder that `apt-get source` unpacked them into.

# Sets `variable` to the folder of the one unpacked file that matches a pattern.
function(find_unpacked variable)
  list(TRANSFORM ARGN PREPEND "${SOURCES}/" OUTPUT_VARIABLE patterns)
  file(GLOB file ${patterns})
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "No single file matches ${patterns}")
  endif()
  cmake_path(GET file PARENT_PATH folder)
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

function(install_headers folder destination)
  install(DIRECTORY "${folder}/" DESTINATION "include/${destination}" FILES_MATCHING REGEX "\\.(h|hpp|inl)$")
endfunction()

# Parsing these again for every file would be half of the build.
set(standard_headers <algorithm> <array> <functional> <map> <memory> <set> <sstream> <string> <unordered_map> <vector>)
list(TRANSFORM standard_headers REPLACE "<(.*)>" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")

# Header-only libraries

set(headers "${PROJECT_BINARY_DIR}/headers")
foreach(name CLI fast_float nlohmann stb utf8cpp)
  file(COPY /usr/include/${name} DESTINATION "${headers}")
endforeach()
install(DIRECTORY "${headers}/" TYPE INCLUDE)
include_directories("${headers}" "${headers}/stb" "${headers}/utf8cpp")

file(CONFIGURE OUTPUT stb.c CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
add_library(stb "${PROJECT_BINARY_DIR}/stb.c")
target_compile_definitions(stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)

# Dear ImGui

find_unpacked(imgui imgui-*/imgui.h)
file(GLOB sources "${imgui}/*.cpp")
add_library(imgui ${sources})
install_headers("${imgui}" imgui)
install(FILES "${imgui}/backends/imgui_impl_win32.cpp" "${imgui}/backends/imgui_impl_dx11.cpp"
  DESTINATION include/imgui/backends)

# meshoptimizer

find_unpacked(meshoptimizer meshoptimizer-*/src/meshoptimizer.h)
file(GLOB sources "${meshoptimizer}/*.cpp")
add_library(meshoptimizer ${sources})
install_headers("${meshoptimizer}" .)

# Draco. Its own build has no switch that leaves out the encoder, which is most of it.

find_unpacked(draco draco-*/src/draco/compression)
file(GLOB_RECURSE sources RELATIVE "${draco}" "${draco}/*.cc")
list(FILTER sources INCLUDE REGEX "^(attributes|compression|core|mesh|metadata|point_cloud)/")
list(FILTER sources EXCLUDE REGEX "_test|encod|builder|cleanup|equivalent|stripifier")
list(TRANSFORM sources PREPEND "${draco}/")
add_library(draco ${sources})
target_include_directories(draco PRIVATE "${draco}/..")
target_precompile_headers(draco PRIVATE <cstdint> ${standard_headers})
install_headers("${draco}" draco)
set(features POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER
  BACKWARDS_COMPATIBILITY)
list(TRANSFORM features REPLACE "(.+)" "#define DRACO_\\1_SUPPORTED\n")
string(JOIN "" features ${features})
file(CONFIGURE OUTPUT "${headers}/draco/draco_features.h" CONTENT "#pragma once\n${features}")

# libwebp's decoder

find_unpacked(webp libwebp-*/src/webp)
file(GLOB sources RELATIVE "${webp}" "${webp}/dec/*.c" "${webp}/dsp/*.c" "${webp}/utils/*.c")
list(FILTER sources EXCLUDE REGEX "enc|cost|ssim|writer|_mips|_msa|_neon")
list(TRANSFORM sources PREPEND "${webp}/")
add_library(webp ${sources})
target_include_directories(webp PRIVATE "${webp}/..")
install_headers("${webp}/webp" webp)

# pugixml

find_unpacked(pugixml pugixml-*/src/pugixml.cpp)
add_library(pugixml "${pugixml}/pugixml.cpp")
install_headers("${pugixml}" .)

# minizip, for assimp

find_unpacked(minizip minizip-*/unzip.c zlib-*/contrib/minizip/unzip.c)
add_library(minizip "${minizip}/unzip.c" "${minizip}/ioapi.c")
install_headers("${minizip}" minizip)

# assimp

set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(UNZIP_FOUND ON)
set(UNZIP_INCLUDE_DIRS "${minizip}")

# Debian's assimp always asks for Draco, though only its glTF importer uses it.
file(CONFIGURE OUTPUT no-draco/draco-config.cmake CONTENT "")
set(draco_DIR "${PROJECT_BINARY_DIR}/no-draco")

foreach(option BUILD_ALL_IMPORTERS_BY_DEFAULT BUILD_ASSIMP_TOOLS BUILD_TESTS BUILD_ZLIB INSTALL WARNINGS_AS_ERRORS)
  set(ASSIMP_${option} OFF CACHE BOOL "")
endforeach()
set(ASSIMP_NO_EXPORT ON CACHE BOOL "")
set(ASSIMP_IGNORE_GIT_HASH ON CACHE BOOL "")
foreach(format 3DS COLLADA X)
  set(ASSIMP_BUILD_${format}_IMPORTER ON CACHE BOOL "")
endforeach()

find_unpacked(assimp assimp-*/CMakeLists.txt)
add_subdirectory("${assimp}" assimp)
get_target_property(sources assimp SOURCES)
list(FILTER sources EXCLUDE REGEX "contrib/(clipper|openddlparser|Open3DGC)/")
set_property(TARGET assimp PROPERTY SOURCES ${sources})
# Its own copy of pugixml is of another version, and would clash with ours in a static program.
target_include_directories(assimp BEFORE PRIVATE "${pugixml}")
target_precompile_headers(assimp PRIVATE ${standard_headers})

install(TARGETS stb imgui meshoptimizer draco webp pugixml minizip)

# The licences that travel with the programs

function(install_licence name file)
  file(REAL_PATH "${file}" file)
  install(FILES "${file}" DESTINATION licences RENAME ${name}.txt)
endfunction()

foreach(name assimp draco imgui libwebp meshoptimizer pugixml)
  find_unpacked(debian ${name}-*/debian/copyright)
  install_licence(${name} "${debian}/copyright")
endforeach()
find_unpacked(debian minizip-*/debian/copyright zlib-*/debian/copyright)
install_licence(minizip "${debian}/copyright")
install_licence(cli11 /usr/share/doc/libcli11-dev/copyright)
install_licence(fast_float /usr/share/doc/libfast-float-dev/copyright)
install_licence(gcc-runtime /usr/share/doc/gcc-mingw-w64-base/copyright)
install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
install_licence(nlohmann-json /usr/share/doc/nlohmann-json3-dev/copyright)
install_licence(stb /usr/share/doc/libstb-dev/copyright)
install_licence(utfcpp /usr/share/doc/libutfcpp-dev/copyright)
install_licence(zlib /usr/share/doc/libz-mingw-w64-dev/copyright)
install_licence(Apache-2.0 /usr/share/common-licenses/Apache-2.0)
