# What CPack makes: a zip of the programs for Windows, and a .deb of the whole install elsewhere.
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_VENDOR "The pickray authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION
  "A C++20 library, a command line and a viewer that find the object, triangle\nand point under a cursor.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_PACKAGE_FILE_NAME pickray-${PROJECT_VERSION}-windows)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};pickray;programs;/")
else()
  set(CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(PICKRAY_BUILD_VIEWER)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libgl1) # Loaded at run time, so dpkg-shlibdeps does not see it.
  endif()
  if(io_dependencies)
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libassimp-dev libdraco-dev libfast-float-dev libmeshoptimizer-dev
      libpugixml-dev libstb-dev libutfcpp-dev libwebp-dev nlohmann-json3-dev zlib1g-dev)
  endif()
endif()

include(CPack)
