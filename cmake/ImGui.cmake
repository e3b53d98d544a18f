# Dear ImGui and its back ends for pickray_find: imgui, imgui_glfw, imgui_opengl3, imgui_win32 and imgui_dx11.

function(_pickray_import_imgui)
  # Debian builds it against the system's stb.
  _pickray_import(imgui PACKAGE imgui TARGET imgui::imgui HEADER imgui.h FOLDER imgui LIBRARIES imgui NEEDS stb)
endfunction()

# vcpkg and conda-forge build the back ends into the library. Elsewhere they come as sources, which are compiled here.
#   NEEDS   other libraries, by their pickray_find names
#   LINKS   system libraries
function(_pickray_import_imgui_backend backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS;LINKS")
  pickray_try_find(missing imgui ${arg_NEEDS})
  if(missing)
    return()
  endif()
  list(TRANSFORM arg_NEEDS PREPEND pickray_deps::)
  set(links pickray_deps::imgui ${arg_NEEDS} ${arg_LINKS})
  set(target pickray_imgui_${backend})

  set(installed "${PICKRAY_imgui_INCLUDE_DIR}/imgui_impl_${backend}")
  if(VCPKG_TOOLCHAIN OR (EXISTS "${installed}.h" AND NOT EXISTS "${installed}.cpp" AND NOT PICKRAY_IMGUI_BACKENDS_DIR))
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${links})
  else()
    set(headers "${PICKRAY_imgui_INCLUDE_DIR}/backends")
    find_path(PICKRAY_IMGUI_BACKENDS_DIR imgui_impl_${backend}.cpp NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
      DOC "The folder of Dear ImGui's imgui_impl_*.cpp"
      PATHS "${headers}" /usr/share/doc/libimgui-dev/examples/backends "${PROJECT_SOURCE_DIR}/build/imgui-backends")
    if(NOT PICKRAY_IMGUI_BACKENDS_DIR)
      return()
    endif()
    add_library(${target} STATIC EXCLUDE_FROM_ALL "${PICKRAY_IMGUI_BACKENDS_DIR}/imgui_impl_${backend}.cpp")
    target_compile_features(${target} PRIVATE cxx_std_17)
    target_include_directories(${target} SYSTEM PUBLIC "${headers}" "${PICKRAY_IMGUI_BACKENDS_DIR}")
    target_link_libraries(${target} PUBLIC ${links})
  endif()
  add_library(pickray_deps::imgui_${backend} ALIAS ${target})
endfunction()

function(_pickray_import_imgui_glfw)
  _pickray_import_imgui_backend(glfw NEEDS glfw)
endfunction()

function(_pickray_import_imgui_opengl3)
  _pickray_import_imgui_backend(opengl3 LINKS ${CMAKE_DL_LIBS})
endfunction()

function(_pickray_import_imgui_win32)
  _pickray_import_imgui_backend(win32 LINKS dwmapi gdi32 imm32)
endfunction()

function(_pickray_import_imgui_dx11)
  _pickray_import_imgui_backend(dx11 LINKS d3d11 d3dcompiler dxgi)
endfunction()
