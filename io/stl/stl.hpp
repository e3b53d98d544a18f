#pragma once

#include "common/document.hpp"
#include "common/window.hpp"

#include <pickray/io/load.hpp>
#include <pickray/result.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pickray::io::detail {

/// The size that `bytes` should have if they are binary STL.
std::uint64_t binary_stl_size(std::string_view bytes);

/// A copy in the usual layout, if `bytes` fit a rare one exactly: big-endian, or with data after each facet.
std::optional<std::string> as_usual_binary_stl(std::string_view bytes);

Result<Document> read_binary_stl(std::string_view bytes, const LoadOptions& options);
Result<Document> read_text_stl(std::string_view text, const LoadOptions& options);

/// The same for a binary file of just the declared size, and for plain text. Their errors are not fit to show.
Result<Document> read_binary_stl(FileWindow& window, const LoadOptions& options);
Result<Document> read_text_stl(FileWindow& window, const LoadOptions& options);

} // namespace pickray::io::detail
