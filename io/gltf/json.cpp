#include "gltf/json.hpp"

#include "common/encoding.hpp"
#include "common/refusal.hpp"
#include "gltf/mend_json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace pickray::io::detail::gltf {
namespace {

JsonTree parse_strictly(std::string_view text) {
    return std::make_shared<const nlohmann::json>(
        nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true));
}

[[noreturn]] void refuse_syntax(const nlohmann::json::exception& exception, std::size_t length) {
    // The library's message starts with its own code, and may end with a token as long as a whole data URI.
    constexpr std::size_t longest = 200;
    std::string_view cause = exception.what();
    cause.remove_prefix(cause.find("] ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), longest));
    const auto* syntax = dynamic_cast<const nlohmann::json::parse_error*>(&exception);
    const bool at_end = syntax && syntax->byte > length;
    malformed(at_end ? "the file is truncated: JSON " : "it is not valid JSON: ", to_utf8(cause));
}

} // namespace

JsonTree parse_json(std::string_view bytes, const std::string& encoding) {
    std::string storage;
    const std::string_view text = value_of(decode_text(bytes, storage));
    try {
        return parse_strictly(text);
    } catch (const nlohmann::json::exception&) {
        storage = mend_json(text, encoding);
    }
    try {
        return parse_strictly(storage);
    } catch (const nlohmann::json::exception& exception) {
        refuse_syntax(exception, storage.size());
    }
}

Json::operator bool() const {
    if (!value_ || value_->is_null()) return false;
    return value_->is_number() ? value_->get<double>() != -1 : !value_->is_array() || !value_->empty();
}

bool Json::is_object() const { return value_ && value_->is_object(); }
bool Json::is_array() const { return value_ && value_->is_array(); }
bool Json::is_text() const { return value_ && value_->is_string(); }

Json Json::operator[](std::string_view name) const {
    assert(depth_ < steps_.size());
    Json member = *this;
    member.steps_[member.depth_++] = {name};
    member.value_ = nullptr;
    if (is_object()) {
        if (const auto found = value_->find(name); found != value_->end()) member.value_ = &*found;
    } else if (*this) {
        refuse_kind("an object");
    }
    return member;
}

std::vector<std::string_view> Json::names() const {
    std::vector<std::string_view> result;
    if (!*this) return result;
    if (!is_object()) refuse_kind("an object");
    for (const auto& member : value_->get_ref<const nlohmann::json::object_t&>()) {
        if ((*this)[member.first]) result.emplace_back(member.first);
    }
    return result;
}

std::size_t Json::size() const {
    if (is_array()) return value_->size();
    if (*this) refuse_kind("an array");
    return 0;
}

Json Json::at(std::size_t index) const {
    assert(depth_ > 0 && this->index() == no_element);
    Json element = *this;
    element.steps_[depth_ - 1].index = static_cast<std::uint32_t>(index);
    element.value_ = index < size() ? &(*value_)[index] : nullptr;
    return element;
}

Json Json::refers_to(std::string_view list) const {
    const std::uint32_t position = whole();
    const Json elements = Json(*file_)[list];
    if (position >= elements.size()) {
        refuse(sentence("is ", position, ", which is out of range: the file has ", elements.size(), ' ', list));
    }
    Json element = elements.at(position);
    if (!element.is_object()) element.refuse_kind("an object");
    return element;
}

std::uint64_t Json::whole_up_to(std::uint64_t largest) const {
    const double value = value_ && value_->is_number() ? value_->get<double>() : -1;
    if (value < 0 || value != std::floor(value)) refuse_kind("a whole number, 0 or more");
    if (value > static_cast<double>(largest)) refuse(sentence("is too large (", value, ")"));
    return static_cast<std::uint64_t>(value);
}

std::uint32_t Json::whole() const { return static_cast<std::uint32_t>(whole_up_to(std::numeric_limits<int>::max())); }

std::size_t Json::count() const {
    return static_cast<std::size_t>(whole_up_to(std::numeric_limits<std::size_t>::max() / 2));
}

double Json::number() const {
    if (!value_ || !value_->is_number()) refuse_kind("a finite number");
    return value_->get<double>();
}

double Json::number(double fallback) const { return *this || (value_ && value_->is_number()) ? number() : fallback; }

double Json::lenient_number(double fallback) const { return is_text() ? fallback : number(fallback); }

bool Json::flag(bool fallback) const {
    if (!*this) return fallback;
    if (value_->is_boolean()) return value_->get<bool>();
    if (!value_->is_number() || (number() != 0 && number() != 1)) refuse_kind("true or false");
    return number() == 1;
}

std::string_view Json::text() const {
    if (is_text()) return value_->get_ref<const std::string&>();
    if (*this) refuse_kind("a string");
    return {};
}

std::string Json::spelling() const { return *this && value_->is_number() ? value_->dump() : std::string(text()); }

std::size_t Json::choice(std::initializer_list<std::string_view> choices) const {
    if (!*this) return 0;
    const std::string_view given = text();
    const auto* found = std::find_if(choices.begin(), choices.end(), [given](std::string_view each) {
        return each == given || (each.size() == given.size() && lower_case(each) == lower_case(given));
    });
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
    std::string all;
    for (const std::string_view each : choices) all.append(all.empty() ? "" : ", ").append(each);
    refuse(sentence("is ", in_quotes(given), ", not one of ", all));
}

void Json::expect_size(std::size_t elements) const {
    if (size() != elements) refuse(sentence("has ", size(), " elements, not ", elements));
}

Json Json::required() const {
    if (!value_ || value_->is_null()) refuse("is missing");
    return *this;
}

void Json::refuse_kind(const char* kind) const {
    if (!value_) refuse("is missing");
    if (value_->is_structured()) refuse(sentence("must be ", kind));
    refuse(sentence("must be ", kind, ", but is ", is_text() ? in_quotes(text()) : value_->dump()));
}

void Json::refuse(const std::string& complaint) const {
    const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
    std::string place;
    for (std::size_t i = 0; i < depth_; ++i) {
        const auto& [name, element] = steps_[i];
        if (i > 0) place += '.';
        place +=
            name.size() < 64 && std::all_of(name.begin(), name.end(), is_plain) ? std::string(name) : in_quotes(name);
        if (element != no_element) place += sentence('[', element, ']');
    }
    malformed(place, ' ', complaint);
}

} // namespace pickray::io::detail::gltf
