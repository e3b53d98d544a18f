pickray_find(json stb)

pickray_sources(sources .)
pickray_add_test(cli_tests SOURCES ${sources} LIBRARIES pickray_app_common pickray_deps::json pickray_deps::stb LABELS cli)
add_dependencies(cli_tests pickray_cli)
target_compile_definitions(cli_tests PRIVATE
  PICKRAY_PROGRAM="$<TARGET_FILE:pickray_cli>"
  PICKRAY_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases"
  PICKRAY_SCENES="${PROJECT_SOURCE_DIR}/tests/viewer")
