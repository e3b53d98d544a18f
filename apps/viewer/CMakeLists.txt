pickray_find(imgui json)
find_package(Threads REQUIRED)

# All of the viewer but its window and its drawing. Each folder includes only those before it, as "core/NAME.hpp".
pickray_sources(sources core ui shell)
add_library(pickray_viewer_core STATIC ${sources})
pickray_configure(pickray_viewer_core)
target_include_directories(pickray_viewer_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pickray_viewer_core
  PUBLIC pickray_app_common pickray_deps::imgui
  PRIVATE pickray_deps::json Threads::Threads)

if(WIN32)
  pickray_find(imgui_dx11 imgui_win32)
  # Apart from the window, so that a test can read its id buffer.
  add_library(pickray_viewer_d3d11 STATIC d3d11/device.cpp d3d11/renderer.cpp d3d11/shaders.cpp)
  pickray_configure(pickray_viewer_d3d11)
  target_compile_definitions(pickray_viewer_d3d11 PUBLIC NOMINMAX UNICODE)
  target_link_libraries(pickray_viewer_d3d11 PUBLIC pickray_viewer_core d3d11 d3dcompiler dxgi)

  add_executable(pickray_view d3d11/main.cpp d3d11/system_fonts.cpp d3d11/window.cpp)
  target_link_libraries(pickray_view PRIVATE
    pickray_viewer_d3d11 pickray_deps::imgui_dx11 pickray_deps::imgui_win32 shell32)
else()
  pickray_find(glfw imgui_opengl3)
  find_package(Fontconfig REQUIRED)
  find_package(OpenGL REQUIRED)
  pickray_sources(sources gl)
  add_executable(pickray_view ${sources})
  target_compile_definitions(pickray_view PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_GLCOREARB)
  target_link_libraries(pickray_view PRIVATE
    pickray_viewer_core pickray_deps::glfw pickray_deps::imgui_opengl3 Fontconfig::Fontconfig OpenGL::GL)
endif()
pickray_configure(pickray_view)
set_target_properties(pickray_view PROPERTIES OUTPUT_NAME pickray-view)
