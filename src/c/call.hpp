#pragma once

#include "c/handles.hpp"
#include "c/structs.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <span>
#include <stdexcept>
#include <string_view>
#include <variant>
#include <vector>

namespace pickray::c {

using List = std::variant<std::vector<ObjectId>, std::vector<Hit>, std::vector<Selected>, std::vector<PointerEvent>,
                          std::vector<GizmoPrimitive>>;
using AnyDrag = std::variant<Drag, RotateDrag, ScaleDrag>;

/// What each type of handle names.
template <class Handle> struct Named;
#define PICKRAY_HANDLE(Handle, Value)                                                                                  \
    template <> struct Named<Handle> {                                                                                 \
        using Type = Value;                                                                                            \
        static constexpr char name[] = #Handle;                                                                        \
    };
PICKRAY_HANDLE(pickray_alpha_map, AlphaMap)
PICKRAY_HANDLE(pickray_camera, Camera)
PICKRAY_HANDLE(pickray_click_cycle, ClickCycle)
PICKRAY_HANDLE(pickray_drag, AnyDrag)
PICKRAY_HANDLE(pickray_gizmo, Gizmo)
PICKRAY_HANDLE(pickray_list, List)
PICKRAY_HANDLE(pickray_mesh, Mesh)
PICKRAY_HANDLE(pickray_region, Region)
PICKRAY_HANDLE(pickray_scene, Scene)
PICKRAY_HANDLE(pickray_selection_set, SelectionSet)
PICKRAY_HANDLE(pickray_pointer_tracker, PointerTracker)
#undef PICKRAY_HANDLE

template <class Handle> using ValueOf = typename Named<Handle>::Type;

template <class Handle> struct Held final : Resource {
    explicit Held(ValueOf<Handle> given) : Resource(Named<Handle>::name), value(std::move(given)) {}

    ValueOf<Handle> value;
};

/// A struct that may grow.
template <class T>
concept Sized = std::is_same_v<decltype(T::size), std::uint32_t>;

/// Writes as much of `value` as the caller's struct has, if there is one.
template <Sized T> void store(T* to, T value) {
    if (!to) return;
    value.size = to->size;
    std::memcpy(to, &value, to->size);
}

template <class T, class Value> void store(T* to, pickray_bool* found, const std::optional<Value>& value) {
    *to = to_c(value.value_or(Value{}));
    *found = to_c(value.has_value());
}

/// One call of the C interface. It checks arguments and holds their leases, and keeps the first failure. What it gives
/// for an argument may be used only if it is still true after all have been checked.
class Call {
public:
    explicit operator bool() const { return status_ == PICKRAY_OK; }
    [[nodiscard]] pickray_status status() const { return status_; }

    /// The message is `name` and then `fault`. It allocates nothing, and gives false.
    bool fail(pickray_status status, std::string_view name, std::string_view fault = {});

    /// Takes over the failure of an inner call, whose message stands.
    void adopt(const Call& inner) {
        if (*this) status_ = inner.status_;
    }

    template <class T> bool check(const Result<T>& result) {
        return result ? static_cast<bool>(*this) : fail(to_c(result.error().code) + 1, result.error().message);
    }

    bool need(const void* pointer, std::string_view name) {
        return pointer ? static_cast<bool>(*this) : fail(PICKRAY_INVALID_ARGUMENT, name, " is null");
    }

    bool check_size(std::size_t size, std::size_t known, std::string_view name);

    /// Refuses a number that is negative or not finite.
    double length(double value, std::string_view name);

    template <class Enum> Enum enumerator(std::int32_t value, Enum last, std::string_view name) {
        if (value < 0 || value > to_c(last)) fail(PICKRAY_INVALID_ARGUMENT, name, " is not one of its enumerators");
        return static_cast<Enum>(value);
    }

    // Handles

    /// Null unless the handle is of `type_name`, or that is null.
    Lease* lease(std::uint64_t handle, Use use, const char* type_name, std::string_view name);

    template <class Handle> ValueOf<Handle>* write(Handle handle, std::string_view name, Use use = Use::write) {
        const Lease* const taken = lease(handle.handle, use, Named<Handle>::name, name);
        return taken ? &static_cast<Held<Handle>&>(taken->resource()).value : nullptr;
    }
    template <class Handle> const ValueOf<Handle>* read(Handle handle, std::string_view name) {
        return write(handle, name, Use::read);
    }

    /// Makes a handle, which `to` gets only if the whole call succeeds. Gives its value, or null on a failure.
    template <class Handle> ValueOf<Handle>* give(Handle* to, ValueOf<Handle> value) {
        auto held = std::make_unique<Held<Handle>>(std::move(value));
        ValueOf<Handle>* const kept = &held->value;
        return add_gift(&to->handle, std::move(held)) ? kept : nullptr;
    }
    template <class Handle, class T> void give_result(Handle* to, Result<T> result) {
        if (check(result)) give(to, ValueOf<Handle>(std::move(*result)));
    }

    // Structs that go in

    template <class T> auto in(const T* value, std::string_view name) {
        return from_c(need(value, name) ? *value : T{});
    }

    /// With the defaults for all that it lacks. It may be null.
    template <Sized T> T optional_in(const T* value, std::string_view name) {
        T whole = defaults<T>();
        if (value && check_size(value->size, sizeof(T), name)) std::memcpy(&whole, value, value->size);
        return whole;
    }
    template <Sized T> T sized_in(const T* value, std::string_view name) {
        need(value, name);
        return optional_in(value, name);
    }

    template <class T> std::span<const T> span(const T* first, std::size_t count, std::string_view name) {
        return count > 0 && need(first, name) ? std::span(first, count) : std::span<const T>();
    }

    /// `convert` of each element of an array.
    template <class T, class Convert>
    auto array(const T* first, std::size_t count, std::string_view name, Convert convert) {
        std::vector<decltype(convert(*first))> values;
        if (count == 0 || !need(first, name)) return values;
        values.reserve(count);
        for (std::size_t i = 0; i < count && *this; ++i) {
            if constexpr (Sized<T>) {
                const auto* const element =
                    reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(first) + i * first->size);
                if (element->size != first->size)
                    fail(PICKRAY_INVALID_ARGUMENT, name, " has elements of different sizes");
                values.push_back(convert(optional_in(*this ? element : nullptr, name)));
            } else {
                values.push_back(convert(first[i]));
            }
        }
        return values;
    }
    template <class T> auto array(const T* first, std::size_t count, std::string_view name) {
        return array(first, count, name, [](const T& value) { return from_c(value); });
    }

    // Structs that come out

    template <Sized T> bool optional_out(const T* to, std::string_view name) {
        return to ? check_size(to->size, sizeof(T), name) : static_cast<bool>(*this);
    }
    template <Sized T> bool out(const T* to, std::string_view name) { return need(to, name) && optional_out(to, name); }

    /// Hands over or destroys what was given, and gives the status.
    pickray_status finish();

private:
    struct Gift {
        std::uint64_t* to;
        std::uint64_t handle;
    };

    bool add_gift(std::uint64_t* to, std::unique_ptr<Resource> resource);

    pickray_status status_ = PICKRAY_OK;
    std::array<Lease, 3> leases_;
    std::size_t lease_count_ = 0;
    std::array<Gift, 2> gifts_{};
    std::size_t gift_count_ = 0;
};

/// Runs `body(call)`, and lets no exception out.
template <class Body> pickray_status run(Body&& body) noexcept {
    Call call;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        body(call);
    } catch (const std::bad_alloc&) {
        call.fail(PICKRAY_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::length_error&) {
        call.fail(PICKRAY_OUT_OF_MEMORY, "a count is more than memory can hold");
    } catch (...) {
        call.fail(PICKRAY_CALLBACK_THREW, "a callback threw an exception");
    }
#else
    body(call);
#endif
    return call.finish();
}

/// A list's items, if they are of this type.
template <class Item> const std::vector<Item>* items_of(Call& call, pickray_list list, std::string_view name) {
    const List* const any = call.read(list, name);
    const auto* const items = std::get_if<std::vector<Item>>(any);
    if (any && !items) call.fail(PICKRAY_INVALID_ARGUMENT, name, " holds another kind of item");
    return items;
}

template <class Item> const Item* item_of(Call& call, pickray_list list, std::size_t index) {
    const std::vector<Item>* const items = items_of<Item>(call, list, "list");
    if (items && index >= items->size()) call.fail(PICKRAY_OUT_OF_RANGE, "index is past the end of the list");
    return call ? &(*items)[index] : nullptr;
}

/// Cut to fit, and ended by a zero.
void copy_text(std::span<char> to, std::string_view first, std::string_view second = {});

} // namespace pickray::c
