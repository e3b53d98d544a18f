// Moving, adding and removing objects of a large scene.
#include "support/embree.hpp"

#include <random>

namespace bench {
namespace {

/// Instances of one small globe, turned and scattered through a cube at the same density whatever their number.
class Crowd {
public:
    explicit Crowd(std::size_t count) : side_(8 * std::cbrt(static_cast<double>(count))) {
        for (std::size_t i = 0; i < count; ++i) {
            transforms.push_back(pr::translation(anywhere()) * pr::rotation(any_step(), 3 * any_step().x));
        }
    }

    pr::Vec3 any_step() { return {spread_(random), spread_(random), spread_(random)}; }
    pr::Vec3 anywhere() { return any_step() * (side_ / 2); }
    [[nodiscard]] pr::Box bounds() const {
        return {pr::Vec3{side_, side_, side_} * -0.5, pr::Vec3{side_, side_, side_} * 0.5};
    }

    [[nodiscard]] pr::Vec3 position(std::size_t i) const { return pr::transform_point(transforms[i], {}); }
    void put(std::size_t i, pr::Vec3 place) {
        for (std::size_t axis = 0; axis < 3; ++axis) transforms[i](axis, 3) = place[axis];
    }

    pr::Scene scene(std::vector<pr::ObjectId>& ids) const {
        pr::Scene made;
        ids.clear();
        for (const pr::Mat4& transform : transforms) ids.push_back(*made.add(mesh, {.transform = transform}));
        mesh.prepare();
        return made;
    }

    Model model = globe(400);
    pr::Mesh mesh = *pr::Mesh::create(model.desc());
    std::vector<pr::Mat4> transforms;
    std::mt19937 random{4};

private:
    double side_;
    std::uniform_real_distribution<double> spread_{-1, 1};
};

/// Embree's quickest way with moving objects: one user geometry of their boxes, refitted.
class UserGeometry {
public:
    explicit UserGeometry(const Crowd& crowd)
        : model_(crowd.model, Embree::Build::robust), local_(crowd.model.bounds()), objects_(crowd.transforms.size()) {
        for (std::size_t i = 0; i < objects_.size(); ++i) move(i, crowd.transforms[i]);
        rtcSetGeometryUserPrimitiveCount(geometry_, static_cast<unsigned>(objects_.size()));
        rtcSetGeometryUserData(geometry_, this);
        rtcSetGeometryBoundsFunction(geometry_, bound, nullptr);
        rtcSetGeometryIntersectFunction(geometry_, intersect);
        commit();
    }

    void move(std::size_t i, const pr::Mat4& transform) {
        const pr::Vec3 center = pr::transform_point(transform, local_.center());
        pr::Vec3 half;
        for (std::size_t row = 0; row < 3; ++row) {
            for (std::size_t column = 0; column < 3; ++column)
                half[row] += std::abs(transform(row, column)) * local_.size()[column] / 2;
        }
        const Float3 lower = narrow(center - half);
        const Float3 upper = narrow(center + half);
        boxes_[i] = {lower[0], lower[1], lower[2], 0, upper[0], upper[1], upper[2], 0};
        objects_[i] = transform;
    }

    void commit() {
        rtcCommitGeometry(geometry_);
        rtcCommitScene(top_.scene());
    }

    [[nodiscard]] Answer cast(const pr::Ray& ray) const { return top_.cast(ray); }

private:
    static void bound(const RTCBoundsFunctionArguments* args) {
        *args->bounds_o = static_cast<const UserGeometry*>(args->geometryUserPtr)->boxes_[args->primID];
    }

    static void intersect(const RTCIntersectFunctionNArguments* args) {
        const auto& self = *static_cast<const UserGeometry*>(args->geometryUserPtr);
        auto& [ray, hit] = *reinterpret_cast<RTCRayHit*>(args->rayhit);
        const pr::Mat4 to_local = pr::inverse(self.objects_[args->primID]).value();
        const Answer answer =
            self.model_.cast({pr::transform_point(to_local, {ray.org_x, ray.org_y, ray.org_z}),
                              pr::transform_direction(to_local, {ray.dir_x, ray.dir_y, ray.dir_z}), ray.tfar});
        if (!std::isfinite(answer.distance)) return;
        ray.tfar = static_cast<float>(answer.distance);
        hit.geomID = args->geomID;
    }

    Embree model_;
    Embree top_{Embree::Build::refit};
    RTCGeometry geometry_ = top_.add(RTC_GEOMETRY_TYPE_USER);
    pr::Box local_;
    std::vector<pr::Mat4> objects_;
    std::vector<RTCBounds> boxes_ = std::vector<RTCBounds>(objects_.size());
};

/// Embree's way with still instances: a robust scene of medium quality on both levels.
class Instances {
public:
    explicit Instances(const Crowd& crowd) : model_(crowd.model, Embree::Build::robust) {
        for (const pr::Mat4& transform : crowd.transforms) {
            std::array<float, 16> elements{};
            for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = static_cast<float>(transform.elements[i]);
            RTCGeometry instance = top_.add(RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(instance, model_.scene());
            rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, elements.data());
            rtcCommitGeometry(instance);
        }
        rtcCommitScene(top_.scene());
    }

    [[nodiscard]] Answer cast(const pr::Ray& ray) const { return top_.cast(ray); }

private:
    Embree model_;
    Embree top_{Embree::Build::robust};
};

/// What changes before one pick.
struct Frame {
    std::vector<std::size_t> numbers;
    std::vector<pr::ObjectId> ids;
    std::vector<pr::Mat4> transforms;
    pr::Ray ray;
};

enum class Edit { drag, nudge, teleport };

void moves(Report& report, std::size_t count, Edit edit, const std::string& work, double goal) {
    Crowd crowd(count);
    std::vector<pr::ObjectId> ids;
    pr::Scene scene = crowd.scene(ids);
    UserGeometry embree(crowd);
    const pr::Camera camera = camera_for(crowd.bounds());

    // Both get the same frames. A dragged object is under the cursor; a nudge is up to an object's radius each way.
    std::vector<Frame> frames(edit == Edit::drag ? 100 : 10);
    const auto plan = [&] {
        for (Frame& frame : frames) {
            frame = {};
            for (std::size_t k = 0; k < (edit == Edit::drag ? 1 : count / 100); ++k) {
                const std::size_t i = edit == Edit::drag ? count / 2 : crowd.random() % count;
                const pr::Vec3 step =
                    edit == Edit::drag ? pr::Vec3{-0.08, 0.05, 0.03} + crowd.any_step() * 0.3 : crowd.any_step();
                crowd.put(i, edit == Edit::teleport ? crowd.anywhere() : crowd.position(i) + step);
                frame.numbers.push_back(i);
                frame.ids.push_back(ids[i]);
                frame.transforms.push_back(crowd.transforms[i]);
            }
            frame.ray = camera.ray_at(camera.cursor_at(crowd.position(frame.numbers[0])).value());
        }
    };

    std::vector<Answer> ours;
    std::vector<Answer> peer;
    const auto our_frame = [&](const Frame& frame) {
        *(edit == Edit::drag ? scene.set_transform(frame.ids[0], frame.transforms[0])
                             : scene.set_transforms(frame.ids, frame.transforms));
        ours.push_back(answer_of(scene.raycast(frame.ray)));
    };
    const auto peer_frame = [&](const Frame& frame) {
        for (std::size_t k = 0; k < frame.numbers.size(); ++k) embree.move(frame.numbers[k], frame.transforms[k]);
        embree.commit();
        peer.push_back(embree.cast(frame.ray));
    };
    const Times times = race(
        count > 100'000 ? 3 : 11,
        [&] {
            plan();
            return seconds_each(frames, our_frame);
        },
        [&] { return seconds_each(frames, peer_frame); });
    compare(report, work, ours, peer, length(crowd.bounds().size()));
    report.faster(work, "Embree user geometry, refitted", times, goal);
}

double time_picks(const pr::Scene& scene, const std::vector<pr::Ray>& rays) {
    return seconds_each(rays, [&](const pr::Ray& ray) { benchmark::DoNotOptimize(scene.raycast(ray)); });
}

void instances(Report& report, const std::string& work, const Crowd& crowd) {
    std::vector<pr::ObjectId> ids;
    const pr::Scene scene = crowd.scene(ids);
    const Instances embree(crowd);
    const std::vector<pr::Ray> rays = scattered_rays(scene.bounds(), 20'000);
    std::vector<Answer> ours;
    std::vector<Answer> peer;
    for (const pr::Ray& ray : rays) {
        ours.push_back(answer_of(scene.raycast(ray)));
        peer.push_back(embree.cast(ray));
    }
    compare(report, work, ours, peer, length(scene.bounds().size()));
    const auto peer_ray = [&](const pr::Ray& ray) { benchmark::DoNotOptimize(embree.cast(ray)); };
    report.within(work, "Embree instances, robust",
                  race(
                      11, [&] { return time_picks(scene, rays); }, [&] { return seconds_each(rays, peer_ray); }),
                  1.6);
}

void still_instances(Report& report) {
    instances(report, "A ray among 10k instances in a cube", Crowd(10'000));
    Crowd crowd(100'000);
    instances(report, "A ray among 100k instances in a cube", crowd);
    for (std::size_t i = 0; i < crowd.transforms.size(); ++i) {
        const pr::Vec3 step = crowd.any_step();
        crowd.put(i, {500 * step.x, 4 * step.y, 500 * step.z});
    }
    instances(report, "A ray among 100k instances on a level", crowd);

    // A sphere does not bound these more tightly than their own boxes do.
    Crowd crates(10'000);
    for (Float3& point : crates.model.positions) {
        const float largest = std::max({std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
        for (float& coordinate : point) coordinate *= 0.8F / largest;
    }
    crates.mesh = *pr::Mesh::create(crates.model.desc());
    instances(report, "A ray among 10k crates in a cube", crates);
}

void decay(Report& report) {
    Crowd crowd(100'000);
    std::vector<pr::ObjectId> ids;
    pr::Scene worn = crowd.scene(ids);
    for (int change = 0; change < 1'000'000; ++change) {
        const std::size_t i = crowd.random() % ids.size();
        crowd.put(i, change % 3 == 0 ? crowd.position(i) + crowd.any_step() : crowd.anywhere());
        if (change % 3 < 2) {
            *worn.set_transform(ids[i], crowd.transforms[i]);
        } else {
            *worn.remove(ids[i]);
            ids[i] = *worn.add(crowd.mesh, {.transform = crowd.transforms[i]});
        }
    }
    const pr::Scene fresh = crowd.scene(ids);
    const std::vector<pr::Ray> rays = scattered_rays(crowd.bounds(), 10'000);
    report.within("A pick after a million changes, 100k objects", "pickray, fresh scene",
                  race(
                      7, [&] { return time_picks(worn, rays); }, [&] { return time_picks(fresh, rays); }),
                  2);
    const auto megabytes = [](const pr::Scene& scene) { return static_cast<double>(scene.memory_usage()) / 1e6; };
    report.row("Memory after them", number_text(megabytes(worn)) + " MB", "pickray, fresh scene",
               number_text(megabytes(fresh)) + " MB", number_text(megabytes(worn) / megabytes(fresh)) + "x its size",
               "at most 1.05x", megabytes(worn) <= 1.05 * megabytes(fresh));
}

void adding(Report& report, const std::string& order, pr::Vec3 (*place)(Crowd&, std::size_t)) {
    const auto time = [place](std::size_t count) {
        Crowd crowd(count);
        for (std::size_t i = 0; i < count; ++i) crowd.put(i, place(crowd, i));
        std::vector<pr::ObjectId> ids;
        pr::Scene scene;
        return seconds([&] { scene = crowd.scene(ids); });
    };
    report.within("Add 1M objects, " + order, "pickray, 100k",
                  race(
                      3, [&] { return time(1'000'000); }, [&] { return time(100'000); }),
                  20);
}

void edits(Report& report) {
    moves(report, 100'000, Edit::drag, "Drag one of 100k objects and pick", 100);
    moves(report, 100'000, Edit::nudge, "Move 1% of 100k in a batch and pick", 1.5);
    moves(report, 100'000, Edit::teleport, "Teleport 1% of 100k in a batch and pick", 0);
    decay(report);
}

void many_edits(Report& report) {
    moves(report, 1'000'000, Edit::drag, "Drag one of 1M objects and pick", 0);
    moves(report, 1'000'000, Edit::nudge, "Move 1% of 1M in a batch and pick", 0);
    adding(report, "at random", [](Crowd& crowd, std::size_t) { return crowd.anywhere(); });
    adding(report, "sorted along a line", [](Crowd&, std::size_t i) { return pr::Vec3{3 * i, 0, 0}; });
    adding(report, "all at one spot", [](Crowd&, std::size_t) { return pr::Vec3{}; });
}

const Section instances_section(39, "instances", still_instances);
const Section edits_section(40, "edits", edits);
const Section many_edits_section(41, "more-edits", many_edits);

} // namespace
} // namespace bench
