#pragma once

#include <memory>
#include <unordered_map>

namespace pickray::viewer {

/// A renderer's copies of shared, immutable things, each kept for as long as the core holds the original.
template <class Source, class Copy> class GpuCache {
public:
    /// The copy of `source`, made by `upload(*source)` the first time.
    template <class Upload> const Copy& get(const std::shared_ptr<const Source>& source, Upload upload) {
        auto found = entries_.find(source.get());
        if (found == entries_.end()) found = entries_.emplace(source.get(), Entry{source, upload(*source)}).first;
        return found->second.copy;
    }

    /// Frees the copies of what is gone. Call it before each frame's `get`s, since an address may be used again.
    void sweep() {
        std::erase_if(entries_, [](const auto& entry) { return entry.second.source.expired(); });
    }

private:
    struct Entry {
        std::weak_ptr<const Source> source;
        Copy copy;
    };

    std::unordered_map<const Source*, Entry> entries_;
};

} // namespace pickray::viewer
