pickray_find(imgui)
pickray_add_test(recipe_tests SOURCES imgui_test.cpp LIBRARIES pickray_deps::imgui LABELS viewer)
