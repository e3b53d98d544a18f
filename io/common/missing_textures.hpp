#pragma once

#include "common/refusal.hpp"

#include <pickray/io/part.hpp>

#include <memory>
#include <string>
#include <vector>

namespace pickray::io::detail {

inline std::string texture_left_out(const std::string& cause) { return cause + "; the texture is left out"; }

/// The image that `decode` gives. If it is missing or unreadable, null and a warning: only a limit or a lack of memory
/// stops a load.
template <class Decode>
std::shared_ptr<const Image> image_or_warning(const std::string& name, std::vector<std::string>& warnings,
                                              Decode decode) {
    try {
        return std::make_shared<const Image>(within(name, decode));
    } catch (const Refusal& refusal) {
        const ErrorCode code = refusal.error.code;
        if (code == ErrorCode::limit_exceeded || code == ErrorCode::out_of_memory) throw;
        warnings.push_back(texture_left_out(refusal.error.message));
        return nullptr;
    }
}

} // namespace pickray::io::detail
