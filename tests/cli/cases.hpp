#pragma once

#include <string>
#include <vector>

namespace cli_test {

/// A line of a file in cases/: a command, and either what it prints or how it is refused.
struct Case {
    std::string name;
    std::vector<std::string> arguments; ///< Paths are relative to cases/.
    std::string expected;               ///< For `prints`; empty for a refusal.
    double tolerance = 0;
    int status = 0;
    std::string error;   ///< The pattern for `refuses`.
    std::string or_says; ///< A warning or a refusal that matches this pattern will do in place of the answer.
};

std::vector<Case> read_cases(const std::string& file);

} // namespace cli_test
