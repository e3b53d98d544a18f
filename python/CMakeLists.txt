# pickray._core, the private extension under the Python package.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(Threads REQUIRED)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

pickray_sources(sources native)
set(stable "")
if(SKBUILD_SABI_COMPONENT)
  set(stable STABLE_ABI)
endif()
nanobind_add_module(pickray_python ${stable} NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
pickray_configure(pickray_python)
set_target_properties(pickray_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(pickray_python PRIVATE pickray::pickray Threads::Threads)
if(TARGET pickray_io)
  target_link_libraries(pickray_python PRIVATE pickray::io)
  target_compile_definitions(pickray_python PRIVATE PICKRAY_HAS_IO)
endif()

if(SKBUILD)
  install(TARGETS pickray_python LIBRARY DESTINATION pickray)
endif()
