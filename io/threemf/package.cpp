#include "threemf/package.hpp"

#include "common/encoding.hpp"
#include "common/numbers.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <new>
#include <system_error>

namespace pickray::io::detail::threemf {
namespace {

constexpr std::string_view xml_blanks = " \t\r\n";

std::string_view without_blanks(std::string_view text) {
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
    while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
    return text;
}

std::string_view prefix_of(std::string_view name) {
    const std::size_t colon = name.find(':');
    return name.substr(0, colon == std::string_view::npos ? 0 : colon);
}

/// The prefix that an attribute declares, which is empty for the default namespace.
std::optional<std::string_view> declared_prefix(std::string_view name) {
    if (name == "xmlns") return "";
    if (name.starts_with("xmlns:")) return name.substr(6);
    return std::nullopt;
}

pugi::xml_node find_resource(const std::map<std::uint32_t, pugi::xml_node>& resources, std::uint32_t id) {
    const auto found = resources.find(id);
    return found == resources.end() ? pugi::xml_node() : found->second;
}

} // namespace

std::string_view local_name(const char* name) {
    const std::string_view whole = name;
    return whole.substr(whole.find(':') + 1);
}

std::optional<double> real_in(pugi::xml_attribute attribute) {
    const std::string_view text = without_blanks(attribute.value());
    if (text.empty()) return std::nullopt;
    if (double value = 0; read_plain_number(text, value) == text.size()) return value;
    const std::optional<Number> number = parse_number(text);
    return number ? std::optional(number->value) : std::nullopt;
}

std::optional<std::uint32_t> index_in(pugi::xml_attribute attribute) {
    std::string_view text = without_blanks(attribute.value());
    if (text.starts_with('+')) text.remove_prefix(1);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::vector<double> reals_in(pugi::xml_attribute attribute) {
    std::vector<double> values;
    for (std::string_view text = without_blanks(attribute.value()); !text.empty();) {
        const std::string_view word = text.substr(0, text.find_first_of(xml_blanks));
        const std::optional<Number> number = parse_number(word);
        if (!number || !std::isfinite(number->value)) return {};
        values.push_back(number->value);
        text = without_blanks(text.substr(word.size()));
    }
    return values;
}

XmlPart::XmlPart(Zip& zip, std::string_view name) : name_(name), text_(zip.read(name)) {
    if (text_.starts_with("%3McF")) {
        fail(ErrorCode::unsupported, in_quotes(name), " is encrypted (the secure content extension)");
    }
    const pugi::xml_parse_result parsed =
        document_.load_buffer_inplace(text_.data(), text_.size(), pugi::parse_minimal | pugi::parse_escapes);
    if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!parsed) malformed(in_quotes(name), " is not sound XML at byte ", parsed.offset, ": ", parsed.description());

    for (const pugi::xml_attribute each : root().attributes()) {
        if (const auto prefix = declared_prefix(each.name())) root_prefixes_.try_emplace(*prefix, each.value());
    }
    for (const pugi::xml_node resource : core_child(root(), "resources").children()) {
        if (const auto id = index_in(resource.attribute("id"))) {
            (is_core(resource, "object") ? objects_ : property_groups_).try_emplace(*id, resource);
        }
    }
}

std::string_view XmlPart::resolve(pugi::xml_node element, std::string_view prefix) const {
    for (; element.parent().type() == pugi::node_element; element = element.parent()) {
        for (const pugi::xml_attribute each : element.attributes()) {
            if (declared_prefix(each.name()) == prefix) return each.value();
        }
    }
    const auto found = root_prefixes_.find(prefix);
    return found == root_prefixes_.end() ? "" : found->second;
}

bool XmlPart::is_core(pugi::xml_node element, std::string_view name) const {
    if (local_name(element.name()) != name) return false;
    // Early and careless writers give the model another namespace than the standard's, or none.
    const std::string_view space = resolve(element, prefix_of(element.name()));
    return space == resolve(root(), prefix_of(root().name())) || space.ends_with("/3dmanufacturing/core/2015/02");
}

pugi::xml_node XmlPart::core_child(pugi::xml_node parent, std::string_view name) const {
    return parent.find_child([&](pugi::xml_node child) { return is_core(child, name); });
}

pugi::xml_attribute XmlPart::attribute(pugi::xml_node element, std::string_view extension,
                                       std::string_view name) const {
    return element.find_attribute([&](pugi::xml_attribute each) {
        const std::string_view prefix = prefix_of(each.name());
        if (prefix.empty() || prefix == "xmlns" || local_name(each.name()) != name) return false;
        const std::string_view space = resolve(element, prefix);
        return space.empty() || space.find(extension) != std::string_view::npos;
    });
}

pugi::xml_node XmlPart::object(std::uint32_t id) const { return find_resource(objects_, id); }
pugi::xml_node XmlPart::property_group(std::uint32_t id) const { return find_resource(property_groups_, id); }

std::string start_part(Zip& zip) {
    constexpr const char* relationships = "_rels/.rels";
    constexpr const char* usual = "3D/3dmodel.model";
    if (zip.has(relationships)) {
        const XmlPart part(zip, relationships);
        for (const pugi::xml_node each : part.root().children()) {
            if (std::string_view(each.attribute("Type").value()).ends_with("/3dmodel")) {
                return each.attribute("Target").value();
            }
        }
    }
    if (!zip.has(usual)) malformed("the zip archive is no 3MF package: it names no model part, and has no ", usual);
    return usual;
}

} // namespace pickray::io::detail::threemf
