#include "common/workshop.hpp"

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace pickray::app::test {

void Workshop::SetUp() {
    std::string name = (std::filesystem::temp_directory_path() / "pickray-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    const std::string model = read(PICKRAY_SAVED "/모델/workshop.gltf");
    gltf = nlohmann::json::parse(model);
    write("models/workshop.gltf", model);
}

void Workshop::TearDown() { std::filesystem::remove_all(folder); }

std::string Workshop::read(const std::filesystem::path& name) const {
    std::ifstream stream(folder / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

void Workshop::write(const std::filesystem::path& name, const std::string& bytes) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << bytes;
}

Result<Editor> Workshop::try_open(const std::filesystem::path& name, const SceneFlags& flags) const {
    return Editor::open(std::vector{folder / name}, flags);
}

ItemId find(const Editor& editor, const std::string& label) {
    for (ItemId item = 0; item < editor.tree().items().size(); ++item) {
        if (!editor.tree()[item].inherited.deleted && editor.tree().label(item) == label) return item;
    }
    throw std::runtime_error("no item is called " + label);
}

Corners corners_of(const Editor& editor, ItemId item) {
    Corners corners;
    for (std::uint64_t piece = editor.tree()[item].first; piece < editor.tree()[item].end; ++piece) {
        const io::Part& part = *editor.stage().object(piece).geometry;
        const Placement& placement = editor.stage().placement(piece);
        const auto vector = [](const std::array<float, 3>& p) { return Vec3{p[0], p[1], p[2]}; };
        for (std::size_t v = 0; v < part.positions.size(); ++v) {
            Vec3 rest = vector(part.positions[v]);
            for (std::size_t m = 0; m < placement.morph_weights.size(); ++m)
                rest = rest + placement.morph_weights[m] * vector(part.morph_targets[m][v]);
            Vec3 posed = placement.palette.empty() ? rest : Vec3{};
            for (std::size_t k = 0; k < 4 && !placement.palette.empty(); ++k)
                posed = posed + part.weights[v][k] * transform_point(placement.palette[part.joints[v][k]], rest);
            corners.push_back(
                transform_point(editor.stage().scene.describe(editor.stage().id(piece))->transform, posed));
        }
    }
    return corners;
}

Corners corners_of(const Editor& editor, const std::string& label) { return corners_of(editor, find(editor, label)); }

Corners transformed(const Mat4& change, Corners corners) {
    for (Vec3& corner : corners) corner = transform_point(change, corner);
    return corners;
}

testing::AssertionResult is_near(const Corners& actual, const Corners& expected, double tolerance) {
    if (actual.size() != expected.size()) return testing::AssertionFailure() << "there are " << actual.size();
    for (std::size_t i = 0; i < actual.size(); ++i) {
        const Vec3 a = actual[i];
        const Vec3 e = expected[i];
        if (!(length(a - e) <= tolerance * (1 + length(e)))) {
            return testing::AssertionFailure() << "number " << i << " is " << a.x << ", " << a.y << ", " << a.z
                                               << " and not " << e.x << ", " << e.y << ", " << e.z;
        }
    }
    return testing::AssertionSuccess();
}

std::string picked_at(const Editor& editor, double x, double y) {
    const std::optional<Hit> hit = editor.stage().scene.raycast(
        Ray{{x, y, 100}, {0, 0, -1}}, {.layers = layer::selectable, .occluder_layers = layer::locked});
    return hit ? editor.tree().label(editor.tree().item_of(hit->user_data)) : "";
}

std::string state_of(const Editor& editor) {
    const ItemTree& tree = editor.tree();
    std::ostringstream state;
    state << std::setprecision(17);
    for (const Source& source : tree.sources()) {
        for (const ItemId item : tree.subtree(source.root)) {
            const Marks& marks = tree[item].edit.marks;
            state << tree.label(item) << ' ' << marks.hidden << marks.locked << marks.isolated;
            for (std::uint64_t piece = tree[item].first; piece < tree[item].end; ++piece) {
                const ObjectDesc desc = *editor.stage().scene.describe(editor.stage().id(piece));
                state << " visible " << desc.visible << " layers " << desc.layers;
            }
            // Adding zero makes the two zeros one.
            for (const Vec3 c : corners_of(editor, item))
                state << ' ' << c.x + 0.0 << ',' << c.y + 0.0 << ',' << c.z + 0.0;
            state << '\n';
        }
    }
    std::size_t drawn = 0;
    for (const ObjectId id : editor.stage().scene.objects())
        drawn += editor.stage().scene.describe(id)->visible ? 1U : 0U;
    return state.str() + std::to_string(drawn) + " drawn";
}

} // namespace pickray::app::test
