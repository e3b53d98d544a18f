#include "c/handles.hpp"

#include "base/assert.hpp"

#include <array>
#include <utility>

namespace pickray::c {

/// A handle is its slot's number in the low bits, and in the rest how often the slot has been filled.
struct HandleSlot {
    static constexpr int writer = -1;

    std::atomic<std::uint64_t> handle{0}; ///< Zero while it is free.
    std::atomic<int> users{0};
    Resource* resource = nullptr;
    std::uint64_t last_handle = 0;
    HandleSlot* next_free = nullptr;
};

namespace {

constexpr std::uint32_t slots_in_page = 1024;

// Pages never move or go, so a lookup takes no lock, and works while the program's statics are being destroyed.
std::array<std::atomic<HandleSlot*>, max_handles / slots_in_page> pages;

// The rest is changed under this flag, which is held for a few instructions. WebAssembly has no mutex.
std::atomic<bool> is_table_locked{false};
std::uint32_t slots_made = 0;
HandleSlot* first_free = nullptr;

struct TableLock {
    TableLock() {
        while (is_table_locked.exchange(true, std::memory_order_acquire)) {
        }
    }
    TableLock(const TableLock&) = delete;
    TableLock& operator=(const TableLock&) = delete;
    ~TableLock() { is_table_locked.store(false, std::memory_order_release); }
};

HandleSlot* take_free_slot() {
    const TableLock lock;
    if (first_free) return std::exchange(first_free, first_free->next_free);
    if (slots_made == max_handles) return nullptr;
    std::atomic<HandleSlot*>& page = pages[slots_made / slots_in_page];
    if (slots_made % slots_in_page == 0) page.store(new HandleSlot[slots_in_page], std::memory_order_release);
    HandleSlot* const slot = page.load(std::memory_order_relaxed) + slots_made % slots_in_page;
    slot->last_handle = slots_made++;
    return slot;
}

} // namespace

std::uint64_t publish(std::unique_ptr<Resource> resource) {
    HandleSlot* const slot = take_free_slot();
    if (!slot) return 0;
    slot->resource = resource.release();
    const std::uint64_t handle = slot->last_handle += max_handles;
    slot->handle.store(handle, std::memory_order_release);
    return handle;
}

Lease::Outcome Lease::take(std::uint64_t handle, Use use) {
    PICKRAY_ASSERT(!slot_);
    const auto number = static_cast<std::uint32_t>(handle % max_handles);
    HandleSlot* const page = pages[number / slots_in_page].load(std::memory_order_acquire);
    if (!page || handle == 0) return Outcome::unknown;
    HandleSlot& slot = page[number % slots_in_page];
    if (slot.handle.load(std::memory_order_relaxed) != handle) return Outcome::unknown;

    int users = slot.users.load(std::memory_order_relaxed);
    do {
        if (use == Use::write ? users != 0 : users == HandleSlot::writer) return Outcome::in_use;
    } while (!slot.users.compare_exchange_weak(users, use == Use::write ? HandleSlot::writer : users + 1,
                                               std::memory_order_acquire, std::memory_order_relaxed));
    slot_ = &slot;
    use_ = use;
    // Another thread may have destroyed it since the first look.
    if (slot.handle.load(std::memory_order_acquire) == handle) return Outcome::granted;
    give_back();
    return Outcome::unknown;
}

Resource& Lease::resource() const {
    PICKRAY_ASSERT(slot_);
    return *slot_->resource;
}

void Lease::give_back() {
    if (!slot_) return;
    slot_->users.fetch_sub(use_ == Use::write ? HandleSlot::writer : 1, std::memory_order_release);
    slot_ = nullptr;
}

std::unique_ptr<Resource> Lease::withdraw() {
    PICKRAY_ASSERT(slot_ && use_ == Use::write);
    HandleSlot& slot = *slot_;
    std::unique_ptr<Resource> resource(std::exchange(slot.resource, nullptr));
    slot.handle.store(0, std::memory_order_relaxed);
    give_back();
    // A slot that has run out of numbers is retired, so that no handle ever comes back.
    if (slot.last_handle + max_handles > slot.last_handle) {
        const TableLock lock;
        slot.next_free = std::exchange(first_free, &slot);
    }
    return resource;
}

} // namespace pickray::c
