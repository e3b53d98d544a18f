#include "c/call.hpp"

#include "base/assert.hpp"

#include <cmath>

namespace pickray::c {
namespace {

// No std::string: MinGW frees a thread's storage before it runs the destructors.
thread_local std::array<char, 512> last_message{};

} // namespace

void copy_text(std::span<char> to, std::string_view first, std::string_view second) {
    std::size_t length = first.copy(to.data(), to.size() - 1);
    length += second.copy(to.data() + length, to.size() - 1 - length);
    to[length] = '\0';
}

bool Call::fail(pickray_status status, std::string_view name, std::string_view fault) {
    PICKRAY_ASSERT(status != PICKRAY_OK);
    if (status_ != PICKRAY_OK) return false;
    status_ = status;
    copy_text(last_message, name, fault);
    return false;
}

bool Call::check_size(std::size_t size, std::size_t known, std::string_view name) {
    // An older struct ends where a member does, and no member is cut at a multiple of a pointer's size.
    if (size < 2 * sizeof(std::uint32_t) || size % sizeof(void*) != 0)
        return fail(PICKRAY_INVALID_ARGUMENT, name, " has no valid size: set it to the struct's sizeof");
    if (size > known)
        return fail(PICKRAY_UNSUPPORTED, name, " is larger than this version knows: set its size, or update pickray");
    return static_cast<bool>(*this);
}

double Call::length(double value, std::string_view name) {
    if (!std::isfinite(value)) {
        fail(PICKRAY_NOT_FINITE, name, " is not finite");
    } else if (value < 0) {
        fail(PICKRAY_INVALID_ARGUMENT, name, " is negative");
    }
    return value;
}

Lease* Call::lease(std::uint64_t handle, Use use, const char* type_name, std::string_view name) {
    PICKRAY_ASSERT(lease_count_ < leases_.size());
    Lease& taken = leases_[lease_count_++];
    const Lease::Outcome outcome = taken.take(handle, use);
    if (outcome == Lease::Outcome::unknown) {
        fail(PICKRAY_UNKNOWN_HANDLE, name, handle == 0 ? " is a null handle" : " was destroyed, or is no handle");
    } else if (outcome == Lease::Outcome::in_use) {
        fail(PICKRAY_IN_USE, name, " is in use, by the call that this callback is in or by another thread");
    } else if (type_name && taken.resource().type_name != type_name) {
        fail(PICKRAY_UNKNOWN_HANDLE, name, " is a handle of another type");
    } else {
        return &taken;
    }
    return nullptr;
}

bool Call::add_gift(std::uint64_t* to, std::unique_ptr<Resource> resource) {
    PICKRAY_ASSERT(gift_count_ < gifts_.size());
    const std::uint64_t handle = publish(std::move(resource));
    if (handle == 0) return fail(PICKRAY_LIMIT_EXCEEDED, "there are 16,777,216 handles already: destroy some");
    gifts_[gift_count_++] = {to, handle};
    return true;
}

pickray_status Call::finish() {
    for (const Gift& gift : std::span(gifts_).first(gift_count_)) {
        if (*this) {
            *gift.to = gift.handle;
        } else {
            pickray_destroy(gift.handle);
        }
    }
    return status_;
}

} // namespace pickray::c

using namespace pickray;
using namespace pickray::c;

const char* pickray_error_message() { return last_message.data(); }
const char* pickray_version() { return version(); }
const char* pickray_instruction_set() { return instruction_set(); }

pickray_status pickray_destroy(uint64_t handle) {
    return run([&](Call& call) {
        if (Lease* const lease = call.lease(handle, Use::write, nullptr, "handle")) lease->withdraw();
    });
}

pickray_status pickray_list_size(pickray_list list, size_t* size) {
    return run([&](Call& call) {
        const List* const items = call.read(list, "list");
        if (call.need(size, "size")) *size = std::visit([](const auto& held) { return held.size(); }, *items);
    });
}
