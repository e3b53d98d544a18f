#include "common/window.hpp"

#include <algorithm>
#include <system_error>

namespace pickray::io::detail {

FileWindow::FileWindow(const std::filesystem::path& file) {
    std::error_code failure;
    if (!std::filesystem::is_regular_file(file, failure)) return;
    size_ = std::filesystem::file_size(file, failure);
    stream_.open(file, std::ios::binary);
    if (failure || !move_to(0)) size_ = 0;
}

bool FileWindow::move_to(std::uint64_t offset) {
    offset_ = offset;
    bytes_.resize(static_cast<std::size_t>(std::min<std::uint64_t>(capacity, size_ - offset)));
    stream_.seekg(static_cast<std::streamoff>(offset));
    return !stream_.read(bytes_.data(), static_cast<std::streamsize>(bytes_.size())).fail();
}

} // namespace pickray::io::detail
