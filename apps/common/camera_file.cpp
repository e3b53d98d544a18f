#include "common/camera_file.hpp"

#include "common/console.hpp"
#include "common/quoting.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <span>
#include <string>
#include <system_error>

namespace pickray::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 7> known_keys{"view",        "projection",  "viewport", "depth",
                                                     "pixel_scale", "clip_y_down", "version"};

Error malformed(std::string message) { return {ErrorCode::malformed_file, std::move(message)}; }
Error bad_key(const std::string& key, const std::string& cause) {
    return malformed('"' + shortened(key) + "\" " + cause);
}

// A pipe is as good as a file, so the size is not asked for first.
Result<std::string> read_text(const std::filesystem::path& file) {
    constexpr std::streamsize longest = 1 << 16;
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored)) return malformed("it is a folder, not a camera file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return malformed(std::filesystem::exists(file, ignored) ? "it cannot be read" : "no such file");
    std::string text(longest + 1, '\0');
    if (stream.read(text.data(), longest + 1)) return malformed("it is over 64 KiB, too long for a camera file");
    text.resize(static_cast<std::size_t>(stream.gcount()));
    if (text.empty()) return malformed("the file is empty");
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        return malformed("it is UTF-16; save it as UTF-8");
    return text;
}

Result<Json> parse_object(const std::string& text) {
    std::set<std::string> keys;
    std::optional<std::string> repeated;
    const auto note_key = [&](int depth, Json::parse_event_t event, const Json& key) {
        const bool own_key = depth == 1 && event == Json::parse_event_t::key;
        if (own_key && !keys.insert(key.get<std::string>()).second) repeated = key.get<std::string>();
        return true;
    };
    try {
        Json json = Json::parse(text, note_key);
        if (!json.is_object()) return malformed("expected a JSON object with view, projection, viewport and depth");
        if (repeated) return bad_key(*repeated, "is given twice");
        return json;
    } catch (const Json::exception& error) {
        // Drop the library's own "[json.exception.parse_error.101]".
        const std::string message = error.what();
        return malformed("it is not valid JSON:" + shortened(message.substr(message.find(']') + 1), 300));
    }
}

Result<> check_keys(const Json& json) {
    // First, since a later version may well have other keys.
    if (json.contains("version") && json["version"] != 1) {
        return bad_key("version", "is not 1, the only one that this pickray reads");
    }
    for (const auto& item : json.items()) {
        if (std::find(known_keys.begin(), known_keys.end(), item.key()) != known_keys.end()) continue;
        std::string cause = "is not a key of a camera file; the keys are";
        for (const std::string_view key : known_keys) cause.append(key == known_keys[0] ? " " : ", ").append(key);
        return bad_key(item.key(), cause);
    }
    for (const char* key : {"view", "projection", "viewport", "depth"}) {
        if (!json.contains(key)) return bad_key(key, "is missing");
    }
    return {};
}

Result<> read_numbers(const Json& json, const char* key, std::span<double> numbers) {
    const Json& list = json[key];
    const std::string wanted = "must be a list of " + std::to_string(numbers.size()) + " numbers";
    if (!list.is_array()) return bad_key(key, wanted);
    if (list.size() != numbers.size()) return bad_key(key, wanted + ", but has " + std::to_string(list.size()));
    const auto other = std::find_if(list.begin(), list.end(), [](const Json& item) { return !item.is_number(); });
    if (other != list.end()) {
        return bad_key(key, wanted + ", but element " + std::to_string(other - list.begin()) + " is not a number");
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = list[i].get<double>();
    return {};
}

Result<DepthRange> read_depth(const Json& name) {
    if (name == "zero_to_one") return DepthRange::zero_to_one;
    if (name == "minus_one_to_one") return DepthRange::minus_one_to_one;
    if (name == "one_to_zero") return DepthRange::one_to_zero;
    if (name == "one_to_minus_one") return DepthRange::one_to_minus_one;
    return bad_key("depth", R"(must be "zero_to_one", "minus_one_to_one", "one_to_zero" or "one_to_minus_one")");
}

Result<CameraOptions> read_options(const Json& json) {
    CameraOptions options;
    if (const auto scale = json.find("pixel_scale"); scale != json.end()) {
        if (!scale->is_number()) return bad_key("pixel_scale", "must be a number");
        options.pixel_scale = scale->get<double>();
    }
    if (const auto down = json.find("clip_y_down"); down != json.end()) {
        if (!down->is_boolean()) return bad_key("clip_y_down", "must be true or false");
        options.clip_y_down = down->get<bool>();
    }
    return options;
}

Result<Camera> read_camera(const std::filesystem::path& file) {
    const Result<std::string> text = read_text(file);
    if (!text) return text.error();
    const Result<Json> json = parse_object(*text);
    if (!json) return json.error();
    if (const Result<> checked = check_keys(*json); !checked) return checked.error();

    Mat4 view;
    Mat4 projection;
    std::array<double, 4> area{};
    for (const Result<>& read :
         {read_numbers(*json, "view", view.elements), read_numbers(*json, "projection", projection.elements),
          read_numbers(*json, "viewport", area)}) {
        if (!read) return read.error();
    }
    const Result<DepthRange> depth = read_depth((*json)["depth"]);
    if (!depth) return depth.error();
    const Result<CameraOptions> options = read_options(*json);
    if (!options) return options.error();
    return Camera::create(view, projection, {area[0], area[1], area[2], area[3]}, *depth, *options);
}

} // namespace

Result<Camera> read_camera_file(const std::filesystem::path& file) {
    Result<Camera> camera = read_camera(file);
    if (!camera) return malformed("--camera " + to_utf8(file) + ": " + camera.error().message);
    return camera;
}

} // namespace pickray::app
