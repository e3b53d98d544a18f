#pragma once

#include <pickray/export.hpp>

#include <optional>
#include <string>
#include <utility>

namespace pickray {

/// The kind of a refusal. Later versions may add codes.
enum class ErrorCode {
    invalid_argument, ///< A value, size or layout that the call cannot use.
    not_finite,       ///< A NaN or an infinity.
    out_of_range,     ///< An index past the end of what it indexes.
    unknown_object,   ///< An id that the scene never gave out, or whose object was removed.
    unreadable_file,  ///< A file that is missing, not a regular file, or cannot be read.
    malformed_file,   ///< A file that breaks the rules of its format.
    unsupported,      ///< A format or required extension that pickray does not read.
    limit_exceeded,   ///< More than a stated limit allows.
    out_of_memory,    ///< From the loaders only; the core behaves as `new` does.
    cancelled,        ///< A progress callback or `Filter::should_cancel` asked to stop.
};

/// Why a call was refused. The message names the argument and the element; its wording may change.
struct Error {
    ErrorCode code = ErrorCode::invalid_argument;
    std::string message;
};

namespace detail {
[[noreturn]] PICKRAY_API void abort_on_misuse(const char* message);
} // namespace detail

template <class T = void> class Result;

/// Success, or the error of a refused call. A refused call changes nothing.
template <> class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }

    /// Aborts with the error's message if the call was refused.
    void operator*() const {
        if (error_) detail::abort_on_misuse(error_->message.c_str());
    }

    /// Aborts if the call succeeded.
    [[nodiscard]] const Error& error() const {
        if (!error_) detail::abort_on_misuse("error() was called on a successful Result");
        return *error_;
    }

private:
    std::optional<Error> error_;
};

/// A value, or the error of a refused call. `*` and `->` on an error abort with its message.
template <class T> class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : outcome_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }

    T& operator*() & { return *operator->(); }
    const T& operator*() const& { return *operator->(); }
    T operator*() && { return std::move(*operator->()); }

    T* operator->() {
        *outcome_;
        return &*value_;
    }
    const T* operator->() const {
        *outcome_;
        return &*value_;
    }

    /// Aborts if the call succeeded.
    [[nodiscard]] const Error& error() const { return outcome_.error(); }

private:
    std::optional<T> value_;
    Result<> outcome_;
};

} // namespace pickray
