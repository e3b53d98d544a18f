#pragma once

#include "common/zip.hpp"

#include <pugixml.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail::threemf {

/// An element's or attribute's name without its prefix.
std::string_view local_name(const char* name);

/// The number in an attribute. Nothing if it is absent or no such number.
std::optional<double> real_in(pugi::xml_attribute attribute);
std::optional<std::uint32_t> index_in(pugi::xml_attribute attribute);

/// The numbers in an attribute, between blanks. None if any word is not a finite one.
std::vector<double> reals_in(pugi::xml_attribute attribute);

/// One XML part of a package. Constructing it throws a Refusal.
class XmlPart {
public:
    XmlPart(Zip& zip, std::string_view name);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

    /// The namespace that `prefix` stands for at `element`; empty if it is not declared.
    [[nodiscard]] std::string_view resolve(pugi::xml_node element, std::string_view prefix) const;

    /// Whether `element` is the one of 3MF's core that is called `name`.
    [[nodiscard]] bool is_core(pugi::xml_node element, std::string_view name) const;
    [[nodiscard]] pugi::xml_node core_child(pugi::xml_node parent, std::string_view name) const;

    /// The attribute `name` of the extension whose namespace has `extension` in it, such as "/production/".
    [[nodiscard]] pugi::xml_attribute attribute(pugi::xml_node element, std::string_view extension,
                                                std::string_view name) const;

    /// The first of a model's resources that has this id, among its objects or among the others.
    [[nodiscard]] pugi::xml_node object(std::uint32_t id) const;
    [[nodiscard]] pugi::xml_node property_group(std::uint32_t id) const;

private:
    std::string name_;
    std::string text_; ///< The document points into it.
    pugi::xml_document document_;
    std::map<std::string_view, std::string_view> root_prefixes_;
    std::map<std::uint32_t, pugi::xml_node> objects_;
    std::map<std::uint32_t, pugi::xml_node> property_groups_;
};

/// The name of the model part that has the build. Throws a Refusal.
std::string start_part(Zip& zip);

} // namespace pickray::io::detail::threemf
