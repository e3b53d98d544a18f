#include "common/edit/editor.hpp"

#include <algorithm>

namespace pickray::app {
namespace {

bool same_morphs(const io::Moment& a, const io::Moment& b) {
    return std::equal(a.morphs.begin(), a.morphs.end(), b.morphs.begin(), b.morphs.end(),
                      [](const auto& x, const auto& y) { return x.name == y.name && x.weight == y.weight; });
}

} // namespace

Result<> Editor::exchange(MomentChange& change) {
    const io::Moment before = tree_.model_of(change.root)->moment;
    const io::Moment& clock = change.of_morphs ? before : change.moment;
    Result<> set = tree_.set_moment(change.root,
                                    {clock.animation, clock.time, (change.of_morphs ? change.moment : before).morphs});
    if (set) change.moment = before;
    return set;
}

Result<> Editor::exchange(Step& step) {
    Result<> outcome;
    std::size_t done = 0;
    for (; done < step.moments.size(); ++done) {
        outcome = exchange(step.moments[done]);
        if (!outcome) break;
    }
    if (outcome) outcome = tree_.exchange(step.edits);
    // The scene has just held these moments.
    while (!outcome && done > 0) *exchange(step.moments[--done]);
    return outcome;
}

bool Editor::open_step_changes_anything() const {
    const auto edit_differs = [&](const auto& before) { return tree_[before.first].edit != before.second; };
    const auto moment_differs = [&](const MomentChange& before) {
        const io::Moment& now = tree_.model_of(before.root)->moment;
        return before.of_morphs ? !same_morphs(now, before.moment)
                                : now.animation != before.moment.animation || now.time != before.moment.time;
    };
    return std::any_of(open_step_.edits.begin(), open_step_.edits.end(), edit_differs) ||
           std::any_of(open_step_.moments.begin(), open_step_.moments.end(), moment_differs);
}

void Editor::close_step() {
    if (open_step_changes_anything()) {
        steps_.resize(done_++);
        open_step_.serial = ++serials_;
        steps_.push_back(std::move(open_step_));
    }
    open_step_ = {};
    // Clearing would keep the buckets of the largest step so far, and visit them all at every later one.
    remembered_ = std::unordered_set<ItemId>();
    moved_.clear();
    movers_.clear();
}

void Editor::remember(const char* label, const Edits& before) {
    for (const auto& entry : before) {
        if (remembered_.insert(entry.first).second) open_step_.edits.push_back(entry);
    }
    if (open_step_.label.empty() && open_step_changes_anything()) open_step_.label = label;
    if (!in_gesture_) close_step();
}

Result<> Editor::apply(const char* label, Edits edits) {
    Result<> applied = tree_.exchange(edits);
    if (applied) remember(label, edits);
    return applied;
}

Result<> Editor::apply(const char* label, MomentChange change) {
    if (Result<> applied = exchange(change); !applied) return applied;
    std::vector<MomentChange>& moments = open_step_.moments;
    const auto is_alike = [&](const MomentChange& other) {
        return other.root == change.root && other.of_morphs == change.of_morphs;
    };
    if (std::none_of(moments.begin(), moments.end(), is_alike)) moments.push_back(std::move(change));
    remember(label, {});
    return {};
}

// Before it was made, a thing was as good as deleted.
Result<> Editor::apply_drafts(const char* label, std::span<const ItemId> tops) {
    Edits before;
    for (const ItemId top : tops) before.emplace_back(top, tree_[top].edit).second.marks.deleted = true;
    Result<> staged = tree_.stage_drafts();
    if (staged) remember(label, before);
    return staged;
}

void Editor::begin_gesture(std::string label) {
    close_step();
    open_step_.label = std::move(label);
    in_gesture_ = true;
}

void Editor::end_gesture() {
    in_gesture_ = false;
    close_step();
}

Result<> Editor::cancel_gesture() {
    Result<> undone = exchange(open_step_);
    if (undone) open_step_ = {};
    end_gesture();
    return undone;
}

Result<> Editor::undo() {
    if (!can_undo()) return {};
    Result<> undone = exchange(steps_[done_ - 1]);
    if (undone) --done_;
    return undone;
}

Result<> Editor::redo() {
    if (!can_redo()) return {};
    Result<> redone = exchange(steps_[done_]);
    if (redone) ++done_;
    return redone;
}

bool Editor::has_unsaved_edits() const { return saved_serial_ != serial() || open_step_changes_anything(); }

} // namespace pickray::app
