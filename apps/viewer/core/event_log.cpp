#include "core/event_log.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdint>

namespace pickray::viewer {
namespace {

using Json = nlohmann::ordered_json;

// Pixels and counts are written without a decimal point, so that a shell can do sums with them.
Json to_value(double number) {
    return number == std::floor(number) && std::abs(number) < 1e15 ? Json(static_cast<std::int64_t>(number))
                                                                   : Json(number);
}

Json to_value(const std::string& text) { return text; }

template <class T> Json to_value(const std::vector<T>& items) {
    Json list = Json::array();
    for (const T& item : items) list.push_back(to_value(item));
    return list;
}

Json to_value(const EventLog::Lists& lists) {
    Json object = Json::object();
    for (const auto& [key, list] : lists) object[key] = to_value(list);
    return object;
}

} // namespace

void EventLog::add(const char* event, std::initializer_list<std::pair<const char*, Value>> fields) {
    if (!enabled()) return;
    Json line;
    line["event"] = event;
    for (const auto& field : fields) {
        line[field.first] = std::visit([](const auto& value) { return to_value(value); }, field.second);
    }
    lines_.push_back(line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void EventLog::flush() {
    for (const std::string& line : lines_) sink_(line);
    lines_.clear();
}

} // namespace pickray::viewer
