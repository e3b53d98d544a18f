#include "cli/cases.hpp"
#include "cli/fixture.hpp"

namespace cli_test {
namespace {

std::string without(std::string text, const std::string& piece) {
    for (std::size_t at = 0; (at = text.find(piece)) != std::string::npos;) text.erase(at, piece.size());
    return text;
}

bool says_so_instead(const Case& one, const Outcome& outcome) {
    if (one.or_says.empty() || (outcome.status != 0 && outcome.status != 1)) return false;
    return mentions(without(outcome.errors, one.arguments.at(1)), one.or_says);
}

void check(const Case& one) {
    SCOPED_TRACE(one.name);
    Launch launch{.arguments = one.arguments, .folder = PICKRAY_CASES, .memory_cap = std::size_t{2} << 30};
    launch.arguments.emplace_back("--json");
    Outcome outcome = Process(launch).finish();
    if (!one.expected.empty()) {
        if (says_so_instead(one, outcome)) return;
        EXPECT_TRUE(prints(outcome, one.expected, one.tolerance));
        return;
    }
    // The cause must stand in the message itself, not just in a name such as empty.obj.
    const std::string file = std::filesystem::path(one.arguments.at(1)).filename().string();
    if (one.status == 1) {
        EXPECT_NE(outcome.errors.find(file), std::string::npos) << outcome.errors;
    }
    outcome.errors = without(outcome.errors, file);
    EXPECT_TRUE(refuses(outcome, one.status, one.error));
}

void check_all(const std::string& file) {
    const std::vector<Case> cases = read_cases(file);
    ASSERT_FALSE(cases.empty()) << file;
    for (const Case& one : cases) check(one);
}

TEST(Acceptance, ClicksAreRightUnderEveryCameraConvention) { check_all("click.jsonl"); }
TEST(Acceptance, PicksFollowPosesCutOutsAndClipPlanes) { check_all("drawn.jsonl"); }
TEST(Acceptance, RadiiSnapsAndRegionsFindWhatTheyShould) { check_all("select.jsonl"); }
TEST(Acceptance, OddFilesLoadAndBrokenOnesAreRefusedInTwoGigabytes) { check_all("files.jsonl"); }
TEST(Acceptance, ExportersSlipsAndRareFeaturesAreReadRightlyOrNamed) { check_all("reports.jsonl"); }
TEST(Acceptance, TheOutlineOfACutAttractsSnaps) { check_all("sections.jsonl"); }

TEST(Acceptance, OnlyAMessageThatNamesTheCauseStandsForAnAnswer) {
    const Case one{.arguments = {"info", "hole.dae"}, .or_says = R"(\bholes?\b)"};
    EXPECT_TRUE(says_so_instead(one, {0, "{}", "warning: hole.dae: Holes are filled"}));
    EXPECT_TRUE(says_so_instead(one, {1, "", "hole.dae: a polygon has a hole"}));
    EXPECT_FALSE(says_so_instead(one, {1, "", "hole.dae: the whole file is bad"}));
    EXPECT_FALSE(says_so_instead(one, {-6, "", "a hole"}));
    EXPECT_FALSE(says_so_instead({.arguments = one.arguments}, {1, "", "a hole"}));
}

TEST(Acceptance, TheComparisonNoticesEachKindOfDifference) {
    const Outcome outcome{0, R"({"a":[1,2.5],"b":"x"})", ""};
    EXPECT_TRUE(prints(outcome, R"([{"a":[1,2.5001]}])", 1e-3));
    for (const char* other : {R"([{"a":[1,2.6]}])", R"([{"a":[1]}])", R"([{"b":"y"}])", R"([{"c":null}])", "[{},{}]"}) {
        EXPECT_FALSE(prints(outcome, other, 1e-3)) << other;
    }
}

} // namespace
} // namespace cli_test
