#include <pickray/selection.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

namespace pickray {
namespace {

/// Calls `action` with the primitives of all the `entries`, then with their vertices, their edges and their faces.
template <class Action, class... Entries> void for_each_list(const Action& action, Entries&... entries) {
    action(entries.primitives...);
    action(entries.vertices...);
    action(entries.edges...);
    action(entries.faces...);
}

bool is_whole(const Selected& entry) {
    bool whole = true;
    for_each_list([&whole](const auto& list) { whole = whole && list.empty(); }, entry);
    return whole;
}

Selected whole_of(const Selected& entry) { return {entry.object, entry.user_data, {}}; }

/// One entry for each object, ascending, with ascending lists. An object named whole stays whole.
std::vector<Selected> tidied(std::span<const Selected> items) {
    std::vector<const Selected*> order;
    for (const Selected& item : items) {
        if (item.object) order.push_back(&item);
    }
    std::sort(order.begin(), order.end(), [](const Selected* a, const Selected* b) {
        return a->object != b->object ? a->object < b->object : a < b;
    });

    const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    std::vector<Selected> result;
    for (const Selected* item : order) {
        if (result.empty() || result.back().object != item->object) {
            result.push_back(*item);
            continue;
        }
        Selected& entry = result.back();
        if (item->user_data != 0) entry.user_data = item->user_data;
        if (is_whole(entry) || is_whole(*item)) {
            entry = whole_of(entry);
        } else {
            for_each_list(append, entry, *item);
        }
    }
    const auto sort_out = [](auto& list) {
        if (!std::is_sorted(list.begin(), list.end())) std::sort(list.begin(), list.end());
        list.erase(std::unique(list.begin(), list.end()), list.end());
    };
    for (Selected& entry : result) {
        for (auto& [lower, upper] : entry.edges) {
            if (upper < lower) std::swap(lower, upper);
        }
        for_each_list(sort_out, entry);
    }
    return result;
}

/// Only the stretch of `held` that `given` spans is looked at, unless all is replaced.
template <class List> void edit_list(SelectMode mode, List& held, const List& given, List& added, List& removed) {
    const bool replaces = mode == SelectMode::replace;
    if (given.empty() && !replaces) return;
    const auto first = replaces ? held.begin() : std::lower_bound(held.begin(), held.end(), given.front());
    const auto last = replaces ? held.end() : std::upper_bound(first, held.end(), given.back());
    if (mode != SelectMode::subtract) {
        std::set_difference(given.begin(), given.end(), first, last, std::back_inserter(added));
    }
    if (replaces) {
        std::set_difference(first, last, given.begin(), given.end(), std::back_inserter(removed));
    } else if (mode != SelectMode::add) {
        std::set_intersection(first, last, given.begin(), given.end(), std::back_inserter(removed));
    }
    List kept;
    std::set_difference(first, last, removed.begin(), removed.end(), std::back_inserter(kept));
    const auto gap = held.insert(held.erase(first, last), kept.size() + added.size(), typename List::value_type{});
    std::merge(kept.begin(), kept.end(), added.begin(), added.end(), gap);
}

/// Notes in `change` what becomes of an object that is held. False if it is held no longer.
bool edit_held(SelectMode mode, Selected& held, Selected given, SelectionChange& change) {
    if (given.user_data != 0) held.user_data = given.user_data;
    given.user_data = held.user_data;
    if (!is_whole(held) && !is_whole(given)) {
        Selected added = whole_of(held);
        Selected removed = whole_of(held);
        for_each_list([mode](auto&... lists) { edit_list(mode, lists...); }, held, given, added, removed);
        if (!is_whole(added)) change.added.push_back(std::move(added));
        if (!is_whole(removed)) change.removed.push_back(std::move(removed));
        return !is_whole(held);
    }
    if (is_whole(given) && (mode == SelectMode::subtract || mode == SelectMode::toggle)) {
        change.removed.push_back(std::move(held));
        return false;
    }
    if (mode != SelectMode::subtract && is_whole(held) != is_whole(given)) {
        change.added.push_back(given);
        change.removed.push_back(std::exchange(held, std::move(given)));
    }
    return true;
}

} // namespace

SelectionSet::Listing& SelectionSet::Listing::operator=(Listing other) noexcept {
    other.list = list.exchange(other.list);
    return *this;
}

SelectionSet::Listing::~Listing() { delete list.load(); }

SelectionChange SelectionSet::apply(SelectMode mode, std::span<const Selected> items) {
    std::vector<Selected> named = tidied(items);
    listing_ = {};
    SelectionChange change;
    auto next = held_.begin();
    const auto drop_until = [&](auto end) {
        for (; mode == SelectMode::replace && next != end; next = held_.erase(next)) {
            change.removed.push_back(std::move(next->second));
        }
    };
    for (Selected& item : named) {
        const auto found = held_.lower_bound(item.object);
        drop_until(found);
        next = found;
        if (found == held_.end() || found->first != item.object) {
            if (mode == SelectMode::subtract) continue;
            held_.emplace_hint(found, item.object, item);
            change.added.push_back(std::move(item));
            continue;
        }
        if (!edit_held(mode, (next++)->second, std::move(item), change)) held_.erase(found);
    }
    drop_until(held_.end());
    return change;
}

SelectionChange SelectionSet::apply(SelectMode mode, const Selected& item) { return apply(mode, std::span(&item, 1)); }

SelectionChange SelectionSet::apply(SelectMode mode, ObjectId object) { return apply(mode, Selected{object, 0, {}}); }

SelectionChange SelectionSet::apply(SelectMode mode, std::span<const ObjectId> objects) {
    std::vector<Selected> items(objects.size());
    for (std::size_t i = 0; i < objects.size(); ++i) items[i].object = objects[i];
    return apply(mode, items);
}

SelectionChange SelectionSet::clear() { return apply(SelectMode::replace, ObjectId{}); }

bool SelectionSet::contains(ObjectId object) const { return held_.contains(object); }

bool SelectionSet::contains(ObjectId object, std::uint32_t primitive) const {
    const auto found = held_.find(object);
    if (found == held_.end()) return false;
    return std::binary_search(found->second.primitives.begin(), found->second.primitives.end(), primitive);
}

// Threads that ask at once each make the list, and the first wins.
std::span<const Selected> SelectionSet::items() const {
    const std::vector<Selected>* known = listing_.list.load();
    if (known) return *known;
    auto made = std::make_unique<std::vector<Selected>>();
    made->reserve(held_.size());
    for (const auto& [object, item] : held_) made->push_back(item);
    return listing_.list.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

std::vector<ObjectId> SelectionSet::objects() const {
    std::vector<ObjectId> result;
    result.reserve(held_.size());
    for (const auto& [object, item] : held_) result.push_back(object);
    return result;
}

} // namespace pickray
