// All that the tests do with JSON, so that its library is compiled once.
#include "cli/cases.hpp"
#include "cli/fixture.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>
#include <sstream>

namespace cli_test {
namespace {

using Json = nlohmann::json;

/// Empty if they match; otherwise the path to the first difference, and what it is.
std::string difference(const Json& want, const Json& got, double tolerance) {
    const bool both_objects = want.is_object() && got.is_object();
    if (both_objects || (want.is_array() && got.is_array() && want.size() == got.size())) {
        std::size_t index = 0;
        for (const auto& item : want.items()) {
            const std::string path = "/" + item.key();
            if (both_objects && !got.contains(item.key())) return path + " is missing";
            const std::string inner =
                difference(item.value(), both_objects ? got[item.key()] : got[index++], tolerance);
            if (!inner.empty()) return path + inner;
        }
        return "";
    }
    const bool close =
        want.is_number_float() && got.is_number() && std::abs(want.get<double>() - got.get<double>()) <= tolerance;
    return close || want == got ? "" : ": expected " + want.dump() + ", got " + got.dump();
}

} // namespace

testing::AssertionResult prints(const Outcome& outcome, const std::string& expected, double tolerance) {
    if (outcome.status != 0)
        return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.errors;
    Json lines = Json::array();
    std::istringstream out(outcome.out);
    for (std::string line; std::getline(out, line);) lines.push_back(Json::parse(line));
    const std::string found = difference(Json::parse(expected), lines, tolerance);
    return found.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << found << "\n" << outcome.out;
}

std::vector<Case> read_cases(const std::string& file) {
    std::vector<Case> cases;
    std::ifstream lines(PICKRAY_CASES "/" + file);
    for (std::string line; std::getline(lines, line);) {
        const Json json = Json::parse(line);
        cases.push_back({json.at("name").get<std::string>(), json.at("args").get<std::vector<std::string>>(),
                         json.contains("expect") ? json["expect"].dump() : "", json.value("tolerance", 1e-4),
                         json.value("exit", 0), json.value("error", ""), json.value("or_says", "")});
    }
    return cases;
}

} // namespace cli_test
