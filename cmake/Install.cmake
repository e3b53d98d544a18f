# The install, in two components: `programs`, and `development` (libraries, headers, CMake and pkg-config files).
# It holds no absolute path, so it may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pickray")

function(pickray_install_library target export_name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  endif()
  install(TARGETS ${target} EXPORT ${target}
    RUNTIME COMPONENT programs
    LIBRARY COMPONENT programs NAMELINK_COMPONENT development
    ARCHIVE COMPONENT development
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${target} FILE ${target}-targets.cmake NAMESPACE pickray:: DESTINATION "${package_dir}"
    COMPONENT development)
endfunction()

function(pickray_install_program target)
  if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
  endif()
  install(TARGETS ${target} COMPONENT programs)
endfunction()

function(pickray_install_pkg_config name description requires libs)
  file(RELATIVE_PATH includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  set(cflags "")
  if(BUILD_SHARED_LIBS)
    set(cflags " -DPICKRAY_SHARED")
  endif()
  configure_file(cmake/pickray.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig"
    COMPONENT development)
endfunction()

# Sets `variable` to the -l flags of the given pickray_find names.
function(pickray_link_flags variable)
  set(flags "")
  pickray_find(${ARGN})
  foreach(name IN LISTS ARGN)
    get_target_property(links pickray_deps::${name} INTERFACE_LINK_LIBRARIES)
    foreach(link IN LISTS links)
      if(link MATCHES "/lib([^/.]+)\\.[^/]+$")
        string(APPEND flags " -l${CMAKE_MATCH_1}")
      endif()
    endforeach()
  endforeach()
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

pickray_install_library(pickray pickray)
# A C compiler does not link the C++ library by itself.
set(runtime "")
if(NOT BUILD_SHARED_LIBS)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  list(TRANSFORM runtime PREPEND " -l")
endif()
string(JOIN "" flags "-lpickray" ${runtime})
pickray_install_pkg_config(pickray "${PROJECT_DESCRIPTION} (C++20 and C99)" "" "${flags}")
install(DIRECTORY include/pickray TYPE INCLUDE COMPONENT development REGEX "/pickray/io(\\.hpp)?$" EXCLUDE)

# A shared pickray::io has its dependencies linked in; a static one leaves them to the user's link.
set(io_dependencies "")
if(TARGET pickray_io)
  if(NOT BUILD_SHARED_LIBS)
    get_target_property(io_dependencies pickray_io LINK_LIBRARIES)
    list(FILTER io_dependencies INCLUDE REGEX "^pickray_deps::")
    list(TRANSFORM io_dependencies REPLACE "^pickray_deps::" "")
  endif()
  pickray_link_flags(io_flags ${io_dependencies})
  pickray_install_library(pickray_io io)
  pickray_install_pkg_config(pickray-io "Model loaders for pickray" "pickray = ${PROJECT_VERSION}"
    "-lpickray_io${io_flags}")
  install(DIRECTORY include/pickray/io DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pickray" COMPONENT development)
  install(FILES include/pickray/io.hpp DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pickray" COMPONENT development)
  install(FILES cmake/Dependencies.cmake DESTINATION "${package_dir}" COMPONENT development)
endif()

configure_file(cmake/pickray-config.cmake.in package/pickray-config.cmake @ONLY)
write_basic_package_version_file(package/pickray-config-version.cmake
  VERSION ${PROJECT_VERSION} COMPATIBILITY SameMajorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_dir}" COMPONENT development)

foreach(program pickray_cli pickray_view d3d11_minimal)
  if(TARGET ${program})
    pickray_install_program(${program})
  endif()
endforeach()

install(FILES LICENSE TYPE DOC COMPONENT programs)
if(PICKRAY_THIRD_PARTY_LICENCES)
  install(DIRECTORY "${PICKRAY_THIRD_PARTY_LICENCES}/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/third-party"
    COMPONENT programs)
endif()
