#pragma once

#include <cstddef>

/// What has gone through the global operator new, in a program of one thread.
struct Heap {
    std::size_t allocations = 0;
    std::size_t bytes_allocated = 0;
    std::size_t bytes_held = 0;
};

Heap heap();

/// While it lasts, the allocation after the first `successes` fails.
class FailingAllocation {
public:
    explicit FailingAllocation(std::size_t successes);
    FailingAllocation(const FailingAllocation&) = delete;
    FailingAllocation& operator=(const FailingAllocation&) = delete;
    ~FailingAllocation();
};
