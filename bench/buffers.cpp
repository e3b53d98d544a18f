// Meshes as engines hold them: ranges of one buffer, a sculpting brush, and morph targets that are mostly zero.
#include "support/embree.hpp"
#include "support/harness.hpp"
#include "support/models.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace bench {
namespace {

/// `columns` by `rows` vertices, a unit apart, of gentle hills from (x, y) on.
void add_patch(Model& model, std::uint32_t columns, std::uint32_t rows, double x, double y) {
    const auto first = static_cast<std::uint32_t>(model.positions.size());
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            const pr::Vec2 at{x + column, y + row};
            model.positions.push_back(narrow({at.x, at.y, 6 * std::sin(at.x / 23) * std::cos(at.y / 31)}));
            if (row + 1 == rows || column + 1 == columns) continue;
            const std::uint32_t a = first + row * columns + column;
            model.indices.insert(model.indices.end(), {a, a + 1, a + columns + 1, a, a + columns + 1, a + columns});
        }
    }
}

Model hills(std::uint32_t columns, std::uint32_t rows) {
    Model model;
    model.positions.reserve(std::size_t{columns} * rows + 1);
    add_patch(model, columns, rows, 0, 0);
    return model;
}

void memory_row(Report& report, const std::string& work, const std::string& against, std::size_t ours, std::size_t peer,
                double goal) {
    const auto megabytes = [](std::size_t bytes) { return number_text(static_cast<double>(bytes) / 1e6) + " MB"; };
    const double ratio = static_cast<double>(ours) / static_cast<double>(peer);
    report.row(work, megabytes(ours), against, megabytes(peer), number_text(ratio) + "x the memory",
               goal > 0 ? "at most " + number_text(goal) + "x" : "", ratio <= goal);
}

void split_into_ranges(Report& report, const Model& model, const std::string& name) {
    constexpr std::uint32_t parts = 5000;
    const auto each = static_cast<std::uint32_t>(model.indices.size() / parts);
    const std::vector<pr::Ray> rays = scattered_rays(model.bounds(), 1000);
    for (const auto& [storage, is_prepared] : {std::pair{pr::Storage::copy, false},
                                               {pr::Storage::borrow, false},
                                               {pr::Storage::copy, true},
                                               {pr::Storage::borrow, true}}) {
        std::array<std::size_t, 2> bytes{};
        std::array<std::vector<Answer>, 2> answers;
        const auto load = [&, kept = storage, prepares = is_prepared](bool in_parts) {
            pr::MeshDesc desc = model.desc();
            desc.storage = kept;
            pr::Scene scene;
            const double time = seconds([&] {
                for (std::uint32_t part = 0; part < (in_parts ? parts : 1); ++part) {
                    if (in_parts) desc.range = pr::DrawRange{each, part * each, 0};
                    *scene.add(*pr::Mesh::create(desc));
                }
                if (prepares) scene.prepare();
            });
            bytes.at(in_parts) = scene.memory_usage();
            for (std::size_t i = answers.at(in_parts).size(); i < rays.size(); ++i) {
                answers.at(in_parts).push_back(answer_of(scene.raycast(rays[i])));
            }
            return time;
        };
        const Times times = race(
            is_prepared ? 5 : 9, [&] { return load(true); }, [&] { return load(false); });
        const std::string work = "5,000 ranges of 1M, " + name +
                                 (storage == pr::Storage::copy ? ", copied" : ", borrowed") +
                                 (is_prepared ? ", prepared" : "");
        compare(report, work, answers[1], answers[0], 1);
        report.within(work, "The whole buffer", times, 2);
        memory_row(report, work, "The whole buffer", bytes[1], bytes[0], 2);
    }
}

/// Strokes of 1,000 vertices of a million, each followed by a pick at one of them.
class Sculptor {
public:
    static constexpr std::uint32_t side = 1000;

    struct Dab {
        std::vector<std::uint32_t> vertices;
        std::vector<Float3> positions;
        pr::Ray ray;
    };

    explicit Sculptor(bool is_scattered) : is_scattered_(is_scattered) {}

    Model model = hills(side, side);

    /// It makes their moves in `model`.
    std::vector<Dab> next(std::size_t count) {
        std::vector<Dab> dabs(count);
        for (Dab& dab : dabs) {
            time_ += 0.01;
            const auto x = static_cast<std::uint32_t>(470 + 400 * std::sin(3 * time_));
            const auto y = static_cast<std::uint32_t>(470 + 400 * std::sin(4.1 * time_));
            for (std::uint32_t i = 0; i < 1000; ++i) {
                const std::uint32_t column = i % 40;
                const std::uint32_t row = i / 40;
                const auto anywhere = static_cast<std::uint32_t>(engine_() % model.positions.size());
                Float3& point =
                    model
                        .positions[dab.vertices.emplace_back(is_scattered_ ? anywhere : (y + row) * side + x + column)];
                const double push = is_scattered_ ? 1 : std::sin(0.08 * column) * std::sin(0.13 * row);
                point = narrow({point[0] + 0.2 * push, point[1], point[2] + push});
                dab.positions.push_back(point);
            }
            const Float3& aim = dab.positions[500];
            const pr::Vec3 direction = normalize(pr::Vec3{0.3, 0.5, -1});
            dab.ray = {pr::Vec3{aim[0] + 0.3, aim[1] + 0.2, aim[2]} - direction * 300, direction};
        }
        return dabs;
    }

private:
    bool is_scattered_;
    double time_ = 0;
    std::mt19937 engine_{1};
};

void sculpt(Report& report, bool is_scattered) {
    Sculptor sculptor(is_scattered);
    const Model& model = sculptor.model;
    pr::MeshDesc desc = model.desc();
    desc.storage = pr::Storage::copy;
    pr::Scene scene = scene_of(desc);
    const pr::ObjectId id = scene.objects().front();
    Embree embree(Embree::Build::refit);
    RTCGeometry geometry = embree.add(model.positions, model.indices);
    const double build = seconds([&] {
        rtcCommitGeometry(geometry);
        rtcCommitScene(embree.scene());
    });

    pr::Ray ray;
    Answer answer;
    const auto our_dabs = [&](std::size_t count) {
        return seconds_each(sculptor.next(count), [&](const Sculptor::Dab& dab) {
            *scene.move_vertices(id, dab.vertices, pr::strided(dab.positions));
            answer = answer_of(scene.raycast(ray = dab.ray));
        });
    };
    const double first = our_dabs(1);
    if (!is_scattered)
        report.faster("First move in a cold mesh of 1M vertices", "Embree's dynamic build", {first, build});

    // Embree shares the model's buffer, so its vertices have moved at no cost to it.
    std::vector<Answer> ours;
    std::vector<Answer> peer;
    const auto refit = [&] {
        ours.push_back(answer);
        return seconds([&] {
            rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
            rtcCommitGeometry(geometry);
            rtcCommitScene(embree.scene());
            peer.push_back(embree.cast(ray));
        });
    };
    const std::string work =
        std::string("Move 1,000 ") + (is_scattered ? "scattered " : "") + "vertices of 1M and pick";
    report.faster(work, "Embree refit",
                  race(
                      7, [&] { return our_dabs(20); }, refit),
                  50);
    if (!is_scattered) {
        our_dabs(3000);
        report.faster(work + ", after 3,000 such moves", "Embree refit",
                      race(
                          7, [&] { return our_dabs(20); }, refit),
                      50);
        const pr::Scene fresh = scene_of(desc);
        fresh.prepare();
        const std::vector<pr::Ray> rays = scattered_rays(model.bounds(), 20'000);
        const auto cast = [&](const pr::Scene& at) {
            return seconds_each(rays, [&](const pr::Ray& each) { benchmark::DoNotOptimize(at.raycast(each)); });
        };
        report.within("A ray after those moves", "A new mesh, prepared",
                      race(
                          5, [&] { return cast(scene); }, [&] { return cast(fresh); }),
                      2);
    }
    compare(report, work, ours, peer, Sculptor::side);
}

void sparse_morphs(Report& report) {
    const Model model = hills(400, 280);
    const std::size_t count = model.positions.size();
    std::vector<std::vector<Float3>> targets(100, std::vector<Float3>(count));
    pr::MeshDesc desc = model.desc();
    desc.storage = pr::Storage::copy;
    const std::size_t plain = pr::Mesh::create(desc)->memory_usage();
    for (std::size_t i = 0; i < targets.size(); ++i) {
        std::fill_n(&targets[i][i * count / 101], count / 100, Float3{0, 0, 1});
        desc.morph_targets.push_back(pr::strided(targets[i]));
    }
    memory_row(report, "100 morph targets that each move 1% of 112k vertices", "Their buffers",
               pr::Mesh::create(desc)->memory_usage() - plain, targets.size() * count * sizeof(Float3), 0.05);
}

void buffers(Report& report) {
    Model parts;
    for (std::uint32_t row = 0; row < 50; ++row) {
        for (std::uint32_t column = 0; column < 100; ++column) add_patch(parts, 11, 11, 11.0 * column, 11.0 * row);
    }
    split_into_ranges(report, parts, "merged parts");
    split_into_ranges(report, hills(1001, 501), "slices of a grid");
    sculpt(report, false);
    sculpt(report, true);
    sparse_morphs(report);
}

const Section buffers_section(55, "buffers", buffers);

} // namespace
} // namespace bench
