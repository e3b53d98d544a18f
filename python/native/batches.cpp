#include "handles.hpp"
#include "locality.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <new>
#include <system_error>

namespace pickray::python {
namespace {

/// Few enough that the slowest queries still answer Ctrl+C.
constexpr std::size_t items_per_turn = 8;
/// Fewer are not worth starting a thread for.
constexpr std::size_t items_per_thread = 256;
/// Preparing costs about as much for this many primitives as a query on a cold mesh loses.
constexpr std::size_t primitives_per_query = 16;
/// Smaller scenes stay in the cache, and fewer queries seldom read the same memory twice.
constexpr std::size_t primitives_worth_sorting = 100'000;
constexpr std::size_t items_worth_sorting = 20'000;
/// Few enough to sort between two looks for Ctrl+C.
constexpr std::size_t items_per_sort = std::size_t{1} << 22U;

/// A copy of `Width` floats or doubles for each item, or for all. Other threads may change or resize the array itself.
template <std::size_t Width> class Input {
public:
    Input(const Array& array, std::size_t count)
        : block_(array.size(), array.itemsize()), is_double_(array.dtype() == nb::dtype<double>()),
          step_(array.size() == Width ? 0 : Width) {
        if (!is_double_ && array.dtype() != nb::dtype<float>()) refuse("a batch takes floats or doubles");
        if (step_ != 0 && (array.size() % Width != 0 || array.size() / Width != count)) refuse("the arrays differ");
        if (array.size() > 0) std::memcpy(block_.data, array.data(), array.nbytes());
    }

    std::array<double, Width> operator[](std::size_t item) const {
        std::array<double, Width> values{};
        for (std::size_t i = 0, at = item * step_; i < Width; ++i, ++at) {
            values[i] = is_double_ ? block_.as<double>()[at] : block_.as<float>()[at];
        }
        return values;
    }

    void prefetch_item(std::size_t item) const {
        prefetch(block_.as<std::byte>() + item * step_ * (is_double_ ? sizeof(double) : sizeof(float)));
    }

private:
    Block block_;
    bool is_double_;
    std::size_t step_;
};

/// Shares the items of one call among threads.
class Batch {
public:
    Batch(const SceneHandle& self, std::size_t count, std::size_t threads, nb::handle fields)
        : self_(self), count_(count), call_(&self), filter_(call_.filter(fields)) {
        filter_.should_cancel = nullptr; // It is for the calling thread alone.
        calls_python_ = filter_.accept_object || filter_.accept_hit || self.callback_count > 0;
        threads_ = calls_python_ ? 1 : std::clamp<std::size_t>(std::min(threads, count / items_per_thread), 1, 256);
    }

    /// Calls `answer(scene, filter, item)` for each item.
    template <class Answer> void run(const Answer& answer) {
        run_prepared([&] { answer_in_order(answer); });
    }

    /// The same, place by place where that pays. `place(item)` is the ray or point that the item asks about, and
    /// `expect(item)` starts to fetch what answering it reads and writes.
    template <class Answer, class Place, class Expect>
    void run(const Answer& answer, const Place& place, const Expect& expect) {
        const bool is_large = self_.primitive_count >= primitives_worth_sorting && count_ >= items_worth_sorting;
        if (calls_python_ || !is_large) return run(answer);
        run_prepared([&] {
            const PlaceGrid grid(self_.scene.bounds());
            const auto key_of = [&](std::size_t item) { return grid.key(place(item)); };
            if (!is_scattered(key_of)) return answer_in_order(answer);
            for (std::size_t first = 0; first < count_ && !stopped_; first += items_per_sort) {
                std::vector<PlaceKey> keys(std::min(items_per_sort, count_ - first));
                for_each(keys.size(), [&](std::size_t i) { keys[i] = key_of(first + i); });
                const std::vector<std::uint32_t> order = order_of(keys);
                for_each(order.size(), [&](std::size_t i) {
                    if (i + 2 < order.size()) expect(first + order[i + 2]);
                    answer(self_.scene, filter_, first + order[i]);
                });
            }
        });
    }

private:
    template <class Work> void run_prepared(const Work& work) {
        call_.run_without_gil([&] {
            if (count_ >= self_.scene.size() + self_.primitive_count / primitives_per_query) {
                share(
                    [&](const auto& go_on) { self_.scene.prepare({.on_progress = [&](double) { return go_on(); }}); });
            }
            work();
            return true;
        });
    }

    template <class Answer> void answer_in_order(const Answer& answer) {
        for_each(count_, [&](std::size_t item) { answer(self_.scene, filter_, item); });
    }

    /// Whether few items are at the same place as the next one, by a sample.
    template <class KeyOf> [[nodiscard]] bool is_scattered(const KeyOf& key_of) const {
        constexpr std::size_t samples = 257;
        std::size_t alike = 0;
        for (std::size_t i = 0; i < samples; ++i) {
            const std::size_t item = i * (count_ / samples);
            if (key_of(item) == key_of(item + 1)) ++alike;
        }
        return 4 * alike < samples;
    }

    /// Shares the calls `work(0)` to `work(count - 1)`.
    template <class Work> void for_each(std::size_t count, const Work& work) {
        std::atomic<std::size_t> next{0};
        share([&](const auto& go_on) {
            // Long stretches keep each thread's rays together in space, and its answers together in memory.
            const std::size_t stretch = std::clamp<std::size_t>(count / (16 * threads_), 1, 4096);
            for (std::size_t first = next.fetch_add(stretch); first < count; first = next.fetch_add(stretch)) {
                for (std::size_t i = first; i < std::min(count, first + stretch); ++i) {
                    if ((i - first) % items_per_turn == 0 && !go_on()) return;
                    work(i);
                }
            }
        });
    }

    /// Runs `work` on every thread, with a function that says whether to go on.
    void share(const std::function<void(const std::function<bool()>&)>& work) {
        const auto go_on = [&](bool is_caller) {
            if (is_caller && call_.should_stop()) stopped_ = true;
            return !stopped_;
        };
        const auto guarded = [&](bool is_caller) {
            try {
                work([&] { return go_on(is_caller); });
            } catch (const std::bad_alloc&) {
                stopped_ = is_out_of_memory_ = true;
            }
        };
        std::vector<std::future<void>> helpers;
        helpers.reserve(threads_);
        try {
            while (helpers.size() + 1 < threads_) helpers.push_back(std::async(std::launch::async, guarded, false));
        } catch (const std::system_error&) {
            threads_ = helpers.size() + 1; // The system has no more to give.
        }
        guarded(true);
        for (const std::future<void>& helper : helpers) {
            while (helper.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) go_on(true);
        }
        if (is_out_of_memory_) throw std::bad_alloc();
    }

    const SceneHandle& self_;
    std::size_t count_;
    Call call_;
    Filter filter_;
    bool calls_python_ = false;
    std::atomic<std::size_t> threads_{1};
    std::atomic<bool> stopped_{false};
    std::atomic<bool> is_out_of_memory_{false};
};

/// A record for each item of a batch.
class Records {
public:
    explicit Records(std::size_t count) : block_(count, sizeof(HitRecord)) {}

    void set(std::size_t item, const std::optional<Hit>& hit) const {
        new (block_.as<HitRecord>() + item) HitRecord(hit ? to_record(*hit) : HitRecord{});
    }

    void prefetch_item(std::size_t item) const {
        const std::byte* const record = block_.as<std::byte>() + item * sizeof(HitRecord);
        for (std::size_t offset = 0; offset < sizeof(HitRecord); offset += 64) prefetch(record + offset);
    }

    [[nodiscard]] const nb::object& array() const { return block_.array; }

private:
    Block block_;
};

/// A function that prefetches an item of each of these.
template <class... Arrays> auto prefetcher(const Arrays&... arrays) {
    return [&](std::size_t item) { (arrays.prefetch_item(item), ...); };
}

nb::object raycast_many(const SceneHandle& self, std::size_t count, const Array& given_origins,
                        const Array& given_directions, const Array& given_limits, std::size_t threads,
                        nb::handle fields) {
    const Input<3> origins(given_origins, count);
    const Input<3> directions(given_directions, count);
    const Input<1> limits(given_limits, count);
    const Records records(count);
    const auto ray = [&](std::size_t i) { return Ray{vec(origins[i]), vec(directions[i]), limits[i][0]}; };
    const auto answer = [&](const Scene& scene, const Filter& filter, std::size_t i) {
        records.set(i, scene.raycast(ray(i), filter));
    };
    Batch(self, count, threads, fields).run(answer, ray, prefetcher(origins, directions, limits, records));
    return records.array();
}

nb::object pick_many(const SceneHandle& self, std::size_t count, const Camera& camera, const Array& given_cursors,
                     const nb::tuple& within, std::size_t threads, nb::handle fields) {
    const Input<2> cursors(given_cursors, count);
    const Tolerance tolerance = read_tolerance(within);
    const Records records(count);
    Batch(self, count, threads, fields).run([&](const Scene& scene, const Filter& filter, std::size_t i) {
        records.set(i, tolerance.radius == 0 ? scene.pick(camera, vec(cursors[i]), filter)
                                             : scene.pick_within(camera, vec(cursors[i]), tolerance, filter));
    });
    return records.array();
}

nb::object closest_many(const SceneHandle& self, std::size_t count, const Array& given_points,
                        const Array& given_limits, std::size_t threads, nb::handle fields) {
    const Input<3> points(given_points, count);
    const Input<1> limits(given_limits, count);
    const Records records(count);
    const auto point = [&](std::size_t i) { return vec(points[i]); };
    const auto answer = [&](const Scene& scene, const Filter& filter, std::size_t i) {
        records.set(i, scene.closest(point(i), limits[i][0], filter));
    };
    Batch(self, count, threads, fields).run(answer, point, prefetcher(points, limits, records));
    return records.array();
}

nb::object render(const SceneHandle& self, const Camera& camera, std::uint32_t width, std::uint32_t height,
                  std::size_t threads, nb::handle fields) {
    const std::size_t count = std::size_t{width} * height;
    const Block depths(count, sizeof(double));
    const Block objects(count, sizeof(std::uint64_t));
    const Block primitives(count, sizeof(std::int32_t));

    // The view's z, in world units, and growing the way that the camera looks.
    const Viewport& viewport = camera.viewport();
    const double scale = camera.options().pixel_scale;
    const Vec3 eye = transform_point(inverse(camera.view()).value_or(Mat4{}), {});
    const Vec3 z = normalize({camera.view()(2, 0), camera.view()(2, 1), camera.view()(2, 2)});
    const Vec2 middle{viewport.x + viewport.width / 2, viewport.y + viewport.height / 2};
    const Vec3 forward = dot(z, camera.ray_at(middle / scale).direction) < 0 ? -z : z;

    Batch(self, count, threads, fields).run([&](const Scene& scene, const Filter& filter, std::size_t i) {
        const std::size_t row = i / width;
        const Vec2 pixel = Vec2{viewport.x + 0.5, viewport.y + 0.5} + Vec2{i % width, row};
        const std::optional<Hit> hit = scene.pick(camera, pixel / scale, filter);
        depths.as<double>()[i] = hit ? dot(hit->position - eye, forward) : HitRecord{}.distance;
        objects.as<std::uint64_t>()[i] = hit ? hit->object.value : 0;
        primitives.as<std::int32_t>()[i] = hit ? static_cast<std::int32_t>(hit->primitive) : -1;
    });
    return nb::make_tuple(depths.array, objects.array, primitives.array);
}

} // namespace

void bind_batches(nb::class_<SceneHandle>& scene) {
    using nb::arg;
    scene
        .def("raycast_many", raycast_many, arg("count"), arg("origins"), arg("directions"), arg("limits"),
             arg("threads"), maybe("filter"))
        .def("pick_many", pick_many, arg("count"), arg("camera"), arg("cursors"), arg("tolerance"), arg("threads"),
             maybe("filter"))
        .def("closest_many", closest_many, arg("count"), arg("points"), arg("limits"), arg("threads"), maybe("filter"))
        .def("render", render, arg("camera"), arg("width"), arg("height"), arg("threads"), maybe("filter"));
}

} // namespace pickray::python
