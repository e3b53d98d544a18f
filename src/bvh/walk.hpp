#pragma once

#include "simd/target.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace pickray::detail {

/// Every tree has up to this many children in a node.
inline constexpr std::uint32_t width = 8;

/// Every builder stays within this many levels, so a walk never runs out of stack.
inline constexpr std::size_t max_depth = 32;

/// A child: the number of a node or, with the top bit set, a leaf whose other bits mean what its tree says.
using Ref = std::uint32_t;
inline constexpr Ref leaf_bit = 1U << 31;

/// Removes the lowest set bit of `lanes` and gives its place.
PICKRAY_INLINE unsigned take_lane(unsigned& lanes) {
    PICKRAY_ASSERT(lanes != 0);
    const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
    lanes &= lanes - 1;
    return lane;
}

/// The children of a node that a query wants.
struct ChildMask {
    unsigned lanes; ///< A bit for each.
    const Ref* refs;
};

/// The one traversal, for all but the rasteriser: depth first, lowest key first. The visitor has
///
///     using Key = ...;                         // float or double
///     ChildMask choose(Ref node, Key* keys);   // classifies the node's eight boxes, with a key for each chosen one
///     bool visit(Ref leaf);                    // false ends the walk
///     Key limit();                             // what waits with a higher key is dropped
///     void prefetch_child(Ref child);          // optional: starts to fetch a child that may have to wait
///
/// Returns false if the visitor ended it. It is always inlined, so it takes on its caller's instruction set.
template <class Visitor> PICKRAY_INLINE bool walk(Visitor& visitor, Ref ref) {
    using Key = typename Visitor::Key;
    struct StackEntry {
        Ref ref;
        Key key;
    };
    std::array<StackEntry, max_depth*(width - 1) + 1> stack;
    StackEntry* top = stack.data();
    alignas(32) std::array<Key, width> keys;

    for (;;) {
        if (ref & leaf_bit) {
            if (!visitor.visit(ref)) return false;
        } else if (ChildMask chosen = visitor.choose(ref, keys.data()); chosen.lanes != 0) {
            PICKRAY_ASSERT(chosen.lanes < 1U << width);
            unsigned lane = take_lane(chosen.lanes);
            StackEntry next{chosen.refs[lane], keys[lane]};
            for (StackEntry* const siblings = top; chosen.lanes != 0; ++top) {
                PICKRAY_ASSERT(top < stack.data() + stack.size());
                lane = take_lane(chosen.lanes);
                if constexpr (requires { visitor.prefetch_child(ref); }) {
                    if (top == siblings) visitor.prefetch_child(next.ref);
                    visitor.prefetch_child(chosen.refs[lane]);
                }
                const StackEntry other{chosen.refs[lane], keys[lane]};
                if (other.key < next.key) {
                    *top = next;
                    next = other;
                    continue;
                }
                StackEntry* place = top;
                for (; place != siblings && place[-1].key < other.key; --place) *place = place[-1];
                *place = other;
            }
            ref = next.ref;
            continue;
        }
        do {
            if (top == stack.data()) return true;
            --top;
        } while (top->key > visitor.limit());
        ref = top->ref;
    }
}

} // namespace pickray::detail
