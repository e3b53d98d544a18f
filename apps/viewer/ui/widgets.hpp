#pragma once

#include <pickray/vector.hpp>

#include <imgui.h>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

// Text from a model or a file never goes through a format string or a label, where %s and ## would mean something.
namespace pickray::viewer {

/// Buttons side by side across the panel, in as many rows as their labels need, with the `current` one lit. Gives the
/// one that was clicked.
std::optional<std::size_t> segments(const char* id, std::initializer_list<const char*> labels, std::size_t current);

/// The same with any number `lit`, and perhaps a tooltip for each.
std::optional<std::size_t> switches(const char* id, std::initializer_list<const char*> labels,
                                    const std::vector<bool>& lit, std::initializer_list<const char*> help = {});
template <class Enum> std::size_t index_of(Enum value) { return static_cast<std::size_t>(value); }

/// Arrows that go round `count` choices, and the `current` one's name. Gives the one that was stepped to.
std::optional<std::size_t> stepper(std::size_t current, std::size_t count, const std::string& name);

/// A number to drag, by `speed` for each pixel, or to click and type. True when it changes.
bool number_field(double& number, double speed, float width);

/// The title of a section that folds, with a `count` unless that is zero. True while it is unfolded.
bool heading(const char* title, std::size_t count, bool unfolded_at_first);

/// Calls `draw` with those of `count` rows of one height that can be seen.
template <class Draw> void for_rows_in_view(std::size_t count, Draw draw) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw(static_cast<std::size_t>(row));
    }
}

/// A check box. True when it is clicked.
bool toggle(const char* label, bool& on);
/// Puts the next toggle, which has this label, in the right half of the last one's row, if both fit.
void beside_if_room(const char* label);

/// Whether the panel, in a small window, has too little width for a label and a value in one row.
[[nodiscard]] bool is_narrow();

/// `line`, or as much of it as fits `width` with dots after it.
[[nodiscard]] std::string shortened(const std::string& line, float width);

void text(const std::string& line, ImU32 color);
void wrapped_text(const std::string& lines, ImU32 color);
/// One line, which ends in dots and has a tooltip if it is too long.
void short_text(const std::string& line, ImU32 color);
/// A dim label, and a value that starts `indent` font sizes in, or in a narrow panel follows it and wraps.
void labelled(const char* label, const std::string& value, float indent = 4.7F);
/// The same, with a value that can be clicked.
bool labelled_link(const char* label, const std::string& value, float indent);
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
