#include "io/support.hpp"

#include <stb_image_write.h>

#include <fstream>
#include <random>
#include <stdexcept>

namespace pickray::io::test {
namespace {

std::ostream& operator<<(std::ostream& stream, Vec3 v) { return stream << v.x << ", " << v.y << ", " << v.z; }

Vec3 vector_of(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

Vec3 placed_vertex(const Part& part, std::size_t vertex, const Placement& placement) {
    Vec3 point = vector_of(part.positions.at(vertex));
    for (std::size_t i = 0; i < placement.morph_weights.size(); ++i) {
        point = point + vector_of(part.morph_targets.at(i).at(vertex)) * placement.morph_weights[i];
    }
    Vec3 sum;
    double total = 0;
    for (std::size_t i = 0; !placement.palette.empty() && i < (part.extra_joints.empty() ? 4U : 8U); ++i) {
        const double weight = (i < 4 ? part.weights : part.extra_weights).at(vertex)[i % 4];
        const std::size_t joint = (i < 4 ? part.joints : part.extra_joints).at(vertex)[i % 4];
        sum = sum + transform_point(placement.palette.at(joint), point) * weight;
        total += weight;
    }
    return transform_point(placement.transform, total > 0 ? sum / total : point);
}

std::vector<Vec3> placed_corners(const Part& part, const Placement& placement) {
    std::vector<Vec3> corners(part.indices.empty() ? part.positions.size() : part.indices.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners[i] = placed_vertex(part, part.indices.empty() ? i : part.indices[i], placement);
    }
    return corners;
}

} // namespace

Folder::Folder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / ("pickray-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::write(std::string_view name, std::string_view bytes) const {
    std::filesystem::path file = path_ / std::u8string(name.begin(), name.end());
    std::filesystem::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << bytes))
        throw std::runtime_error("cannot write " + std::string(name));
    return file;
}

Model loaded(const std::filesystem::path& file, const LoadOptions& options) {
    const Result<Model> model = load(file, options);
    if (!model) throw std::runtime_error("refused: " + model.error().message);
    return *model;
}

Error refusal(const std::filesystem::path& file, const LoadOptions& options) {
    const Result<Model> model = load(file, options);
    const std::u8string u8name = file.filename().u8string();
    const std::string name(u8name.begin(), u8name.end());
    if (model) throw std::runtime_error(name + " was not refused");
    if (!mentions(model.error().message, {name})) throw std::runtime_error("no file name in: " + model.error().message);
    return model.error();
}

Model loaded_from(std::string_view name, std::string_view bytes, const LoadOptions& options) {
    return loaded(Folder().write(name, bytes), options);
}

Error refusal_of(std::string_view name, std::string_view bytes, const LoadOptions& options) {
    return refusal(Folder().write(name, bytes), options);
}

std::size_t count_of(const Model& model, Topology topology) {
    std::size_t count = 0;
    for (const Object& object : model.objects()) {
        if (object.mesh.topology() == topology) count += object.mesh.primitive_count();
    }
    return count;
}

std::vector<Vec3> corners_of(const Model& model, std::size_t object, const Moment& moment) {
    const Placement placement = model.placements(moment)->at(object);
    return placed_corners(*model.objects()[object].geometry, placement);
}

Box bounds_of(const Model& model, const Moment& moment) {
    const std::vector<Placement> placements = *model.placements(moment);
    Box box;
    for (std::size_t i = 0; i < placements.size(); ++i) {
        for (const Vec3 corner : placed_corners(*model.objects()[i].geometry, placements[i])) {
            box = merge(box, Box{corner, corner});
        }
    }
    return box;
}

std::optional<Hit> hit_at(const Model& model, double x, double y, const Moment& moment) {
    Scene scene;
    static_cast<void>(*model.add_to(scene, {.moment = moment}));
    return scene.raycast(Ray{{x, y, 1000}, {0, 0, -1}});
}

std::string png(int width, const std::vector<std::uint8_t>& rgba) {
    std::string file;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    stbi_write_png_to_func(append, &file, width, static_cast<int>(rgba.size()) / (4 * width), 4, rgba.data(), 0);
    return file;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const std::size_t at = text.find(from);
    if (at == std::string::npos) throw std::runtime_error("nothing to replace: " + std::string(from));
    return text.replace(at, from.size(), to);
}

testing::AssertionResult is_near(Vec3 actual, Vec3 expected, double tolerance) {
    if (length(actual - expected) <= tolerance) return testing::AssertionSuccess();
    std::ostringstream text;
    text.precision(12);
    text << "(" << actual << ") is not (" << expected << ")";
    return testing::AssertionFailure() << text.str();
}

testing::AssertionResult is_near(const Box& actual, const Box& expected, double tolerance) {
    testing::AssertionResult lower = is_near(actual.lower, expected.lower, tolerance);
    return lower ? is_near(actual.upper, expected.upper, tolerance) : lower;
}

testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> pieces) {
    for (const std::string_view piece : pieces) {
        if (text.find(piece) == std::string::npos)
            return testing::AssertionFailure() << "no '" << piece << "' in: " << text;
    }
    return testing::AssertionSuccess();
}

} // namespace pickray::io::test
