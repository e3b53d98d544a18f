// One ray at a time on a prepared, still scene.
#include "support/embree.hpp"

namespace bench {
namespace {

constexpr const char* robust = "Embree medium quality, robust";

/// The seconds for each ray.
template <class Cast> double cast_all(const std::vector<pr::Ray>& rays, std::vector<Answer>& answers, Cast&& cast) {
    answers.resize(rays.size());
    return seconds_each(rays, [&, next = answers.data()](const pr::Ray& ray) mutable { *next++ = cast(ray); });
}

Times race_rays(Report& report, const std::string& name, const pr::Box& bounds, const std::vector<pr::Ray>& rays,
                const std::vector<pr::Ray>& peer_rays, const pr::Scene& scene, const Embree& embree) {
    std::vector<Answer> ours;
    std::vector<Answer> peer;
    const Times times = race(
        7, [&] { return cast_all(rays, ours, [&](const pr::Ray& ray) { return answer_of(scene.raycast(ray)); }); },
        [&] { return cast_all(peer_rays, peer, [&](const pr::Ray& ray) { return embree.cast(ray); }); });
    compare(report, "rays on " + name, ours, peer, length(bounds.size()));
    return times;
}

void one_mesh(Report& report, const Model& model, std::size_t ray_count, double balanced_goal = 0) {
    const pr::Box bounds = model.bounds();
    const std::vector<pr::Ray> rays = scattered_rays(bounds, ray_count);
    const Embree embree(model, Embree::Build::robust);
    for (const pr::Tuning tuning : {pr::Tuning::balanced, pr::Tuning::fast_queries}) {
        const pr::Scene scene = scene_of(model.desc(tuning));
        scene.prepare();
        const bool fast = tuning == pr::Tuning::fast_queries;
        const std::string name = model.name + (fast ? ", fast_queries" : ", balanced");
        report.within("A ray, " + name, robust, race_rays(report, name, bounds, rays, rays, scene, embree),
                      fast && balanced_goal > 0 ? 1.5 : balanced_goal);
    }
}

/// An object that is only moved takes a short cut, which this one cannot. The peer has the same rays on it at rest.
void turned_mesh(Report& report, const Model& model) {
    const pr::Box bounds = model.bounds();
    const pr::Mat4 turn = pr::rotation({1, 2, 3}, 1);
    pr::Scene scene;
    benchmark::DoNotOptimize(*scene.add(*pr::Mesh::create(model.desc(pr::Tuning::fast_queries)), {.transform = turn}));
    scene.prepare();
    const std::vector<pr::Ray> rays = scattered_rays(bounds, 100'000);
    std::vector<pr::Ray> turned = rays;
    for (pr::Ray& ray : turned) {
        ray = {pr::transform_point(turn, ray.origin), pr::transform_direction(turn, ray.direction), ray.max_distance};
    }
    const std::string name = model.name + " turned, fast_queries";
    report.within("A ray, " + name, robust + std::string(", at rest"),
                  race_rays(report, name, bounds, turned, rays, scene, Embree(model, Embree::Build::robust)));
}

/// The classic pick, as it is usually written: in float, over every object's box.
class Classic {
public:
    explicit Classic(const std::vector<Model>& objects) {
        for (const Model& object : objects) {
            const pr::Box box = object.bounds();
            boxes_.push_back({narrow(box.lower), narrow(box.upper)});
        }
    }

    [[nodiscard]] Answer cast(const pr::Ray& ray) const {
        const Float3 origin = narrow(ray.origin);
        const Float3 reciprocal = narrow({1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z});
        Answer nearest;
        for (std::uint32_t i = 0; i < boxes_.size(); ++i) {
            float entry = -std::numeric_limits<float>::infinity();
            float exit = std::numeric_limits<float>::infinity();
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const float a = (boxes_[i][0][axis] - origin[axis]) * reciprocal[axis];
                const float b = (boxes_[i][1][axis] - origin[axis]) * reciprocal[axis];
                entry = std::max(entry, std::min(a, b));
                exit = std::min(exit, std::max(a, b));
            }
            const float distance = entry >= 0 ? entry : exit;
            if (entry <= exit && distance >= 0 && distance < nearest.distance) nearest = {distance, 0, i};
        }
        return nearest;
    }

private:
    std::vector<std::array<Float3, 2>> boxes_;
};

/// A model of separate objects, where the classic method has something to choose between.
void many_objects(Report& report, const std::string& name, const std::vector<Model>& objects, std::size_t ray_count) {
    const Model all = merged(name, objects);
    const pr::Box bounds = all.bounds();
    const std::vector<pr::Ray> rays = scattered_rays(bounds, ray_count);
    pr::Scene scene;
    for (const Model& object : objects)
        benchmark::DoNotOptimize(*scene.add(*pr::Mesh::create(object.desc()), {.user_data = scene.size()}));
    scene.prepare();
    const std::string work = "A ray, " + name + " as " + std::to_string(objects.size()) + " objects";
    report.within(work, "the same as one mesh in Embree, robust",
                  race_rays(report, name, bounds, rays, rays, scene, Embree(all, Embree::Build::robust)));

    const Classic classic(objects);
    std::vector<Answer> exact;
    std::vector<Answer> boxed;
    report.within(
        work, "the classic loop over boxes",
        race(
            5, [&] { return cast_all(rays, exact, [&](const pr::Ray& ray) { return answer_of(scene.raycast(ray)); }); },
            [&] { return cast_all(rays, boxed, [&](const pr::Ray& ray) { return classic.cast(ray); }); }));
    double claimed = 0;
    double wrong = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (!std::isfinite(boxed[i].distance)) continue;
        claimed += 1;
        wrong += std::isfinite(exact[i].distance) && exact[i].object == boxed[i].object ? 0 : 1;
    }
    report.row("Hits on the wrong object or on nothing, " + name, "-", "the classic loop over boxes",
               number_text(100 * wrong / claimed) + "%", "", "", true);
}

std::vector<Model> field_of_globes(int side) {
    std::vector<Model> objects;
    const Model one = globe(144);
    for (int i = 0; i < side * side * side; ++i) {
        Model& object = objects.emplace_back(one);
        const Float3 offset = narrow({i % side, i / side % side, i / side / side});
        for (Float3& p : object.positions) {
            for (std::size_t axis = 0; axis < 3; ++axis) p[axis] += 6 * offset[axis];
        }
    }
    return objects;
}

void rays(Report& report) {
    const auto in_both_orders = [&report](const Model& model, double goal) {
        one_mesh(report, model, 100'000, goal);
        one_mesh(report, shuffled(model), 100'000, goal);
    };
    for (const Model& model : real_models()) in_both_orders(model, 1.8);
    in_both_orders(globe(1'000'000), 3);
}

/// One triangle that reaches very far must not slow rays among the small ones.
void far_vertex(Report& report, const Model& model) {
    const std::vector<pr::Ray> rays = scattered_rays(model.bounds(), 2000);
    const pr::Scene plain = scene_of(model.desc());
    Model stretched = model;
    stretched.indices.insert(stretched.indices.end(), {0, 1, static_cast<std::uint32_t>(model.positions.size())});
    stretched.positions.push_back({1e12F, 1e12F, 1e12F});
    const pr::Scene scene = scene_of(stretched.desc());
    const auto time_on = [&rays](const pr::Scene& target) {
        target.prepare();
        return [&] {
            return seconds_each(rays, [&](const pr::Ray& ray) { benchmark::DoNotOptimize(target.raycast(ray)); });
        };
    };
    report.within("A ray, " + model.name + " with a vertex at 1e12", "pickray without it",
                  race(7, time_on(scene), time_on(plain)), 5);
}

void hard_rays(Report& report) {
    one_mesh(report, globe(10'000'000), 100'000);
    far_vertex(report, globe(1'000'000));
    turned_mesh(report, real_models().front());
    one_mesh(report, needles(100'000), 2000);
    many_objects(report, "engine 121k", load_objects("assimp-testmodels", "2CylinderEngine.glb"), 100'000);
    many_objects(report, "globes 1M", field_of_globes(20), 5000);
}

const Section rays_section(30, "rays", rays);
const Section hard_rays_section(31, "more-rays", hard_rays);

} // namespace
} // namespace bench
