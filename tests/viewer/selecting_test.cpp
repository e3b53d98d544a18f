// Edges and vertices, the brush, the search, and "Why not?".
#include "viewer/driver.hpp"

#include <gtest/gtest.h>

#include <set>

namespace pickray::viewer {
namespace {

using targets::chair_name;
using targets::cursor_over;
using Places = std::set<std::array<float, 2>>;

/// The x and y of the selected vertices, and of the ends of the selected edges.
Places selected_places(const Driver& driver) {
    Places places;
    for (const Selected& item : driver.document().elements.items()) {
        std::vector<std::uint32_t> vertices = item.vertices;
        for (const auto& edge : item.edges) vertices.insert(vertices.end(), edge.begin(), edge.end());
        for (const std::uint32_t vertex : vertices) {
            const auto& position = driver.document().world.pieces()[item.user_data].part->positions[vertex];
            places.insert({position[0], position[1]});
        }
    }
    return places;
}

TEST(Vertices, AClickTakesTheNearestAndABoxThoseThatAreSeen) {
    Driver driver;
    driver.press('4');
    driver.click(cursor_over({7, 4, 0}) + Vec2{-3, 4});
    driver.click(cursor_over({10, 8, 0}) + Vec2{-3, 4}, shift);
    EXPECT_EQ(selected_places(driver), (Places{{7, 4}, {10, 8}}));
    EXPECT_EQ(driver.numbers("select", "vertices"), std::vector{2.0});
    driver.click(cursor_over(targets::chair));
    EXPECT_EQ(selected_places(driver), Places{});

    const std::vector<Vec2> box{cursor_over({-2, 4, 0}), cursor_over({0.7, 0.1, 0})};
    driver.press('B');
    driver.drag(box);
    EXPECT_EQ(selected_places(driver), (Places{{-1, 3}, {0.5, 1.5}}));
    driver.press('X');
    driver.drag(box);
    EXPECT_EQ(selected_places(driver), (Places{{-1, 3}, {0.5, 1.5}, {-1, 1}, {0.5, 1}}));
}

TEST(Edges, AreThoseOfThePolygonsAndNotTheirDiagonals) {
    Driver driver;
    driver.press('3');
    driver.click(cursor_over({7, 6, 0}) + Vec2{4, 0});
    EXPECT_EQ(selected_places(driver), (Places{{7, 4}, {7, 8}}));
    driver.click(cursor_over(targets::chair));
    EXPECT_EQ(selected_places(driver), Places{});
    driver.press('L');
    driver.drag({cursor_over({6, 3.5, 0}), cursor_over({11, 3.5, 0}), cursor_over({11, 9, 0}), cursor_over({6, 9, 0})});
    EXPECT_EQ(driver.numbers("select", "edges"), std::vector{4.0});
    EXPECT_EQ(driver.names("select"), Names{chair_name});
}

TEST(Brush, TakesAllAlongItsStrokeAndControlTakesAway) {
    Driver driver;
    driver.press('4');
    driver.press('D');
    // One quick move, with no report near either vertex.
    driver.drag({cursor_over({5.8, 4.3, 0}), cursor_over({12, 4.3, 0})});
    EXPECT_EQ(selected_places(driver), (Places{{7, 4}, {10, 4}}));
    EXPECT_EQ(driver.count("select"), 1U);
    driver.click(cursor_over({10, 4.5, 0}), control);
    EXPECT_EQ(selected_places(driver), (Places{{7, 4}}));

    const Vec2 beside = cursor_over({10, 9, 0}); // By 30 pixels, and the radius is 24.
    driver.click(beside, shift);
    EXPECT_EQ(selected_places(driver), (Places{{7, 4}}));
    for (int i = 0; i < 2; ++i) driver.press('6');
    driver.click(beside, shift);
    EXPECT_EQ(selected_places(driver), (Places{{7, 4}, {10, 8}}));
}

TEST(Brush, EscapeBringsTheSelectionBack) {
    Driver driver;
    driver.click(cursor_over(targets::ring));
    driver.press('D');
    const Vec2 start = cursor_over(targets::chair);
    driver.send({MouseChanged{start, MouseButton::left, true}, MouseMoved{start + Vec2{20, 0}}});
    EXPECT_EQ(driver.selected(), Names{chair_name});
    driver.press(Key::escape);
    EXPECT_EQ(driver.selected(), Names{"ring"});
}

TEST(Search, SelectsItsMatchesByEnterOrItsButton) {
    Driver driver;
    driver.press('F', control);
    driver.type("hi");
    driver.press(Key::enter);
    EXPECT_EQ(driver.names("selection"), (Names{"behind", "hidden"}));
    driver.press('F', control);
    driver.type("IRE");
    driver.click_widget("contents", {"###matches"}, 0.85);
    EXPECT_EQ(driver.names("selection"), Names{"wire"});
}

TEST(Search, EscapeInItsFieldListsEverythingAgain) {
    Driver driver;
    driver.press('F', control);
    driver.type("wire");
    driver.send({KeyPressed{Key::enter}, KeyPressed{Key::character, 'F', control}, KeyPressed{Key::escape}});
    EXPECT_EQ(driver.selected(), Names{"wire"});
    driver.click(row_cursor(1));
    EXPECT_EQ(driver.selected(), Names{"ring"});
}

TEST(WhyNot, AnswersForTheCursorInTheOutlinersWords) {
    Driver driver;
    driver.click(row_cursor(2));
    driver.press('W');
    const auto why_at = [&](Vec3 place) {
        driver.move(cursor_over(place));
        return driver.document().inquiry.value().answer.value();
    };
    EXPECT_EQ(why_at(targets::hole).reason, Reason::picked);
    EXPECT_EQ(why_at(targets::nothing).reason, Reason::missed);
    EXPECT_EQ(why_at(targets::ring_over_behind).reason, Reason::occluded);
    EXPECT_NE(why_at(targets::ring_over_behind).message.find("'ring'"), std::string::npos);

    driver.click(row_cursor(1, -24));
    EXPECT_EQ(why_at(targets::ring_over_behind).message, "It is behind 'ring', which is locked.");
    driver.press('L', control);
    EXPECT_EQ(why_at(targets::hole).message, "It is locked in the outliner.");
    driver.press('H', control);
    EXPECT_EQ(why_at(targets::hole).message, "It is hidden in the outliner.");
    driver.press(Key::escape);
    EXPECT_FALSE(driver.document().inquiry);
    EXPECT_EQ(driver.selected(), Names{"behind"});
}

} // namespace
} // namespace pickray::viewer
