#pragma once

#include <pickray/result.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace pickray::io::detail {

inline constexpr const char* lfs_signature = "version https://git-lfs";
inline constexpr const char* lfs_advice = "a Git LFS pointer, not the file itself; fetch it with `git lfs pull`";

/// A path as valid UTF-8, for messages and names.
std::string path_text(const std::filesystem::path& path, const std::string& encoding = {});

/// A file's name or path for a message. Only a very long one is cut.
std::string reference_in_quotes(std::string_view reference);

/// The bytes of a regular file. An error gives the cause ("no such file"); the caller names the file.
Result<std::string> read_file(const std::filesystem::path& file);

/// The regular local file that the file `model` refers to as `reference` (a path, already unescaped). Backslashes, the
/// wrong letter case and a folder of the author's machine are put up with. An error names the reference and the cause.
/// `encoding` is that of the reference and of the names on disk, where they are not UTF-8.
Result<std::filesystem::path> find_reference(const std::filesystem::path& model, std::string_view reference,
                                             const std::string& encoding = {});

/// The bytes of what `find_reference` finds.
Result<std::string> read_reference(const std::filesystem::path& model, std::string_view reference,
                                   const std::string& encoding = {});

} // namespace pickray::io::detail
