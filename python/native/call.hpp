#pragma once

#include "values.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

namespace pickray::python {

/// A call into pickray during which Python may run: on other threads, in callbacks, or in signal handlers.
///
/// Edits hold the GIL from start to end, and begin only when no call is reading their scene. Python runs only on the
/// thread that made the call. What it raises is kept until pickray has returned, so nothing unwinds through pickray.
class Call {
public:
    /// A call that reads `scene`, if any. It lets edits that are already waiting go first.
    explicit Call(const void* scene = nullptr);
    ~Call();
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    /// Returns once nothing reads `scene`, which stays so while the GIL is held. Raises where that could never be.
    static void wait_to_edit(const void* scene);
    /// For the child of a fork, in which the other threads' calls will never end.
    static void forget_other_threads();
    /// This thread's innermost call, if any.
    static Call* current();

    /// Gives what `work` does, or raises what Python did meanwhile.
    template <class Work> auto run(const Work& work) {
        auto result = work();
        if (error_) std::rethrow_exception(error_);
        return result;
    }

    template <class Work> auto run_without_gil(const Work& work) {
        return run([&] {
            const Released released(*this);
            return work();
        });
    }

    /// Gives what `function(*arguments())` does, which must be a float, or zero if this call has failed.
    template <class Arguments> double ask(nb::handle function, const Arguments& arguments) {
        double answer = 0;
        in_python([&] { answer = invoke(function, arguments()); });
        return answer;
    }

    /// Whether Python has raised. Now and then it lets signal handlers run.
    bool should_stop();

    /// None, or the fields that `Filter` in _queries.py gives. The tuple must outlast the filter.
    Filter filter(nb::handle fields);

private:
    using Clock = std::chrono::steady_clock;

    struct Released {
        explicit Released(Call& given) : call(given) { call.release(); }
        ~Released() { call.acquire(); }
        Released(const Released&) = delete;
        Released& operator=(const Released&) = delete;

        Call& call;
    };

    Call(const void* scene, bool edits);

    template <class Action> void in_python(const Action& action) {
        if (error_) return;
        const bool was_released = released_ != nullptr;
        if (was_released) acquire();
        in_python_since_ = Clock::now();
        try {
            action();
        } catch (const std::exception&) {
            error_ = std::current_exception();
        }
        in_python_since_ = Clock::time_point::max();
        if (was_released) release();
    }

    static double invoke(nb::handle function, const nb::tuple& arguments);
    void release();
    void acquire();
    /// Lets other threads and signal handlers run for a moment.
    void pause();

    const void* scene_;
    bool edits_;
    std::thread::id thread_ = std::this_thread::get_id();
    Call* outer_;
    Call* next_; // Among all calls, which the GIL guards.
    PyThreadState* released_ = nullptr;
    std::atomic<Clock::time_point> in_python_since_{Clock::time_point::max()};
    Clock::time_point next_check_{};
    std::exception_ptr error_;
};

} // namespace pickray::python
