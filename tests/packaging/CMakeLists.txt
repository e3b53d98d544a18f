# The outside programs are built for real by the packaging stages of scripts/test. This gives them flags for linting.
if(PICKRAY_BUILD_IO)
  add_library(outside_programs OBJECT EXCLUDE_FROM_ALL outside/load.cpp outside/pick.cpp)
  pickray_configure(outside_programs)
  set_target_properties(outside_programs PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(outside_programs PRIVATE pickray::io)
endif()
