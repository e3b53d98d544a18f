# Finds third-party libraries, each as the target pickray_deps::NAME. Installed with the package, since a static
# pickray::io needs the loaders' libraries on the user's machine too.
#
# Under vcpkg a library comes from its CMake package, which knows its debug twin. Elsewhere it is a header and a
# library file, which serves distributions and the prefix of a cross build alike.

# Makes pickray_deps::NAME unless something is missing.
#   PACKAGE, TARGET   its names in vcpkg, and MODULE if CMake's own find module serves there
#   HEADER, FOLDER    a header, and the folder under include/ that may hold it
#   LIBRARIES         its library files
#   IMPLEMENTATION    for where it is header-only: a source file's text that stands in for the library
#   NEEDS             other libraries that it uses, by their names here
function(_pickray_import name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MODULE" "PACKAGE;TARGET;HEADER;FOLDER;IMPLEMENTATION" "LIBRARIES;NEEDS")
  set(include_directories "")
  set(link_libraries "")
  set(sources "")
  if(MINGW)
    # Static libraries first, or a program would need their DLLs beside it.
    list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  endif()

  if(VCPKG_TOOLCHAIN AND arg_PACKAGE)
    if(arg_MODULE)
      find_package(${arg_PACKAGE} MODULE QUIET)
    else()
      find_package(${arg_PACKAGE} CONFIG QUIET)
    endif()
    if(NOT TARGET ${arg_TARGET})
      return()
    endif()
    set(link_libraries ${arg_TARGET})
  else()
    pickray_try_find(missing ${arg_NEEDS})
    find_path(PICKRAY_${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDER})
    mark_as_advanced(PICKRAY_${name}_INCLUDE_DIR)
    if(missing OR NOT PICKRAY_${name}_INCLUDE_DIR)
      return()
    endif()
    set(include_directories "${PICKRAY_${name}_INCLUDE_DIR}")

    foreach(library IN LISTS arg_LIBRARIES)
      find_library(PICKRAY_${library}_LIBRARY ${library})
      mark_as_advanced(PICKRAY_${library}_LIBRARY)
      if(PICKRAY_${library}_LIBRARY)
        list(APPEND link_libraries "${PICKRAY_${library}_LIBRARY}")
      elseif(arg_IMPLEMENTATION)
        set(sources "${CMAKE_CURRENT_BINARY_DIR}/pickray_${name}.cpp")
        file(CONFIGURE OUTPUT "${sources}" CONTENT "${arg_IMPLEMENTATION}")
      else()
        return()
      endif()
    endforeach()

    # Copied in, not linked: CMake keeps no order between the files of two interface targets.
    foreach(needed IN LISTS arg_NEEDS)
      foreach(part include_directories link_libraries sources)
        string(TOUPPER INTERFACE_${part} property)
        get_property(values TARGET pickray_deps::${needed} PROPERTY ${property})
        list(APPEND ${part} ${values})
      endforeach()
    endforeach()
  endif()

  add_library(pickray_deps::${name} INTERFACE IMPORTED)
  set_target_properties(pickray_deps::${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${include_directories}"
    INTERFACE_LINK_LIBRARIES "${link_libraries}"
    INTERFACE_SOURCES "${sources}")
endfunction()

function(_pickray_import_assimp)
  set(needs "")
  if(MINGW)
    set(needs minizip pugixml) # It is static there.
  endif()
  _pickray_import(assimp PACKAGE assimp TARGET assimp::assimp HEADER assimp/Importer.hpp LIBRARIES assimp
    NEEDS ${needs})
endfunction()

function(_pickray_import_cli11)
  _pickray_import(cli11 PACKAGE CLI11 TARGET CLI11::CLI11 HEADER CLI/CLI.hpp)
endfunction()

function(_pickray_import_draco)
  _pickray_import(draco PACKAGE draco TARGET draco::draco HEADER draco/compression/decode.h LIBRARIES draco)
endfunction()

function(_pickray_import_fast_float)
  _pickray_import(fast_float HEADER fast_float/fast_float.h)
endfunction()

function(_pickray_import_glfw)
  _pickray_import(glfw PACKAGE glfw3 TARGET glfw HEADER GLFW/glfw3.h LIBRARIES glfw)
endfunction()

function(_pickray_import_glm)
  _pickray_import(glm HEADER glm/glm.hpp)
endfunction()

# Part of the C library on Linux, and a library of its own on macOS.
function(_pickray_import_iconv)
  find_package(Iconv MODULE QUIET)
  set(libraries "")
  if(NOT Iconv_IS_BUILT_IN)
    set(libraries iconv)
  endif()
  _pickray_import(iconv HEADER iconv.h LIBRARIES ${libraries})
endfunction()

function(_pickray_import_json)
  _pickray_import(json HEADER nlohmann/json.hpp)
endfunction()

function(_pickray_import_meshoptimizer)
  _pickray_import(meshoptimizer PACKAGE meshoptimizer TARGET meshoptimizer::meshoptimizer
    HEADER meshoptimizer.h LIBRARIES meshoptimizer)
endfunction()

function(_pickray_import_minizip)
  _pickray_import(minizip HEADER minizip/unzip.h LIBRARIES minizip NEEDS zlib)
endfunction()

function(_pickray_import_pugixml)
  _pickray_import(pugixml PACKAGE pugixml TARGET pugixml::pugixml HEADER pugixml.hpp LIBRARIES pugixml)
endfunction()

function(_pickray_import_stb)
  _pickray_import(stb HEADER stb_image.h FOLDER stb LIBRARIES stb IMPLEMENTATION [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
endfunction()

function(_pickray_import_utf8cpp)
  _pickray_import(utf8cpp HEADER utf8.h FOLDER utf8cpp)
endfunction()

function(_pickray_import_webp)
  _pickray_import(webp PACKAGE WebP TARGET WebP::webp HEADER webp/decode.h LIBRARIES webp)
endfunction()

function(_pickray_import_zlib)
  _pickray_import(zlib PACKAGE ZLIB MODULE TARGET ZLIB::ZLIB HEADER zlib.h LIBRARIES z)
endfunction()

# Looks for the named libraries, and sets `variable` to the names of those that are not there.
function(pickray_try_find variable)
  set(absent "")
  foreach(name IN LISTS ARGN)
    if(NOT TARGET pickray_deps::${name})
      cmake_language(CALL _pickray_import_${name})
    endif()
    if(NOT TARGET pickray_deps::${name})
      list(APPEND absent ${name})
    endif()
  endforeach()
  set(${variable} "${absent}" PARENT_SCOPE)
endfunction()

# Finds the named libraries, or stops.
function(pickray_find)
  pickray_try_find(missing ${ARGN})
  if(missing)
    list(JOIN missing ", " missing)
    message(FATAL_ERROR "Not found: ${missing}. Install them (see docs/building.md), "
      "or build the core alone with -DPICKRAY_BUILD_IO=OFF -DPICKRAY_BUILD_CLI=OFF -DPICKRAY_BUILD_VIEWER=OFF.")
  endif()
endfunction()
