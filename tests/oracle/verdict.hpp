#pragma once

#include <pickray/region.hpp>

// Each judge gives what is wrong with an answer, or nothing. Unclear cases are judged too: an answer must have every
// sure crossing, and may have the others.

#include "oracle/crossings.hpp"

#include <optional>
#include <string>
#include <vector>

namespace oracle {

std::string judge_nearest(const std::vector<Crossing>& expected, const std::optional<pr::Hit>& answer);
std::string judge_all(const std::vector<Crossing>& expected, const std::vector<pr::Hit>& answer);
std::string judge_any(const std::vector<Crossing>& expected, bool answer);

/// No two scenes share an id, but those that had the same edits share this part of it.
std::uint64_t slot_of(pr::ObjectId id);

/// Whether every member is exactly equal, with objects compared by `slot_of`.
bool identical(const pr::Hit& a, const pr::Hit& b);
bool identical(const std::optional<pr::Hit>& a, const std::optional<pr::Hit>& b);
bool identical(const std::vector<pr::Hit>& a, const std::vector<pr::Hit>& b);
bool identical(const std::vector<pr::Selected>& a, const std::vector<pr::Selected>& b);

/// For messages, at full precision.
std::string text(Point point);
std::string text(const pr::Ray& ray);
std::string text(const pr::Hit& hit);

/// Counts cases, so that a test can show that it did not pass for want of hits or of clear answers.
struct Tally {
    std::size_t cases = 0;
    std::size_t clear = 0;
    std::size_t hits = 0;

    void count(const std::vector<Crossing>& expected) {
        ++cases;
        if (is_clear(expected)) ++clear;
        if (!expected.empty()) ++hits;
    }
    [[nodiscard]] double clear_share() const { return static_cast<double>(clear) / static_cast<double>(cases); }
    [[nodiscard]] double hit_share() const { return static_cast<double>(hits) / static_cast<double>(cases); }
};

} // namespace oracle
