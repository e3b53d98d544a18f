cmake_minimum_required(VERSION 3.21)

file(STRINGS include/pickray/version.hpp pickray_version REGEX "^#define PICKRAY_VERSION_")
list(TRANSFORM pickray_version REPLACE "^.* " "")
list(JOIN pickray_version "." pickray_version)
project(pickray VERSION ${pickray_version} DESCRIPTION "Mouse picking for 3D applications" LANGUAGES CXX)

option(PICKRAY_BUILD_IO "Build pickray::io, the model loaders" ${PROJECT_IS_TOP_LEVEL})
option(PICKRAY_BUILD_CLI "Build the pickray command line" ${PICKRAY_BUILD_IO})
option(PICKRAY_BUILD_VIEWER "Build pickray-view" ${PICKRAY_BUILD_IO})
option(PICKRAY_BUILD_EXAMPLES "Build the examples" OFF)
option(PICKRAY_BUILD_TESTS "Build the tests" OFF)
option(PICKRAY_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(PICKRAY_BUILD_FUZZERS "Build the libFuzzer targets (Clang only)" OFF)
option(PICKRAY_STRICT "Turn on strict warnings, as errors" OFF)

include(cmake/Targets.cmake)

add_subdirectory(src)
if(PICKRAY_BUILD_IO)
  add_subdirectory(io)
endif()

if(PICKRAY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
