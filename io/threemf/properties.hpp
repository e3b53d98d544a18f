#pragma once

#include "common/reader.hpp"
#include "threemf/package.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace pickray::io::detail::threemf {

/// The materials, colours and textures of a package. None of them changes what is picked.
class Properties {
public:
    /// The arguments must outlive it.
    Properties(Zip& zip, const LoadOptions& options, std::vector<std::string>& warnings)
        : zip_(zip), options_(options), warnings_(warnings) {}

    /// Gives `part`, which was read from the elements `triangles` of `object`, the material that they share. If they
    /// share none, then with `all_textures` it gets colours or a texture, and more vertices where those change.
    void paint(const XmlPart& model, pugi::xml_node object, const std::vector<pugi::xml_node>& triangles, Part& part);

private:
    struct Property {
        std::string_view name; ///< Of a base material.
        std::array<float, 4> color{1, 1, 1, 1};
        pugi::xml_node texture{};
        std::array<float, 2> texcoord{};
    };
    using Group = std::vector<Property>;
    using Corners = std::vector<const Property*>;

    const Group& simple_group(const XmlPart& model, pugi::xml_node element);
    const Group& mixed_group(const XmlPart& model, pugi::xml_node element);
    const Group& layered_group(const XmlPart& model, pugi::xml_node element);
    const Property* find(const XmlPart& model, std::uint32_t group, std::uint32_t index);
    Corners corners_of(const XmlPart& model, pugi::xml_node object, const std::vector<pugi::xml_node>& triangles);
    const std::shared_ptr<const Image>& image(pugi::xml_node texture);
    std::array<float, 4> color_at(const Property& property);
    void paint_vertices(const Corners& corners, Part& part);

    Zip& zip_;
    const LoadOptions& options_;
    std::vector<std::string>& warnings_;
    const Property plain_{};
    bool warned_of_missing_ = false;
    std::map<pugi::xml_node, Group> simple_groups_;
    std::map<pugi::xml_node, Group> mixed_groups_;
    std::map<pugi::xml_node, Group> layered_groups_;
    std::map<std::string, std::shared_ptr<const Image>, std::less<>> images_;
};

} // namespace pickray::io::detail::threemf
