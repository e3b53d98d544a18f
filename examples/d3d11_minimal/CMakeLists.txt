if(NOT WIN32)
  return()
endif()

pickray_find(imgui_dx11 imgui_win32)
add_executable(d3d11_minimal main.cpp)
pickray_configure(d3d11_minimal)
target_link_libraries(d3d11_minimal PRIVATE pickray::pickray pickray_deps::imgui_dx11 pickray_deps::imgui_win32)
