// Succeeds if the given file has one object, called "triangle".
#include <pickray/io.hpp>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const pickray::io::Model model = *pickray::io::load(argv[1]);
    return model.objects().size() == 1 && model.objects()[0].name == "triangle" ? 0 : 1;
}
