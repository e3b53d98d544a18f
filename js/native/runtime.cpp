// What the module needs from JavaScript, in place of an operating system. src/runtime.ts is the other side.

#include <pickray/pickray.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>

#define PICKRAY_IMPORT(name) __attribute__((import_module("host"), import_name(#name))) host_##name

extern "C" {

[[noreturn]] void PICKRAY_IMPORT(fail)(const char* cause);
bool PICKRAY_IMPORT(reserve)(double bytes);
double PICKRAY_IMPORT(now)();
char* PICKRAY_IMPORT(format)(char* first, char* last, double value, int digits);

pickray_bool PICKRAY_IMPORT(acceptObject)(void* context, pickray_object_id object, std::uint64_t user_data);
pickray_bool PICKRAY_IMPORT(acceptHit)(void* context, const pickray_hit* hit);
pickray_bool PICKRAY_IMPORT(shouldCancel)(void* context);
double PICKRAY_IMPORT(alpha)(void* context, std::uint32_t primitive, const pickray_vec3* barycentric,
                             const pickray_vec2* texcoord);
void PICKRAY_IMPORT(release)(void* context);

/// JavaScript has no other way to a function pointer. The order is that of src/callbacks.ts.
__attribute__((export_name("callback"))) void* callback(std::size_t index) {
    const pickray_filter filter{
        .accept_object = host_acceptObject, .accept_hit = host_acceptHit, .should_cancel = host_shouldCancel};
    const pickray_cutout cutout{.callback = host_alpha};
    const pickray_release release = host_release;
    return std::array{reinterpret_cast<void*>(filter.accept_object), reinterpret_cast<void*>(filter.accept_hit),
                      reinterpret_cast<void*>(filter.should_cancel), reinterpret_cast<void*>(cutout.callback),
                      reinterpret_cast<void*>(release)}[index];
}

/// The C library's own grows the memory a page at a time, and each growth can cost a garbage collection.
void* sbrk(std::intptr_t increment) {
    static std::uint64_t end = 0;
    if (end == 0) end = __builtin_wasm_memory_size(0) * std::uint64_t{65536};
    const std::uint64_t start = end;
    if (increment < 0 || !host_reserve(static_cast<double>(start) + static_cast<double>(increment)))
        return reinterpret_cast<void*>(-1);
    end += static_cast<std::uint64_t>(increment);
    return reinterpret_cast<void*>(static_cast<std::uintptr_t>(start));
}

int clock_gettime(clockid_t, timespec* time) {
    const auto nanoseconds = static_cast<std::int64_t>(host_now() * 1e6);
    *time = {nanoseconds / 1'000'000'000, static_cast<long>(nanoseconds % 1'000'000'000)};
    return 0;
}

// Every JavaScript engine has these, so they need not be sent.
#define PICKRAY_FROM_MATH(name, parameters, arguments)                                                                 \
    __attribute__((import_module("Math"), import_name(#name))) double math_##name parameters;                          \
    double name parameters { return math_##name arguments; }
PICKRAY_FROM_MATH(sin, (double x), (x))
PICKRAY_FROM_MATH(cos, (double x), (x))
PICKRAY_FROM_MATH(tan, (double x), (x))
PICKRAY_FROM_MATH(acos, (double x), (x))
PICKRAY_FROM_MATH(atan2, (double y, double x), (y, x))
PICKRAY_FROM_MATH(pow, (double x, double y), (x, y))

void abort() { host_fail("abort"); }
void abort_message(const char* format, ...) { host_fail(format); }

/// The core prints only just before it aborts.
int fprintf(FILE*, const char* format, ...) { host_fail(format); }

} // extern "C"

/// Where the C++ library would throw, as for a failed allocation.
void std::__libcpp_verbose_abort(const char* format, ...) { host_fail(format); }

/// For the numbers in messages, which are all in the general format. The library's own has 100 KB of tables.
std::to_chars_result std::to_chars(char* first, char* last, double value, std::chars_format, int digits) {
    return {host_format(first, last, value, digits), {}};
}
