#pragma once

#include "common/view.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

// The way back from a view to a command line. Each number has the digits that read back as the same double.
namespace pickray::app {

/// Flags from which `resolve_view` makes `view` again, whatever the scene's bounds.
[[nodiscard]] std::vector<std::string> flags_of(const View& view);
[[nodiscard]] std::vector<std::string> flags_of(const SceneFlags& scene);

/// Such as "--at=640.5,360".
[[nodiscard]] std::string flag_with(const std::string& name, std::initializer_list<double> numbers);

/// The words of a `pickray pick` that casts the same ray at the same models. `files` are in UTF-8, and `pixel` is in
/// those of `view.size`: a cursor times its camera's pixel scale.
[[nodiscard]] std::vector<std::string> pick_command(std::span<const std::string> files, const View& view,
                                                    const SceneFlags& scene, Vec2 pixel);

enum class Shell { posix, powershell };

#ifdef _WIN32
inline constexpr Shell native_shell = Shell::powershell;
#else
inline constexpr Shell native_shell = Shell::posix;
#endif

/// One line that `shell` takes as just these words, whatever they hold.
[[nodiscard]] std::string shell_line(std::span<const std::string> words, Shell shell = native_shell);

} // namespace pickray::app
