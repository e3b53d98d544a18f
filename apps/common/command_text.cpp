#include "common/command_text.hpp"

#include "common/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

namespace pickray::app {
namespace {

std::string shortest_digits(double value) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value + 0.0).ptr};
}

/// Dividing may land a step beside the number that `to_radians` was given.
double degrees_of(double radians) {
    const double guess = radians / to_radians(1);
    for (const double degrees :
         {std::round(guess * 1e6) / 1e6, guess, std::nextafter(guess, 0.0), std::nextafter(guess, 360.0)}) {
        if (to_radians(degrees) == radians) return degrees;
    }
    return guess;
}

std::string point_flag(const std::string& name, Vec3 point) { return flag_with(name, {point.x, point.y, point.z}); }

bool is_control(char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7f; }

/// Whether it has only letters and digits of ASCII, and `others`.
bool is_made_of(std::string_view word, std::string_view others) {
    return !word.empty() && std::all_of(word.begin(), word.end(), [others](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               others.find(c) != std::string_view::npos;
    });
}

std::string posix_word(const std::string& word) {
    if (is_made_of(word, "-_./,:+=") && word.front() != '=') return word;
    std::string quoted = "'";
    for (const char byte : word) {
        if (is_control(byte)) {
            // Pasted as it is, the terminal would act on it before the shell saw any quotes.
            const auto digit = [byte](int shift) { return static_cast<char>('0' + (byte >> shift & 7)); };
            quoted.append("'$'\\").append({digit(6), digit(3), digit(0)}).append("''");
        } else if (byte == '\'') {
            quoted += "'\\''";
        } else {
            quoted += byte;
        }
    }
    return quoted + "'";
}

/// What is usual comes out in a form that cmd.exe reads alike.
std::string powershell_word(const std::string& word) {
    if (is_made_of(word, "-_")) return word;
    std::string quoted = "\"";
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (is_control(word[at])) {
            quoted.append("$([char]").append(std::to_string(int{word[at]})).append(")");
            continue;
        }
        // Typographic quotes end a string too.
        for (const std::string_view special : {"\"", "$", "`", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"}) {
            if (std::string_view(word).substr(at).starts_with(special)) quoted += '`';
        }
        quoted += word[at];
    }
    return quoted + "\"";
}

} // namespace

std::string flag_with(const std::string& name, std::initializer_list<double> numbers) {
    std::string flag = name;
    for (const double number : numbers)
        flag.append(flag.size() == name.size() ? "=" : ",").append(shortest_digits(number));
    return flag;
}

std::vector<std::string> flags_of(const View& view) {
    std::vector<std::string> flags{
        point_flag("--eye", view.eye),
        point_flag("--target", view.target),
        point_flag("--up", view.up),
        view.ortho_height ? flag_with("--ortho", {*view.ortho_height}) : flag_with("--fov", {degrees_of(view.fov_y)}),
        flag_with("--near", {view.near_distance}),
        flag_with("--far", {view.far_distance}),
        "--size=" + std::to_string(view.size.width) + "x" + std::to_string(view.size.height)};
    flags.emplace_back(view.left_handed ? "--left-handed" : "--right-handed");
    return flags;
}

std::vector<std::string> flags_of(const SceneFlags& scene) {
    std::vector<std::string> flags;
    if (scene.animation) flags.push_back("--animation=" + *scene.animation);
    if (scene.time) flags.push_back(flag_with("--time", {*scene.time}));
    for (const io::MorphWeight& morph : scene.morphs)
        flags.push_back(flag_with("--morph=" + morph.name, {morph.weight}));
    for (const auto& [normal, offset] : scene.clip_planes) {
        flags.push_back(flag_with("--clip", {normal.x, normal.y, normal.z, offset}));
    }
    if (scene.cull) flags.emplace_back(*scene.cull == Cull::none ? "--cull=none" : "--cull=back");
    if (!scene.encoding.empty()) flags.push_back("--encoding=" + scene.encoding);
    return flags;
}

std::vector<std::string> pick_command(std::span<const std::string> files, const View& view, const SceneFlags& scene,
                                      Vec2 pixel) {
    std::vector<std::string> words{"pickray", "pick"};
    for (const std::string& file : files) words.push_back(file.starts_with('-') ? "./" + file : file);
    for (const std::vector<std::string>& flags : {flags_of(view), flags_of(scene)}) {
        words.insert(words.end(), flags.begin(), flags.end());
    }
    words.push_back(flag_with("--at", {pixel.x, pixel.y}));
    return words;
}

std::string shell_line(std::span<const std::string> words, Shell shell) {
    std::string line;
    for (const std::string& word : words) {
        line.append(line.empty() ? "" : " ").append(shell == Shell::posix ? posix_word(word) : powershell_word(word));
    }
    return line;
}

} // namespace pickray::app
