#include "common/workshop.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>

// Random sessions, held against plain arithmetic and against a list of all the states that they went through.
namespace pickray::app::test {
namespace {

class Session {
public:
    Session(Editor opened, unsigned seed) : editor(std::move(opened)), random_(seed) {}

    std::size_t below(std::size_t count) { return random_() % count; }

    void edit() {
        const Items items = some_items();
        if (items.empty()) return add_model();
        const ItemId one = items[0];
        switch (below(12)) {
        case 0: return *editor.set_hidden(items, below(2) == 0);
        case 1: return *editor.set_locked(items, below(3) == 0);
        case 2: return *editor.isolate(below(2) == 0 ? items : Items{});
        case 3: return *editor.remove({&one, 1});
        case 4:
        case 5: ASSERT_TRUE(editor.duplicate({&one, 1})); return;
        case 6: return *editor.set_morph(one, "tall", below(3) == 0 ? std::nullopt : std::optional(number()));
        case 7:
            return *editor.set_animation(one, below(3) == 0 ? std::nullopt : std::optional<std::size_t>(0), number());
        case 8:
            ASSERT_NE(static_cast<bool>(editor.set_numbers(one, {vector(), 200 * vector(), factors()})),
                      editor.tree()[one].inherited.locked);
            return;
        case 9:
            return below(4) == 0 ? add_model() : below(2) == 0 ? *editor.show_all() : *editor.reset_transform(items);
        default: return move(items);
        }
    }

    Editor editor;

private:
    double number() { return static_cast<double>(below(2001)) / 1000 - 1; }
    Vec3 vector() { return {number(), number(), number()}; }
    Vec3 factors() { return {1.5 + number(), (below(4) == 0 ? -1 : 1) * (1.2 + number() / 2), 1 + number() / 2}; }

    Items living() const {
        Items all;
        for (const Source& source : editor.tree().sources()) {
            const Items own = editor.tree().subtree(source.root);
            all.insert(all.end(), own.begin(), own.end());
        }
        return all;
    }

    Items some_items() {
        const Items all = living();
        Items some;
        for (std::size_t count = 1 + below(3); count > 0 && !all.empty(); --count)
            some.push_back(all[below(all.size())]);
        return some;
    }

    void add_model() {
        ASSERT_TRUE(editor.add(editor.tree().sources()[0].path, io::Model(editor.stage().models[0].model)));
    }

    // What is not skinned moves by the change if it is below something chosen that is not locked, and else not at all.
    void move(const Items& items) {
        const ItemTree& tree = editor.tree();
        const Mat4 change = translation(5 * vector()) * rotation(vector() + Vec3{0, 0, 2}, 3 * number()) *
                            scaling(below(2) == 0 ? factors() : Vec3{1, 1, 1});
        std::map<ItemId, Corners> expected;
        for (const ItemId item : living()) {
            bool moves = false;
            for (std::optional<ItemId> at = item; at; at = tree[*at].parent)
                moves = moves || (std::count(items.begin(), items.end(), *at) > 0 && !tree[*at].inherited.locked);
            if (tree.joints(item).empty())
                expected[item] = transformed(moves ? change : Mat4{}, corners_of(editor, item));
        }
        *editor.transform(items, change);
        for (const auto& [item, corners] : expected) ASSERT_TRUE(is_near(corners_of(editor, item), corners, 1e-7));
    }

    std::mt19937 random_;
};

unsigned session_count() {
    const char* scale = std::getenv("PICKRAY_TEST_SCALE");
    return std::max(2U, static_cast<unsigned>(30 * (scale ? std::strtod(scale, nullptr) : 1)));
}

using Sessions = Workshop;

TEST_F(Sessions, UndoAndRedoGiveBackEveryStateExactly) {
    for (unsigned seed = 0; seed < session_count(); ++seed) {
        SCOPED_TRACE(seed);
        Session session(open(), seed);
        Editor& editor = session.editor;
        std::vector<std::string> states{state_of(editor)};
        std::size_t at = 0;
        std::optional<std::size_t> saved = 0;
        for (int step = 0; step < 50; ++step) {
            const std::size_t choice = session.below(10);
            if (choice < 2) {
                ASSERT_EQ(editor.can_undo(), at > 0);
                *editor.undo();
                at -= at > 0 ? 1 : 0;
            } else if (choice == 2) {
                ASSERT_EQ(editor.can_redo(), at + 1 < states.size());
                *editor.redo();
                at = std::min(at + 1, states.size() - 1);
            } else if (choice == 3) {
                editor.begin_gesture();
                session.edit();
                *editor.cancel_gesture();
            } else if (choice == 4) {
                *editor.save(folder / "scene.pickray", {});
                saved = at;
            } else {
                // The label shows whether the step was kept, as one that changes nothing is not.
                const std::string label = std::to_string(step);
                editor.begin_gesture(label);
                session.edit();
                editor.end_gesture();
                if (editor.undo_label() == label) {
                    if (saved > at) saved.reset();
                    states.resize(++at);
                    states.push_back(state_of(editor));
                }
            }
            ASSERT_EQ(state_of(editor), states[at]) << "step " << step;
            ASSERT_EQ(editor.has_unsaved_edits(), saved != at) << "step " << step;
        }
    }
}

TEST_F(Sessions, WhatIsSavedOpensAsItWasAndIsSavedTheSameAgain) {
    for (unsigned seed = 0; seed < session_count(); ++seed) {
        SCOPED_TRACE(seed);
        Session session(open(), 1000 + seed);
        for (int round = 0; round < 3; ++round) {
            for (int step = 0; step < 12; ++step) session.edit();
            *session.editor.undo();
            *session.editor.save(folder / "first.pickray", {});
            Editor again = open("first.pickray");
            ASSERT_EQ(again.warnings(), std::vector<std::string>{});
            ASSERT_EQ(state_of(again), state_of(session.editor));
            *again.save(folder / "second.pickray", {});
            ASSERT_EQ(read("second.pickray"), read("first.pickray"));
            if (!again.tree().sources().empty()) session.editor = std::move(again);
        }
    }
}

} // namespace
} // namespace pickray::app::test
