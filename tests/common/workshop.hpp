#pragma once

#include "common/edit/editor.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pickray::app::test {

using Corners = std::vector<Vec3>;
using Items = std::vector<ItemId>;

/// A folder of its own, which holds models/workshop.gltf. All its meshes are the triangle (0, 0), (1, 0), (0, 1):
///
///     table (10, 0)  > cup (0, 2), twice as wide > handle;  two without names, at (3, 0) and (5, 0)
///     bolts (0, -5)  > three instances, 2 apart
///     figure (0, 10) > body, skinned;  hip (0, 1) > hand (1, 0) > sword (2, 0), mirrored
///     marker, which is empty;  window (-5, 0), of wood under glass
///
/// The animation "lift" takes the cup and the hip from (0, 2) to (0, 4). The morph "tall" raises the body's top by 1.
class Workshop : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    [[nodiscard]] std::string read(const std::filesystem::path& name) const;
    void write(const std::filesystem::path& name, const std::string& bytes) const;
    [[nodiscard]] Result<Editor> try_open(const std::filesystem::path& name, const SceneFlags& flags = {}) const;
    [[nodiscard]] Editor open(const std::filesystem::path& name = "models/workshop.gltf") const {
        return *try_open(name);
    }

    std::filesystem::path folder;
    nlohmann::json gltf; ///< The model, to be changed and written again.
};

/// The first item with that label that is not deleted. Throws if there is none.
ItemId find(const Editor& editor, const std::string& label);

/// Of the item's own pieces: morphed, skinned and placed by plain arithmetic.
Corners corners_of(const Editor& editor, ItemId item);
Corners corners_of(const Editor& editor, const std::string& label);
Corners transformed(const Mat4& change, Corners corners);
testing::AssertionResult is_near(const Corners& actual, const Corners& expected, double tolerance = 1e-9);

/// The label of what a click straight down on (x, y) selects, or nothing.
std::string picked_at(const Editor& editor, double x, double y);

/// All that can be seen of the items that are not deleted, exactly, in the outliner's order.
std::string state_of(const Editor& editor);

} // namespace pickray::app::test
