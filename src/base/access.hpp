#pragma once

#include <utility>

namespace pickray::detail {

/// The library's way into its own opaque classes.
struct Access {
    template <class Handle> static const auto& data(const Handle& handle) { return handle.data_; }
    template <class Handle, class Data> static Handle wrap(Data data) { return Handle(std::move(data)); }
};

} // namespace pickray::detail
