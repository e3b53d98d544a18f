#include <pickray/selection.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>

namespace pickray {
namespace {

using Primitives = std::vector<std::uint32_t>;

/// One entry for each object, ascending, with ascending primitives. An object named whole stays whole.
std::vector<Selected> tidied(std::span<const Selected> items) {
    std::vector<const Selected*> order;
    for (const Selected& item : items) {
        if (item.object) order.push_back(&item);
    }
    std::sort(order.begin(), order.end(), [](const Selected* a, const Selected* b) {
        return a->object != b->object ? a->object < b->object : a < b;
    });

    std::vector<Selected> result;
    for (const Selected* item : order) {
        if (result.empty() || result.back().object != item->object) {
            result.push_back(*item);
            continue;
        }
        Selected& entry = result.back();
        if (item->user_data != 0) entry.user_data = item->user_data;
        if (entry.primitives.empty() || item->primitives.empty()) {
            entry.primitives.clear();
        } else {
            entry.primitives.insert(entry.primitives.end(), item->primitives.begin(), item->primitives.end());
        }
    }
    for (Selected& entry : result) {
        Primitives& list = entry.primitives;
        if (!std::is_sorted(list.begin(), list.end())) std::sort(list.begin(), list.end());
        list.erase(std::unique(list.begin(), list.end()), list.end());
    }
    return result;
}

/// What became of one object. An entry that is left out is no change; an empty list is the whole object.
struct Edit {
    std::optional<Primitives> added;
    std::optional<Primitives> removed;
    bool is_held = true;
};

std::optional<Primitives> unless_empty(Primitives list) {
    return list.empty() ? std::nullopt : std::optional(std::move(list));
}

/// Neither list is empty. Only the stretch of `held` that `given` spans is looked at, unless all is replaced.
Edit edit_primitives(SelectMode mode, Primitives& held, const Primitives& given) {
    const bool replaces = mode == SelectMode::replace;
    const auto first = replaces ? held.begin() : std::lower_bound(held.begin(), held.end(), given.front());
    const auto last = replaces ? held.end() : std::upper_bound(first, held.end(), given.back());
    Primitives added;
    Primitives removed;
    if (mode != SelectMode::subtract) {
        std::set_difference(given.begin(), given.end(), first, last, std::back_inserter(added));
    }
    if (replaces) {
        std::set_difference(first, last, given.begin(), given.end(), std::back_inserter(removed));
    } else if (mode != SelectMode::add) {
        std::set_intersection(first, last, given.begin(), given.end(), std::back_inserter(removed));
    }
    Primitives kept;
    std::set_difference(first, last, removed.begin(), removed.end(), std::back_inserter(kept));
    const auto gap = held.insert(held.erase(first, last), kept.size() + added.size(), 0);
    std::merge(kept.begin(), kept.end(), added.begin(), added.end(), gap);
    return {unless_empty(std::move(added)), unless_empty(std::move(removed)), !held.empty()};
}

Edit edit_held(SelectMode mode, Primitives& held, const Primitives& given) {
    if (!held.empty() && !given.empty()) return edit_primitives(mode, held, given);
    const bool takes_out = mode == SelectMode::subtract || mode == SelectMode::toggle;
    if (given.empty() && takes_out) return {.removed = std::move(held), .is_held = false};
    if (mode == SelectMode::subtract || held.empty() == given.empty()) return {};
    return {given, std::exchange(held, given)};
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
        Selected& entry = (next++)->second;
        if (item.user_data != 0) entry.user_data = item.user_data;
        Edit edit = edit_held(mode, entry.primitives, item.primitives);
        if (edit.added) change.added.push_back({entry.object, entry.user_data, std::move(*edit.added)});
        if (edit.removed) change.removed.push_back({entry.object, entry.user_data, std::move(*edit.removed)});
        if (!edit.is_held) held_.erase(found);
    }
    drop_until(held_.end());
    return change;
}

SelectionChange SelectionSet::apply(SelectMode mode, const Selected& item) { return apply(mode, std::span(&item, 1)); }

SelectionChange SelectionSet::apply(SelectMode mode, ObjectId object) { return apply(mode, Selected{object, 0, {}}); }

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
