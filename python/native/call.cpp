#include "call.hpp"

#include <algorithm>
#include <stdexcept>

namespace pickray::python {
namespace {

using namespace std::chrono_literals;

/// Taking the GIL from a busy thread costs 5 ms.
constexpr auto signal_interval = 50ms;
/// A callback that has run this long may be waiting for the thread that waits for it.
constexpr auto patience = 3s;
/// A query's frames are large, and Python's own limit does not count them.
constexpr int deepest_nesting = 16;

Call* all_calls = nullptr;
thread_local Call* innermost_call = nullptr;

/// Before 3.14, Python ends a daemon thread that wants the GIL at exit by unwinding it, which C++ frames do not
/// survive. Such a thread sleeps here until the process ends, as it does in later versions.
template <class Step> auto or_sleep_at_exit(const Step& step) {
    struct Sleeper {
        bool is_unwinding = true;
        ~Sleeper() {
            if (!is_unwinding) return;
            while (true) std::this_thread::sleep_for(1h);
        }
    } sleeper;
    const auto result = step();
    sleeper.is_unwinding = false;
    return result;
}

} // namespace

Call::Call(const void* scene, bool edits) : scene_(scene), edits_(edits), outer_(innermost_call), next_(all_calls) {
    int depth = 0;
    for (const Call* call = outer_; call; call = call->outer_) ++depth;
    if (depth >= deepest_nesting) {
        PyErr_SetString(PyExc_RecursionError, "queries are nested too deeply in one another's callbacks");
        throw nb::python_error();
    }
    all_calls = innermost_call = this;
}

Call::Call(const void* scene) : Call(nullptr, false) {
    // It reads nothing while it waits. From a callback it cannot wait, since the edit may be waiting for the caller.
    if (!scene || outer_ || !next_) {
        scene_ = scene;
        return;
    }
    const auto is_edit_waiting = [&] {
        for (const Call* call = all_calls; call; call = call->next_) {
            if (call->edits_ && call->scene_ == scene) return true;
        }
        return false;
    };
    for (const auto end = Clock::now() + patience; is_edit_waiting() && Clock::now() < end;) pause();
    scene_ = scene;
}

Call::~Call() {
    innermost_call = outer_;
    Call** link = &all_calls;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
}

void Call::wait_to_edit(const void* scene) {
    if (!all_calls) return;
    Call edit(scene, true);
    for (const auto start = Clock::now();; edit.pause()) {
        bool is_read = false;
        for (const Call* call = all_calls; call; call = call->next_) {
            if (call->edits_ || call->scene_ != scene) continue;
            if (call->thread_ == edit.thread_) {
                throw std::runtime_error("a scene cannot be changed from within one of its own queries");
            }
            if (std::max(start, call->in_python_since_.load()) < Clock::now() - patience) {
                throw std::runtime_error("the scene cannot be changed: a callback of another thread's query has not "
                                         "returned for 3 seconds, and may be waiting for this thread");
            }
            is_read = true;
        }
        if (!is_read) return;
    }
}

void Call::forget_other_threads() {
    for (Call** link = &all_calls; *link;) {
        if ((*link)->thread_ == std::this_thread::get_id()) {
            link = &(*link)->next_;
        } else {
            *link = (*link)->next_;
        }
    }
}

Call* Call::current() { return innermost_call; }

void Call::pause() {
    run_without_gil([&] {
        std::this_thread::sleep_for(200us);
        return should_stop();
    });
}

void Call::release() { released_ = PyEval_SaveThread(); }

void Call::acquire() {
    in_python_since_ = Clock::now();
    or_sleep_at_exit([&] {
        PyEval_RestoreThread(std::exchange(released_, nullptr));
        return true;
    });
    in_python_since_ = Clock::time_point::max();
}

double Call::invoke(nb::handle function, const nb::tuple& arguments) {
    PyObject* const answer = or_sleep_at_exit([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
    if (!answer) throw nb::python_error();
    return nb::cast<double>(nb::steal(answer), false);
}

bool Call::should_stop() {
    const Clock::time_point now = Clock::now();
    if (now >= next_check_) {
        // The first time only starts the clock, so that a short call never takes the GIL.
        if (next_check_ != Clock::time_point{}) {
            in_python([] {
                if (or_sleep_at_exit(PyErr_CheckSignals) != 0) throw nb::python_error();
            });
        }
        next_check_ = Clock::now() + signal_interval;
    }
    return error_ != nullptr;
}

Filter Call::filter(nb::handle fields) {
    Filter result;
    result.should_cancel = [this] { return should_stop(); };
    if (fields.is_none()) return result;

    Fields from(fields);
    from.read(result.layers, result.occluder_layers, result.caps);
    result.clip_planes = unpack<Plane>(from.next<nb::bytes>());
    if (const auto accept = from.next<nb::handle>(); !accept.is_none()) {
        result.accept_object = [this, accept](ObjectId object, std::uint64_t user_data) {
            return ask(accept, [&] { return nb::make_tuple(object.value, user_data); }) != 0;
        };
    }
    if (const auto accept = from.next<nb::handle>(); !accept.is_none()) {
        result.accept_hit = [this, accept](const Hit& hit) {
            return ask(accept, [&] { return nb::make_tuple(pack_hit(hit)); }) != 0;
        };
    }
    return result;
}

} // namespace pickray::python
