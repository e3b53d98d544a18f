#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace pickray::viewer {

/// A temporary one, removed with all that is in it.
class Folder {
public:
    Folder() { std::filesystem::create_directory(path_); }
    Folder(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::filesystem::path write(const std::string& name, const std::string& contents) const {
        std::ofstream(path_ / name, std::ios::binary) << contents;
        return path_ / name;
    }

    std::filesystem::path copy(const std::filesystem::path& file) const {
        std::filesystem::copy_file(file, path_ / file.filename());
        return path_ / file.filename();
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("pickray-viewer-" + std::to_string(std::random_device()()));
};

} // namespace pickray::viewer
