#pragma once

#include "oracle/scenes.hpp"
#include "oracle/verdict.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace property {

using oracle::Point;
using oracle::Random;
using oracle::Site;
using oracle::World;

enum class Built { cold, partly, fully };

/// One of the ways to create a mesh, all of which must give the same answers. It is an `oracle::MeshMaker`.
struct Way {
    std::string_view instruction_set;
    pr::Tuning tuning = pr::Tuning::balanced;
    Built built = Built::cold;
    pr::Storage storage = pr::Storage::copy;

    pr::Result<pr::Mesh> operator()(pr::MeshDesc desc) const;
};

/// Each instruction set that runs here, under both tunings: cold, partly built and prepared.
std::vector<oracle::MeshMaker> every_way();
/// A third of those, with each instruction set and tuning once. Any three turns in a row cover them all.
std::vector<oracle::MeshMaker> some_ways(std::size_t turn);

/// Runs `body` on `usual` seeds, scaled by PICKRAY_TEST_SCALE to no fewer than `least`, and names the first that fails.
void for_seeds(std::size_t usual, const std::function<void(Random&)>& body, std::size_t least = 3);

/// Judges the nearest hit, all hits and any hit by the oracle, and requires them to be identical in every scene.
testing::AssertionResult agrees(const World& world, const pr::Ray& ray, const pr::Filter& filter, oracle::Tally& tally);
testing::AssertionResult agrees(const World& world, const pr::Camera& camera, pr::Vec2 cursor, const pr::Filter& filter,
                                oracle::Tally& tally);

/// `agrees` for `count` random rays and cursors, with random filters.
testing::AssertionResult agrees_at_random(const World& world, Random& random, const Site& site, std::size_t count,
                                          oracle::Tally& tally);

/// Fails a run in which too few cases had one right answer, or too few hit anything.
void expect_telling(const oracle::Tally& tally, double clear_share = 0.93, double hit_share = 0.5);

} // namespace property
