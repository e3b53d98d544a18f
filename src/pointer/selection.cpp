#include <pickray/selection.hpp>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

namespace pickray {
namespace {

using Primitives = std::vector<std::uint32_t>;

/// What is held of one object: nothing, the whole (an empty list), or some primitives.
using Share = std::optional<Primitives>;

bool is_whole(const Share& share) { return share && share->empty(); }

Share unless_empty(Primitives primitives) { return primitives.empty() ? Share{} : Share{std::move(primitives)}; }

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

/// What `a` has and `b` has not. The whole and a list of primitives have nothing in common.
Share difference(const Share& a, const Share& b) {
    if (!a || !b || is_whole(a) != is_whole(b)) return a;
    Primitives result;
    std::set_difference(a->begin(), a->end(), b->begin(), b->end(), std::back_inserter(result));
    return unless_empty(std::move(result));
}

Share combined(SelectMode mode, const Share& held, const Share& given) {
    if (mode == SelectMode::replace) return given;
    if (!given) return held;
    if (!held) return mode == SelectMode::subtract ? Share{} : given;
    if (is_whole(given)) return mode == SelectMode::add ? given : Share{};
    if (mode == SelectMode::subtract) return difference(held, given);

    Primitives result;
    const auto out = std::back_inserter(result);
    if (mode == SelectMode::add) {
        std::set_union(held->begin(), held->end(), given->begin(), given->end(), out);
    } else {
        std::set_symmetric_difference(held->begin(), held->end(), given->begin(), given->end(), out);
    }
    return unless_empty(std::move(result));
}

const Selected* find(const std::vector<Selected>& items, ObjectId object) {
    const auto found = std::lower_bound(items.begin(), items.end(), object,
                                        [](const Selected& item, ObjectId id) { return item.object < id; });
    return found != items.end() && found->object == object ? &*found : nullptr;
}

} // namespace

SelectionChange SelectionSet::apply(SelectMode mode, std::span<const Selected> items) {
    std::vector<Selected> named = tidied(items);
    std::vector<Selected> result;
    SelectionChange change;
    auto old = items_.begin();
    auto fresh = named.begin();
    while (old != items_.end() || fresh != named.end()) {
        const bool old_first = fresh == named.end() || (old != items_.end() && old->object < fresh->object);
        const ObjectId object = old_first ? old->object : fresh->object;
        std::uint64_t user_data = 0;
        const auto take = [&](auto& next, auto end) -> Share {
            if (next == end || next->object != object) return std::nullopt;
            if (next->user_data != 0) user_data = next->user_data;
            return std::move((next++)->primitives);
        };
        const auto put = [&](std::vector<Selected>& list, Share share) {
            if (share) list.push_back({object, user_data, std::move(*share)});
        };

        const Share before = take(old, items_.end());
        Share after = combined(mode, before, take(fresh, named.end()));
        put(change.added, difference(after, before));
        put(change.removed, difference(before, after));
        put(result, std::move(after));
    }
    items_ = std::move(result);
    return change;
}

SelectionChange SelectionSet::apply(SelectMode mode, const Selected& item) { return apply(mode, std::span(&item, 1)); }

SelectionChange SelectionSet::apply(SelectMode mode, ObjectId object) { return apply(mode, Selected{object, 0, {}}); }

SelectionChange SelectionSet::clear() { return {{}, std::exchange(items_, {})}; }

bool SelectionSet::contains(ObjectId object) const { return find(items_, object) != nullptr; }

bool SelectionSet::contains(ObjectId object, std::uint32_t primitive) const {
    const Selected* item = find(items_, object);
    return item != nullptr && std::binary_search(item->primitives.begin(), item->primitives.end(), primitive);
}

std::vector<ObjectId> SelectionSet::objects() const {
    std::vector<ObjectId> result;
    result.reserve(items_.size());
    for (const Selected& item : items_) result.push_back(item.object);
    return result;
}

} // namespace pickray
