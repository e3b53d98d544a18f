# The third-party libraries of a cross build, from the distribution's sources and headers.
# scripts/lib/cross-libraries builds and installs this project once, into a cache.
cmake_minimum_required(VERSION 3.21)
project(cross_libraries LANGUAGES C CXX)

set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-w)

add_subdirectory(/usr/src/googletest googletest)

# Header-only libraries are copied out, since the host's /usr/include cannot be on a cross compiler's path.
install(DIRECTORY /usr/include/glm TYPE INCLUDE)

if(WIN32)
  include(Windows.cmake)
endif()
