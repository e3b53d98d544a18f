#include "common/values.hpp"
#include "common/workshop.hpp"

#include <cmath>
#include <limits>

namespace pickray::app::test {
namespace {

using Editing = Workshop;

Mat4 about(Vec3 pivot, const Mat4& change) { return translation(pivot) * change * translation(-pivot); }

TEST_F(Editing, StartsAsTheModelsAloneAreStaged) {
    const std::vector files{folder / "models/workshop.gltf", folder / "models/workshop.gltf"};
    const Stage plain = *load_stage(files, {.time = 0.25});
    const Editor editor = *Editor::open(files, {.time = 0.25});
    ASSERT_EQ(editor.stage().size(), plain.size());
    for (std::uint64_t i = 0; i < plain.size(); ++i) {
        EXPECT_EQ(editor.stage().pieces[i].object, plain.pieces[i].object);
        EXPECT_EQ(editor.stage().placement(i).transform, plain.placement(i).transform);
        EXPECT_EQ(editor.stage().id(i) < editor.stage().id(i / 2), plain.id(i) < plain.id(i / 2));
    }
    const Hit top = *editor.stage().scene.raycast(Ray{{-4.9, 0.1, 1}, {0, 0, -1}});
    EXPECT_EQ(editor.stage().material_at(top), "glass");
    EXPECT_FALSE(editor.has_unsaved_edits());
}

TEST_F(Editing, ChildrenFollowTheirParentOnce) {
    Editor editor = open();
    *editor.transform(Items{find(editor, "cup"), find(editor, "table"), find(editor, "table")},
                      translation({0, 20, 0}));
    EXPECT_TRUE(is_near(corners_of(editor, "cup"), {{10, 22, 0}, {12, 22, 0}, {10, 23, 0}}));
    EXPECT_EQ(picked_at(editor, 13.1, 20.1), "node 2");
    EXPECT_EQ(picked_at(editor, 13.1, 0.1), "");
    EXPECT_EQ(editor.tree()[find(editor, "cup")].edit, Edit{});
    EXPECT_EQ(editor.undo_label(), "Move");
}

TEST_F(Editing, NumbersGiveWhatTheSameNumbersInTheFileWould) {
    for (const std::size_t node : {0U, 1U, 4U, 5U, 6U, 8U, 9U, 10U}) {
        nlohmann::json changed = gltf;
        changed["nodes"][node].update(
            {{"translation", {1, 2, 3}}, {"rotation", {0.5, 0.5, 0.5, 0.5}}, {"scale", {2, -3, 0.5}}});
        write("changed.gltf", changed.dump());
        const Editor expected = open("changed.gltf");

        Editor editor = open();
        const ItemId edited = find(editor, gltf["nodes"][node]["name"]);
        *editor.set_numbers(edited, {{1, 2, 3}, {90, 0, 90}, {2, -3, 0.5}});
        for (ItemId item = 0; item < editor.tree().items().size(); ++item)
            EXPECT_TRUE(is_near(corners_of(editor, item), corners_of(expected, item))) << node << ", " << item;
        const TransformNumbers shown = editor.numbers(edited);
        EXPECT_TRUE(is_near({shown.position, shown.rotation, shown.scale}, {{1, 2, 3}, {90, 0, 90}, {2, -3, 0.5}}));
    }
}

TEST_F(Editing, NumbersAreTheFilesOwnAndTypedAnglesStay) {
    Editor editor = open();
    EXPECT_TRUE(
        is_near({editor.numbers(find(editor, "marker")).position, editor.numbers(find(editor, "sword")).scale,
                 editor.numbers(find(editor, "handle")).rotation, editor.numbers(find(editor, "bolts [2]")).position},
                {{1, 2, 3}, {1, -1, 1}, {0, 0, 2 * std::atan2(0.6, 0.8) / to_radians(1)}, {4, 0, 0}}));
    const ItemId handle = find(editor, "handle");
    *editor.set_numbers(handle, editor.numbers(handle));
    EXPECT_FALSE(editor.can_undo());
    *editor.set_numbers(handle, {{}, {0, 100, 0}});
    EXPECT_EQ(editor.numbers(handle).rotation, Vec3(0, 100, 0));
}

TEST_F(Editing, ATurnLeavesNoScaleOrShearBehind) {
    Editor editor = open();
    for (const char* label : {"cup", "sword", "bolts [1]"}) {
        *editor.transform(Items{find(editor, label)}, about({1, 2, 3}, rotation({1, 2, 3}, 1)));
        const Adjustment& adjustment = editor.tree()[find(editor, label)].edit.adjustment;
        EXPECT_EQ(adjustment.scale, Vec3(1, 1, 1));
        EXPECT_EQ(adjustment.shear, Vec3());
        EXPECT_EQ(editor.undo_label(), "Rotate");
    }
}

TEST_F(Editing, ASkinnedMeshMovesOnceWhateverCarriesIt) {
    const Mat4 change = about({1, 1, 0}, rotation({0, 0, 1}, 1)) * translation({3, 0, 0});
    for (const std::vector<std::string>& labels : std::vector<std::vector<std::string>>{{"body"},
                                                                                        {"hip"},
                                                                                        {"figure"},
                                                                                        {"workshop.gltf"},
                                                                                        {"body", "hip"},
                                                                                        {"figure", "hand"},
                                                                                        {"body", "sword"}}) {
        Editor editor = open();
        const Corners before = corners_of(editor, "body");
        Items items;
        for (const std::string& label : labels) items.push_back(find(editor, label));
        *editor.transform(items, change);
        EXPECT_TRUE(is_near(corners_of(editor, "body"), transformed(change, before))) << labels.back();
        const Vec3 inside = transform_point(change, {0.2, 11.2, 0});
        EXPECT_EQ(picked_at(editor, inside.x, inside.y), "body");
    }
}

TEST_F(Editing, AMeshAndItsSkeletonInTwoGroupsMoveOnce) {
    gltf["nodes"][6]["children"] = {8};
    gltf["nodes"][11]["children"] = {7};
    gltf["nodes"][7]["children"] = {12};
    write("apart.gltf", gltf.dump());
    Editor editor = open("apart.gltf");
    const Corners body = corners_of(editor, "body");
    const Corners window = corners_of(editor, "window");
    const Mat4 change = about({1, 1, 0}, rotation({0, 1, 1}, 1));
    *editor.transform(Items{find(editor, "figure"), find(editor, "marker")}, change);
    EXPECT_TRUE(is_near(corners_of(editor, "body"), transformed(change, body)));
    EXPECT_TRUE(is_near(corners_of(editor, "window"), transformed(change, window)));
}

TEST_F(Editing, EditsHoldUnderAnimation) {
    Editor editor = open();
    *editor.transform(Items{find(editor, "cup"), find(editor, "hand")}, translation({1, 0, 0}));
    *editor.transform(Items{find(editor, "table")}, about({10, 0, 0}, rotation({0, 0, 1}, to_radians(90))));
    *editor.set_animation(0, 0, 1);
    EXPECT_TRUE(is_near(corners_of(editor, "cup"), {{6, 1, 0}, {6, 3, 0}, {5, 1, 0}}));
    EXPECT_TRUE(is_near(corners_of(editor, "body"), {{0, 14, 0}, {2, 14, 0}, {0, 15, 0}}));
}

TEST_F(Editing, PlayingIsNoEditAndUndoingAMorphKeepsTheTime) {
    Editor editor = open();
    *editor.play(0, 0, 0);
    EXPECT_FALSE(editor.has_unsaved_edits());
    *editor.set_morph(find(editor, "body"), "tall", 0.5);
    *editor.play(0, 0, 1);
    EXPECT_EQ(picked_at(editor, 0.01, 15.4), "body");
    *editor.undo();
    EXPECT_TRUE(is_near(corners_of(editor, "body"), {{0, 14, 0}, {1, 14, 0}, {0, 15, 0}}));
    EXPECT_FALSE(editor.has_unsaved_edits());
}

TEST_F(Editing, HidingLockingAndIsolatingReachAllBelow) {
    Editor editor = open();
    const Items table{find(editor, "table")};
    *editor.transform(Items{find(editor, "bolts [0]")}, translation({10, 7, -1}));
    *editor.set_locked(table, true);
    EXPECT_EQ(picked_at(editor, 10.1, 2.1), "");
    *editor.transform(Items{find(editor, "cup")}, translation({1, 1, 1}));
    EXPECT_EQ(editor.undo_label(), "Lock");
    *editor.set_hidden(table, true);
    EXPECT_EQ(picked_at(editor, 10.1, 2.1), "bolts [0]");
    *editor.set_locked(table, false);
    *editor.show_all();
    EXPECT_EQ(picked_at(editor, 10.1, 2.1), "cup");

    *editor.isolate(table);
    EXPECT_EQ(picked_at(editor, 10.1, 2.1), "cup");
    EXPECT_EQ(picked_at(editor, -4.9, 0.1), "");
    *editor.remove(table);
    EXPECT_EQ(picked_at(editor, -4.9, 0.1), "window");
}

TEST_F(Editing, ACopyOfAFigureHasItsOwnSkeletonAndACopyOfItsMeshSharesIt) {
    Editor editor = open();
    const ItemId figure = editor.duplicate(Items{find(editor, "figure")})->front();
    const ItemId body = editor.duplicate(Items{find(editor, "body")})->front();
    const Corners before = corners_of(editor, "body");
    *editor.transform(Items{find(editor, "hip")}, translation({0, 0, 1}));
    EXPECT_TRUE(is_near(corners_of(editor, body), transformed(translation({0, 0, 1}), before)));
    const Items parts = editor.tree()[figure].children;
    EXPECT_TRUE(is_near(corners_of(editor, parts[0]), before));
    *editor.transform(Items{parts[1]}, translation({0, 0, 2}));
    EXPECT_TRUE(is_near(corners_of(editor, parts[0]), transformed(translation({0, 0, 2}), before)));
}

TEST_F(Editing, EachModelHasItsOwnMomentAndADeletedOneIsNotFramed) {
    Editor editor = open();
    const ItemId copy = editor.duplicate(Items{0})->front();
    *editor.transform(Items{copy}, translation({100, 0, 0}));
    *editor.set_animation(copy, 0, 1);
    EXPECT_EQ(picked_at(editor, 110.1, 4.1), "cup");
    EXPECT_EQ(picked_at(editor, 10.1, 2.1), "cup");
    *editor.remove(Items{copy});
    *editor.set_hidden(Items{0}, true);
    EXPECT_LT(editor.stage().bounds_to_frame(Fit::tight).upper.x, 20);
}

TEST_F(Editing, AGestureIsOneStepAndCountsFromItsStart) {
    Editor editor = open();
    const std::string before = state_of(editor);
    const Items cup{find(editor, "cup")};
    for (const bool cancelled : {true, false}) {
        editor.begin_gesture();
        const Items copy = *editor.duplicate(cup);
        for (int step = 1; step <= 3; ++step) *editor.transform(copy, translation({0, 0, step}));
        EXPECT_TRUE(
            is_near(corners_of(editor, copy[0]), transformed(translation({0, 0, 3}), corners_of(editor, "cup"))));
        EXPECT_TRUE(editor.has_unsaved_edits());
        if (cancelled) *editor.cancel_gesture();
        editor.end_gesture();
        EXPECT_EQ(editor.undo_label(), cancelled ? "" : "Duplicate");
        *editor.undo();
        EXPECT_EQ(state_of(editor), before);
        EXPECT_FALSE(editor.can_undo());
    }
}

TEST_F(Editing, TellsWhichPiecesChangedAndHow) {
    Editor editor = open();
    const auto changes = [&] {
        std::string text;
        for (const PieceChange& change : editor.take_changes()) {
            text += editor.tree().label(editor.tree().item_of(change.user_data)) + (change.moved ? " moved" : "") +
                    (change.bent ? " bent" : "") + ";";
        }
        return text;
    };
    EXPECT_EQ(changes(), "");
    *editor.transform(Items{find(editor, "hand")}, translation({1, 0, 0}));
    EXPECT_EQ(changes(), "body bent;sword moved;");
    *editor.transform(Items{find(editor, "figure")}, rotation({1, 1, 0}, 1));
    *editor.set_locked(Items{find(editor, "bolts [1]")}, true);
    EXPECT_EQ(changes(), "bolts [1];body moved;sword moved;");
}

TEST_F(Editing, BadValuesAreRefusedAndChangeNothing) {
    Editor editor = open();
    const Items table{find(editor, "table")};
    const double nan = std::numeric_limits<double>::quiet_NaN();
    *editor.set_numbers(0, {{}, {}, {1e60, 1, 1}});
    const std::string before = state_of(editor);
    EXPECT_FALSE(editor.transform(table, scaling({1, 0, 1})));
    EXPECT_FALSE(editor.transform(table, translation({nan, 0, 0})));
    EXPECT_FALSE(editor.set_numbers(table[0], {{}, {}, {1, 0, 1}}));
    EXPECT_FALSE(editor.set_numbers(table[0], {{}, {nan, 0, 0}}));
    EXPECT_FALSE(editor.set_numbers(table[0], {{}, {}, {1e60, 1, 1}}));
    EXPECT_FALSE(editor.set_morph(0, "short", 1));
    EXPECT_FALSE(editor.set_morph(0, "tall", nan));
    EXPECT_FALSE(editor.set_animation(0, 1, 0));
    EXPECT_EQ(state_of(editor), before);
    *editor.undo();
    EXPECT_EQ(state_of(editor), state_of(open()));
}

TEST_F(Editing, AFlatNodeMovesAndItsChildrenFollow) {
    gltf["nodes"][1]["scale"] = {2, 1, 0};
    write("flat.gltf", gltf.dump());
    Editor editor = open("flat.gltf");
    const Corners handle = corners_of(editor, "handle");
    const Mat4 change = rotation({1, 2, 3}, 1) * scaling({2, 3, 1});
    *editor.transform(Items{find(editor, "cup")}, change);
    EXPECT_TRUE(is_near(corners_of(editor, "handle"), transformed(change, handle)));
    EXPECT_FALSE(editor.transform(Items{find(editor, "handle")}, change));
}

} // namespace
} // namespace pickray::app::test
