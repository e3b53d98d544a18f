// Where `render` puts its picture, and what is left when it cannot.
#include "cli/fixture.hpp"

#include <unistd.h>

#include <csignal>
#include <set>

namespace cli_test {
namespace {

namespace fs = std::filesystem;

class Output : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        ASSERT_EQ(run(draw + "out.png").status, 0);
        picture = read("out.png");
        ASSERT_GT(picture.size(), 1000U);
        write("out.png", "earlier");
    }

    /// With room for only a part of the picture.
    [[nodiscard]] Outcome run_cramped(const std::string& file, bool interrupted = false) const {
        Launch cramped = launch(draw + file);
        cramped.file_cap = 500;
        cramped.ends_at_file_cap = interrupted;
        return Process(cramped).finish();
    }

    [[nodiscard]] std::set<fs::path> files() const {
        std::set<fs::path> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder())) names.insert(entry.path().filename());
        return names;
    }

    const std::string draw = "render --size 64x48 -o ";
    std::string picture;
};

TEST_F(Output, AFailureLeavesTheEarlierPictureAndNothingElse) {
    EXPECT_TRUE(refuses(run(draw + "out.png gone.obj"), 1, "gone.obj"));
    EXPECT_TRUE(refuses(run_cramped("out.png"), 1, "out.png: cannot write.*too large"));
    EXPECT_TRUE(refuses(run_cramped("new.png"), 1, "new.png: cannot write.*too large"));
    EXPECT_EQ(run_cramped("out.png", true).status, -SIGXFSZ);
    EXPECT_EQ(read("out.png"), "earlier");
    EXPECT_EQ(files(), std::set<fs::path>{"out.png"});
}

TEST_F(Output, ThePictureKeepsThePermissionsOfTheEarlierOne) {
    constexpr fs::perms chosen = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(folder() / "out.png", chosen);
    EXPECT_EQ(run(draw + "out.png").status, 0);
    EXPECT_EQ(read("out.png"), picture);
    EXPECT_EQ(fs::status(folder() / "out.png").permissions(), chosen);
}

TEST_F(Output, OnlyWhoMayWriteToTheEarlierPictureReplacesIt) {
    fs::permissions(folder() / "out.png", fs::perms::owner_read);
    const bool allowed = access((folder() / "out.png").c_str(), W_OK) == 0; // As root is.
    EXPECT_EQ(run(draw + "out.png").status, allowed ? 0 : 1);
    EXPECT_EQ(read("out.png"), allowed ? picture : "earlier");
}

TEST_F(Output, APictureInAReadOnlyFolderIsWrittenInPlace) {
    fs::permissions(folder(), fs::perms::owner_write, fs::perm_options::remove);
    EXPECT_EQ(run(draw + "out.png").status, 0);
    fs::permissions(folder(), fs::perms::owner_write, fs::perm_options::add);
    EXPECT_EQ(read("out.png"), picture);
}

TEST_F(Output, SymbolicLinksAreFollowedAndKept) {
    fs::create_directory(folder() / "links");
    for (const std::string name : {"out.png", "new.png"}) {
        fs::create_symlink("../" + name, folder() / "links" / name);
        EXPECT_EQ(run(draw + "links/" + name).status, 0);
        EXPECT_TRUE(fs::is_symlink(folder() / "links" / name));
        EXPECT_EQ(run_cramped("links/" + name).status, 1);
        EXPECT_EQ(read(name), picture);
    }
    fs::create_symlink("loop", folder() / "loop");
    EXPECT_TRUE(refuses(run(draw + "loop"), 1, "loop: cannot write.*links"));
}

TEST_F(Output, AFileWithTwoNamesKeepsBoth) {
    fs::create_hard_link(folder() / "out.png", folder() / "twin.png");
    EXPECT_EQ(run_cramped("out.png").status, 1);
    EXPECT_EQ(read("twin.png"), "earlier");
    for (const std::string& earlier : {std::string("shorter"), picture + "longer"}) {
        write("out.png", earlier);
        EXPECT_EQ(run(draw + "out.png").status, 0);
        EXPECT_EQ(read("twin.png"), picture);
    }
}

TEST_F(Output, StandardOutputGetsThePictureAlone) { EXPECT_EQ(run(draw + "/dev/stdout").out, picture); }

} // namespace
} // namespace cli_test
