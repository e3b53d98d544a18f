#pragma once

#include <pickray/result.hpp>

#include <locale>
#include <sstream>
#include <string>
#include <utility>

// Code that checks something at every turn throws its errors, and `catching` makes a Result of them at its entry.
namespace pickray::io::detail {

struct Refusal {
    Error error;
};

/// Strings and numbers, joined, whatever the locale.
template <class... Pieces> std::string sentence(const Pieces&... pieces) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    (stream << ... << pieces);
    return stream.str();
}

template <class... Pieces> [[noreturn]] void fail(ErrorCode code, const Pieces&... pieces) {
    throw Refusal{{code, sentence(pieces...)}};
}

template <class... Pieces> [[noreturn]] void malformed(const Pieces&... pieces) {
    fail(ErrorCode::malformed_file, pieces...);
}

template <class T> T value_of(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return std::move(*result);
}

/// Calls `work`, and puts `place` before the message of whatever it refuses.
template <class Work> auto within(const std::string& place, Work&& work) {
    try {
        return work();
    } catch (Refusal& refusal) {
        refusal.error.message.insert(0, place + ": ");
        throw;
    }
}

template <class Work> auto catching(Work&& work) -> Result<decltype(work())> {
    try {
        return work();
    } catch (Refusal& refusal) {
        return std::move(refusal.error);
    }
}

} // namespace pickray::io::detail
