#pragma once

#include <pickray/vector.hpp>

#include <imgui.h>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>

// Text from a model or a file never goes through a format string or a label, where %s and ## would mean something.
namespace pickray::viewer {

/// Buttons side by side across the panel, with the `current` one lit. Gives the one that was clicked.
std::optional<std::size_t> segments(const char* id, std::initializer_list<const char*> labels, std::size_t current);

/// The width of each of `count` things side by side across the panel.
[[nodiscard]] float share_of_width(int count);

void text(const std::string& line, ImU32 color);
void wrapped_text(const std::string& lines, ImU32 color);
/// A dim label, and a value that starts `indent` font sizes in.
void labelled(const char* label, const std::string& value, float indent = 4.7F);
/// A row of a list, with a dim `note` at its right. True when it is clicked.
bool list_row(int id, const std::string& name, const std::string& note, bool selected);
void tooltip(const char* help);

/// To about five significant digits, and to a thousandth however large it is.
[[nodiscard]] std::string format_number(double number);
/// With equal places for all three.
[[nodiscard]] std::string format_vector(Vec3 vector);
/// Such as "1 object" or "12,345 objects".
[[nodiscard]] std::string format_count(std::size_t count, const char* noun);

} // namespace pickray::viewer
