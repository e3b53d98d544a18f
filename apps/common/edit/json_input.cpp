#include "common/edit/json_input.hpp"

#include "common/quoting.hpp"

#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace pickray::app {
namespace {

using AnyJson = nlohmann::ordered_json;

std::string place_in(const std::string& object, const std::string& key) {
    return (object.empty() ? "" : object + ".") + shortened(key);
}

class Surveyor final : public nlohmann::json_sax<AnyJson> {
public:
    JsonSurvey survey;

    bool null() override { return count(); }
    bool boolean(bool /*value*/) override { return count(); }
    bool number_integer(number_integer_t /*value*/) override { return count(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
    bool binary(binary_t& /*value*/) override { return count(); }
    bool start_object(std::size_t /*size*/) override { return enter(false); }
    bool start_array(std::size_t /*size*/) override { return enter(true); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool string(string_t& value) override {
        if (levels_.size() == 1 && levels_[0].key == "format") survey.format = value;
        return count();
    }

    bool key(string_t& name) override {
        levels_.back().key = name;
        if (levels_.size() == 1) survey.keys.insert(name);
        if (!levels_.back().keys.insert(name).second && !survey.repeated) survey.repeated = place();
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const AnyJson::exception& error) override {
        // Drop the library's own "[json.exception.parse_error.101]".
        const std::string message = error.what();
        survey.fault = "it is not valid JSON:" + shortened(message.substr(message.find(']') + 1), 300);
        return false;
    }

private:
    struct Level {
        bool is_list = false;
        std::size_t index = 0;
        std::string key{};
        std::set<std::string> keys{};
    };

    bool count() {
        if (!levels_.empty()) ++levels_.back().index;
        return true;
    }

    bool enter(bool is_list) {
        constexpr std::size_t deepest = 64;
        levels_.push_back({is_list});
        if (levels_.size() > deepest) survey.fault = "it is nested over " + std::to_string(deepest) + " deep";
        return !survey.fault;
    }

    bool leave() {
        levels_.pop_back();
        return count();
    }

    [[nodiscard]] std::string place() const {
        std::string text;
        for (const Level& level : levels_) {
            if (level.is_list) {
                text += "[" + std::to_string(level.index) + "]";
            } else {
                text = place_in(text, level.key);
            }
        }
        return text;
    }

    std::vector<Level> levels_;
};

} // namespace

std::string decoded_text(std::string bytes) {
    const bool big_endian = bytes.starts_with("\xfe\xff");
    if (!big_endian && !bytes.starts_with("\xff\xfe"))
        return bytes.starts_with("\xef\xbb\xbf") ? bytes.substr(3) : bytes;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        units.push_back(static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first));
    }
    std::string text;
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::exception&) {
        text += '\xff'; // The parser then says where.
    }
    return text;
}

JsonSurvey survey_json(const std::string& text) {
    Surveyor surveyor;
    AnyJson::sax_parse(text, static_cast<nlohmann::json_sax<AnyJson>*>(&surveyor));
    return std::move(surveyor.survey);
}

void Member::refuse(const std::string& cause, ErrorCode code) const {
    throw Error{code, (place_.empty() ? "it " : '"' + place_ + "\" ") + cause};
}

const nlohmann::ordered_json& Member::value() const {
    if (!json_) refuse("is missing");
    return *json_;
}

Member Member::operator[](const std::string& key) const {
    if (!value().is_object()) refuse("must be a JSON object");
    const auto found = json_->find(key);
    return Member(found == json_->end() ? nullptr : &*found, place_in(place_, key));
}

std::vector<std::string> Member::keys() const {
    if (!value().is_object()) refuse("must be a JSON object");
    std::vector<std::string> all;
    for (const auto& item : json_->items()) all.push_back(item.key());
    return all;
}

void Member::allow_only(const std::vector<std::string_view>& allowed) const {
    for (const std::string& key : keys()) {
        if (std::find(allowed.begin(), allowed.end(), key) != allowed.end()) continue;
        std::string cause = "is not known; the members here are";
        for (const std::string_view name : allowed) cause.append(name == allowed.front() ? " " : ", ").append(name);
        (*this)[key].refuse(cause);
    }
}

std::vector<Member> Member::elements() const {
    if (!value().is_array()) refuse("must be a list");
    std::vector<Member> all;
    all.reserve(json_->size());
    for (const AnyJson& element : *json_) all.emplace_back(&element, place_ + "[" + std::to_string(all.size()) + "]");
    return all;
}

std::string Member::text() const {
    if (!value().is_string()) refuse("must be a string");
    return json_->get<std::string>();
}

double Member::number() const {
    if (!value().is_number()) refuse("must be a number");
    return json_->get<double>();
}

std::uint64_t Member::whole() const {
    const double given = number();
    if (given < 0 || given > 0x1p53 || given != std::floor(given)) refuse("must be a whole number from 0 up");
    return static_cast<std::uint64_t>(given);
}

bool Member::flag() const {
    if (json_ && !json_->is_boolean()) refuse("must be true or false");
    return json_ && json_->get<bool>();
}

std::vector<double> Member::numbers(std::size_t count) const {
    if (!value().is_array() || json_->size() != count)
        refuse("must be a list of " + std::to_string(count) + " numbers");
    std::vector<double> all;
    all.reserve(count);
    for (const Member& element : elements()) all.push_back(element.number());
    return all;
}

Vec3 Member::vector() const {
    const std::vector<double> v = numbers(3);
    return {v[0], v[1], v[2]};
}

} // namespace pickray::app
