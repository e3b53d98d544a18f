#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

// The table behind the C interface's handles, which is what lets a stale one be told from a live one.
namespace pickray::c {

/// What a handle names.
class Resource {
public:
    /// `name` is that of the handle's C type, and tells the kinds apart by its address.
    explicit Resource(const char* name) : type_name(name) {}
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;

    const char* const type_name;
};

enum class Use { read, write };

struct HandleSlot;

/// The use of a resource, by any number of readers or by one writer. It never waits.
class Lease {
public:
    enum class Outcome { granted, unknown, in_use };

    Lease() = default;
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { give_back(); }

    Outcome take(std::uint64_t handle, Use use);
    [[nodiscard]] Resource& resource() const;

    /// For a writer: ends the handle, and hands over what it named.
    std::unique_ptr<Resource> withdraw();

private:
    void give_back();

    HandleSlot* slot_ = nullptr;
    Use use_ = Use::read;
};

inline constexpr std::uint32_t max_handles = 1U << 24;

/// A new handle, or zero if there are `max_handles` already.
std::uint64_t publish(std::unique_ptr<Resource> resource);

} // namespace pickray::c
