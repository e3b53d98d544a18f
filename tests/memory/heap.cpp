#include "memory/heap.hpp"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <optional>

namespace {

Heap counts;
std::optional<std::size_t> failing; // The count of allocations at which the next one fails.

// Stands just before each block.
struct Header {
    void* start;
    std::size_t size;
};

void* allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
    if (failing == counts.allocations) {
        failing.reset();
        throw std::bad_alloc();
    }
    std::size_t space = size + static_cast<std::size_t>(alignment);
    const Header header{std::malloc(sizeof(Header) + space), size};
    if (!header.start) std::abort();
    void* block = static_cast<char*>(header.start) + sizeof(Header);
    std::align(static_cast<std::size_t>(alignment), size, block, space);
    std::memcpy(static_cast<char*>(block) - sizeof(Header), &header, sizeof(Header));
    ++counts.allocations;
    counts.bytes_allocated += size;
    counts.bytes_held += size;
    return block;
}

void* allocate_or_null(std::size_t size) {
    try {
        return allocate(size);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void release(void* block) {
    if (!block) return;
    Header header{};
    std::memcpy(&header, static_cast<char*>(block) - sizeof(Header), sizeof(Header));
    counts.bytes_held -= header.size;
    std::free(header.start);
}

} // namespace

Heap heap() { return counts; }

FailingAllocation::FailingAllocation(std::size_t successes) { failing = counts.allocations + successes; }
FailingAllocation::~FailingAllocation() { failing.reset(); }

// Sanitizers replace each form separately, so none may be left to fall back on another.
void* operator new(std::size_t size) { return allocate(size); }
void* operator new[](std::size_t size) { return allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate_or_null(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate_or_null(size); }
void* operator new(std::size_t size, std::align_val_t alignment) { return allocate(size, alignment); }
void* operator new[](std::size_t size, std::align_val_t alignment) { return allocate(size, alignment); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { release(block); }
