// From a file in the page cache to meshes that can be picked.
#include "support/harness.hpp"
#include "support/models.hpp"

#include <pickray/io.hpp>

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <malloc.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <stdexcept>

namespace bench {
namespace {

namespace fs = std::filesystem;

/// With six decimals, as most exporters write.
std::string text_of(const float* values, std::size_t count) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        std::array<char, 64> digits{' '};
        text.append(digits.data(),
                    std::to_chars(&digits[1], &digits.back(), double{values[i]}, std::chars_format::fixed, 6).ptr);
    }
    return text;
}

std::vector<std::string> vertex_texts(const Model& model) {
    std::vector<std::string> texts;
    texts.reserve(model.positions.size());
    for (const Float3& position : model.positions) texts.push_back(text_of(position.data(), 3));
    return texts;
}

template <class T> void put(std::ostream& out, const T* values, std::size_t count) {
    out.write(reinterpret_cast<const char*>(values), static_cast<std::streamsize>(count * sizeof(T)));
}

// On a globe, a position serves as a normal too.
template <bool Attributes> void write_obj(std::ostream& out, const Model& model) {
    for (const Float3& position : model.positions) {
        const std::string text = text_of(position.data(), 3);
        out << 'v' << text << '\n';
        if (Attributes) out << "vt" << text_of(position.data(), 2) << "\nvn" << text << '\n';
    }
    for (std::size_t i = 0; i < model.indices.size(); ++i) {
        const std::string index = std::to_string(model.indices[i] + 1);
        out << (i % 3 == 0 ? "f " : " ") << index;
        if (Attributes) out << '/' << index << '/' << index;
        if (i % 3 == 2) out << '\n';
    }
}

void write_text_stl(std::ostream& out, const Model& model) {
    const std::vector<std::string> texts = vertex_texts(model);
    out << "solid globe\n";
    for (std::size_t i = 0; i < model.indices.size(); ++i) {
        const std::string& text = texts[model.indices[i]];
        if (i % 3 == 0) out << "  facet normal" << text << "\n    outer loop\n";
        out << "      vertex" << text << (i % 3 == 2 ? "\n    endloop\n  endfacet\n" : "\n");
    }
    out << "endsolid globe\n";
}

void write_binary_stl(std::ostream& out, const Model& model) {
    const auto count = static_cast<std::uint32_t>(model.triangles());
    out << std::string(80, ' ');
    put(out, &count, 1);
    for (std::size_t i = 0; i < model.indices.size(); ++i) {
        if (i % 3 == 0) put(out, &model.positions[model.indices[i]], 1);
        put(out, &model.positions[model.indices[i]], 1);
        if (i % 3 == 2) out.put(0).put(0);
    }
}

void write_ply_header(std::ostream& out, const Model& model, const char* format) {
    out << "ply\nformat " << format << " 1.0\nelement vertex " << model.positions.size()
        << "\nproperty float x\nproperty float y\nproperty float z\nelement face " << model.triangles()
        << "\nproperty list uchar int vertex_indices\nend_header\n";
}

void write_text_ply(std::ostream& out, const Model& model) {
    write_ply_header(out, model, "ascii");
    for (const std::string& text : vertex_texts(model)) out << text.substr(1) << '\n';
    for (std::size_t i = 0; i < model.indices.size(); i += 3) {
        out << "3 " << model.indices[i] << ' ' << model.indices[i + 1] << ' ' << model.indices[i + 2] << '\n';
    }
}

void write_binary_ply(std::ostream& out, const Model& model) {
    write_ply_header(out, model, "binary_little_endian");
    put(out, model.positions.data(), model.positions.size());
    for (std::size_t i = 0; i < model.indices.size(); i += 3) put(out.put(3), &model.indices[i], 3);
}

struct Format {
    std::string name;
    const char* file;
    void (*write)(std::ostream&, const Model&);
};

/// A model written to a temporary folder, which goes with the object.
class File {
public:
    File(const Format& format, const Model& model) {
        std::string folder = (fs::temp_directory_path() / "pickray-bench-XXXXXX").string();
        if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
        path_ = fs::path(folder) / format.file;
        std::ofstream out(path_, std::ios::binary);
        format.write(out, model); // A full disk shows as a file that is refused.
    }
    ~File() {
        std::error_code ignored;
        fs::remove_all(path_.parent_path(), ignored);
    }
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

double status_bytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
    }
    throw std::runtime_error("the system does not report this process's memory");
}

struct Load {
    double seconds = 0;
    double peak_bytes = 0;
    std::size_t triangles = 0;
};

// Each load starts without memory that the last one freed, as in a new process. Freeing is not timed.
template <class Work> Load measure(Work&& work) {
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << 5 << std::flush))
        throw std::runtime_error("cannot reset the peak of this process's memory");
    const double before = status_bytes("VmRSS:");
    const double time = seconds(work);
    return {time, status_bytes("VmHWM:") - before};
}

Load load_ours(const File& file) {
    std::optional<pr::Result<pr::io::Model>> model;
    Load load = measure([&] { model = pr::io::load(file.path()); });
    if (!*model) throw std::runtime_error(model->error().message);
    for (const pr::io::Object& object : (*model)->objects()) load.triangles += object.mesh.primitive_count();
    return load;
}

// The least that gives triangles: assimp is not asked to join vertices or to validate.
Load load_peer(const File& file) {
    Assimp::Importer importer;
    const aiScene* scene = nullptr;
    Load load = measure([&] { scene = importer.ReadFile(file.path().string(), aiProcess_Triangulate); });
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    for (unsigned i = 0; i < scene->mNumMeshes; ++i) load.triangles += scene->mMeshes[i]->mNumFaces;
    return load;
}

/// Reports the race with assimp, and gives pickray's costs for each triangle.
Load race_on(Report& report, const Format& format, const Model& model, int rounds) {
    const File file(format, model);
    Load ours;
    Load peer;
    const Times times = race(
        rounds, [&] { return (ours = load_ours(file)).seconds; }, [&] { return (peer = load_peer(file)).seconds; });
    const std::string name = format.name + ", " + model.name;
    report.faster("Load " + name, "assimp, triangulating only", times, 2);
    report.expect(ours.triangles == model.triangles() && peer.triangles == ours.triangles, "the triangles of " + name);
    const auto count = static_cast<double>(ours.triangles);
    return {times.ours / count, ours.peak_bytes / count, 1};
}

void loading(Report& report) {
    constexpr double linear = 1.5; // Quadratic growth would give ten.
    const Model small = globe(200'000);
    const Model large = globe(2'000'000);
    for (const Format& format : {Format{"OBJ", "a.obj", write_obj<false>},
                                 {"OBJ with vt and vn", "a.obj", write_obj<true>},
                                 {"text STL", "a.stl", write_text_stl},
                                 {"binary STL", "a.stl", write_binary_stl},
                                 {"text PLY", "a.ply", write_text_ply},
                                 {"binary PLY", "a.ply", write_binary_ply}}) {
        const Load few = race_on(report, format, small, 7);
        const Load many = race_on(report, format, large, 3);
        const std::string name = format.name + ", " + large.name;
        const std::string against = "the same at " + small.name;
        report.within("Time for each triangle, " + name, against, {many.seconds, few.seconds}, linear);
        const double growth = many.peak_bytes / few.peak_bytes;
        report.row("Peak memory for each triangle, " + name, number_text(many.peak_bytes) + " B", against,
                   number_text(few.peak_bytes) + " B", number_text(growth) + "x as much",
                   "at most " + number_text(linear) + "x", growth <= linear);
    }
}

const Section loading_section(90, "loading", loading);

} // namespace
} // namespace bench
