#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace pickray::io::detail {

/// A movable view of a regular file, for one that is too large to be worth holding whole.
class FileWindow {
public:
    static constexpr std::size_t capacity = 1 << 18;

    /// At the file's start. A file that is not regular or cannot be read has a size of zero.
    explicit FileWindow(const std::filesystem::path& file);

    /// False if reading fails. It ends the life of earlier `bytes()`.
    [[nodiscard]] bool move_to(std::uint64_t offset);

    [[nodiscard]] std::string_view bytes() const { return bytes_; }
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[nodiscard]] std::uint64_t file_size() const { return size_; }
    [[nodiscard]] bool reaches_end() const { return offset_ + bytes_.size() == size_; }

private:
    std::ifstream stream_;
    std::uint64_t size_ = 0;
    std::uint64_t offset_ = 0;
    std::string bytes_;
};

} // namespace pickray::io::detail
