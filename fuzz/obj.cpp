#include "readers.hpp"

// An input is an OBJ file, and after a line of "=====" the material file m.mtl.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pickray;
    constexpr std::string_view divider = "=====\n";
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::string_view model = input.substr(0, input.find(divider));
    const std::string_view materials = input.substr(std::min(model.size() + divider.size(), size));
    if (fuzz::leaves_folder(model, "mtllib") || fuzz::leaves_folder(materials, "map_")) return 0;
    fuzz::folder().write("m.mtl", materials);
    fuzz::read_and_check(io::detail::read_obj, model);
    return 0;
}
