#pragma once

#include "cli/process.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace cli_test {

/// Whether the program succeeded and printed the JSON Lines in `expected`, which is a JSON list with an element for
/// each line. Objects match on the keys given, lists whole and in order, and numbers with a point within `tolerance`.
testing::AssertionResult prints(const Outcome& outcome, const std::string& expected, double tolerance = 1e-6);

/// Whether the extended regular expression `pattern` matches some of `text`, in any letter case.
bool mentions(const std::string& text, const std::string& pattern);

/// Whether the program ended with `status`, printed nothing on standard output, and mentioned `pattern` in its message.
testing::AssertionResult refuses(const Outcome& outcome, int status, const std::string& pattern);

/// A rectangle facing +z, as two triangles that share the diagonal from its lower left corner.
struct Panel {
    float left = -1;
    float bottom = -1;
    float right = 1;
    float top = 1;
    float z = -5;
};

struct PanelNode {
    std::string name; ///< As it is written between JSON's quotes.
    std::vector<Panel> parts;
};

/// The camera flags under which the point (x, y, -5) is at the cursor (400 + 80 x, 400 - 80 y).
inline const std::string straight_on = " --eye 0,0,0 --target 0,0,-1 --fov 90 --size 800x800 --near 1 --far 100";

/// Runs pickray in a folder of its own.
class Cli : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::string read(const std::string& name) const;
    void write(const std::string& name, const std::string& bytes) const;
    void write_gltf(const std::string& name, const std::vector<PanelNode>& nodes) const;

    /// The arguments are the words of `command`.
    [[nodiscard]] Launch launch(const std::string& command) const;
    [[nodiscard]] Outcome run(const std::string& command) const;

private:
    std::filesystem::path folder_;
};

} // namespace cli_test
