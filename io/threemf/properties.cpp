#include "threemf/properties.hpp"

#include "common/assemble.hpp"
#include "common/encoding.hpp"
#include "common/image.hpp"
#include "common/textures.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace pickray::io::detail::threemf {
namespace {

/// From #RRGGBB or #RRGGBBAA. A print is solid whatever its alpha.
std::array<float, 4> color_in(pugi::xml_attribute attribute) {
    const std::string_view text = attribute.value();
    unsigned rgb = 0xFFFFFF;
    if (text.size() >= 7 && text[0] == '#') std::from_chars(text.data() + 1, text.data() + 7, rgb, 16);
    return to_color({rgb >> 16, (rgb >> 8) & 0xFF, rgb & 0xFF}, 255);
}

Wrap tile_style(pugi::xml_attribute attribute) {
    const std::string_view style = attribute.as_string("wrap");
    return style == "wrap" ? Wrap::repeat : style == "mirror" ? Wrap::mirror : Wrap::clamp;
}

pugi::xml_node group_in(const XmlPart& model, pugi::xml_attribute attribute) {
    return model.property_group(index_in(attribute).value_or(no_index));
}

std::uint32_t index_at(const std::vector<double>& list, std::size_t i) {
    if (i >= list.size()) return 0;
    return list[i] >= 0 && list[i] < no_index ? static_cast<std::uint32_t>(list[i]) : no_index;
}

} // namespace

/// Base materials, colours or texture coordinates.
const Properties::Group& Properties::simple_group(const XmlPart& model, pugi::xml_node element) {
    const auto [entry, is_new] = simple_groups_.try_emplace(element);
    Group& group = entry->second;
    if (!is_new) return group;
    const pugi::xml_node texture = group_in(model, element.attribute("texid"));
    for (const pugi::xml_node child : element.children()) {
        const std::string_view kind = local_name(child.name());
        if (kind == "base")
            group.push_back({child.attribute("name").value(), color_in(child.attribute("displaycolor"))});
        if (kind == "color") group.push_back({"", color_in(child.attribute("color"))});
        if (kind != "tex2coord") continue;
        const auto coordinate = [&](const char* name) { return real_in(child.attribute(name)).value_or(0); };
        group.push_back({"", plain_.color, texture, to_texcoord(coordinate("u"), coordinate("v"))});
    }
    return group;
}

/// Those, or composites of base materials.
const Properties::Group& Properties::mixed_group(const XmlPart& model, pugi::xml_node element) {
    if (local_name(element.name()) != "compositematerials") return simple_group(model, element);
    const auto [entry, is_new] = mixed_groups_.try_emplace(element);
    Group& group = entry->second;
    if (!is_new) return group;
    const Group& bases = simple_group(model, group_in(model, element.attribute("matid")));
    const std::vector<double> members = reals_in(element.attribute("matindices"));
    for (const pugi::xml_node child : element.children()) {
        if (local_name(child.name()) != "composite") continue;
        const std::vector<double> shares = reals_in(child.attribute("values"));
        Vec3 sum;
        double total = 0;
        for (std::size_t i = 0; i < std::min(shares.size(), members.size()); ++i) {
            if (index_at(members, i) >= bases.size()) continue;
            const std::array<float, 4>& color = bases[index_at(members, i)].color;
            const double share = std::clamp(shares[i], 0.0, 1.0);
            sum = sum + Vec3{color[0], color[1], color[2]} * share;
            total += share;
        }
        const auto [r, g, b] = narrow(total > 0 ? sum / total : Vec3{1, 1, 1});
        group.push_back({"", {r, g, b, 1}});
    }
    return group;
}

/// Those, or layers of them, of which the top one is drawn and the bottom one names the material.
const Properties::Group& Properties::layered_group(const XmlPart& model, pugi::xml_node element) {
    if (local_name(element.name()) != "multiproperties") return mixed_group(model, element);
    const auto [entry, is_new] = layered_groups_.try_emplace(element);
    Group& group = entry->second;
    if (!is_new) return group;
    const std::vector<double> layers = reals_in(element.attribute("pids"));
    for (const pugi::xml_node child : element.children()) {
        if (local_name(child.name()) != "multi" || layers.empty()) continue;
        const std::vector<double> indices = reals_in(child.attribute("pindices"));
        const auto layer = [&](std::size_t i) {
            const Group& source = mixed_group(model, model.property_group(index_at(layers, i)));
            return index_at(indices, i) < source.size() ? source[index_at(indices, i)] : plain_;
        };
        group.push_back(layer(layers.size() - 1));
        group.back().name = layer(0).name;
    }
    return group;
}

const Properties::Property* Properties::find(const XmlPart& model, std::uint32_t group, std::uint32_t index) {
    if (group == no_index) return &plain_;
    const Group& properties = layered_group(model, model.property_group(group));
    if (index < properties.size()) return &properties[index];
    if (!std::exchange(warned_of_missing_, true)) {
        warnings_.push_back(sentence("property ", index, " of group ", group, " is not in ", in_quotes(model.name()),
                                     ", so what has it is drawn plain"));
    }
    return &plain_;
}

/// Only one, the object's own, if no triangle has another.
Properties::Corners Properties::corners_of(const XmlPart& model, pugi::xml_node object,
                                           const std::vector<pugi::xml_node>& triangles) {
    const std::uint32_t usual_group = index_in(object.attribute("pid")).value_or(no_index);
    const std::optional<std::uint32_t> usual_index = index_in(object.attribute("pindex"));
    const Property* usual = usual_index ? find(model, usual_group, *usual_index) : &plain_;
    Corners corners;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const std::optional<std::uint32_t> first = index_in(triangles[i].attribute("p1"));
        if (!first) continue;
        corners.resize(3 * triangles.size(), usual);
        const std::uint32_t group = index_in(triangles[i].attribute("pid")).value_or(usual_group);
        corners[3 * i] = find(model, group, *first);
        corners[3 * i + 1] = find(model, group, index_in(triangles[i].attribute("p2")).value_or(*first));
        corners[3 * i + 2] = find(model, group, index_in(triangles[i].attribute("p3")).value_or(*first));
    }
    return corners.empty() ? Corners{usual} : corners;
}

const std::shared_ptr<const Image>& Properties::image(pugi::xml_node texture) {
    const std::string_view path = texture.attribute("path").value();
    if (const auto known = images_.find(path); known != images_.end()) return known->second;
    const auto decode = [&] {
        Image decoded = value_of(decode_image(zip_.read(path), options_.limits));
        return has_transparency(decoded) ? combine_images(&decoded, nullptr) : decoded;
    };
    return images_[std::string(path)] = image_or_warning("texture " + in_quotes(path), warnings_, decode);
}

std::array<float, 4> Properties::color_at(const Property& property) {
    const Image* source = property.texture ? image(property.texture).get() : nullptr;
    if (source == nullptr) return property.color;
    const auto texel = [](double at, std::uint32_t size) {
        const double within_tile = at >= 0 && at <= 1 ? at : at - std::floor(at);
        return std::min<std::size_t>(static_cast<std::size_t>(within_tile * size), size - 1);
    };
    const std::size_t row = texel(property.texcoord[1], source->height);
    const std::uint8_t* rgb = &source->rgba[4 * (row * source->width + texel(property.texcoord[0], source->width))];
    return to_color({rgb[0], rgb[1], rgb[2]}, 255);
}

// A part has one texture. Where an object has more, or colours beside it, each corner takes the colour under it.
void Properties::paint_vertices(const Corners& corners, Part& part) {
    const pugi::xml_node texture = corners[0]->texture;
    const bool textured = texture && std::all_of(corners.begin(), corners.end(),
                                                 [&](const Property* p) { return p->texture == texture; });
    Corners of_vertex(part.positions.size(), nullptr);
    std::map<std::pair<std::uint32_t, const Property*>, std::uint32_t> added;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        std::uint32_t& vertex = part.indices[i];
        if (of_vertex[vertex] == nullptr) of_vertex[vertex] = corners[i];
        if (of_vertex[vertex] == corners[i]) continue;
        const auto [entry, is_new] =
            added.try_emplace({vertex, corners[i]}, static_cast<std::uint32_t>(of_vertex.size()));
        if (is_new) {
            part.positions.push_back(std::array(part.positions[vertex]));
            of_vertex.push_back(corners[i]);
        }
        vertex = entry->second;
    }
    for (const Property* each : of_vertex) {
        const Property& property = each != nullptr ? *each : plain_;
        if (textured) part.texcoords.push_back(property.texcoord);
        if (!textured) part.colors.push_back(color_at(property));
    }
    if (!textured) return;
    part.material.texture = image(texture);
    const bool nearest = std::string_view(texture.attribute("filter").value()) == "nearest";
    part.material.sampler = {nearest ? Sampling::nearest : Sampling::linear,
                             tile_style(texture.attribute("tilestyleu")), tile_style(texture.attribute("tilestylev"))};
}

void Properties::paint(const XmlPart& model, pugi::xml_node object, const std::vector<pugi::xml_node>& triangles,
                       Part& part) {
    const Corners corners = corners_of(model, object, triangles);
    const Property& first = *corners[0];
    const auto all = [&](auto same) { return std::all_of(corners.begin(), corners.end(), same); };
    if (all([&](const Property* p) { return p == &first || p->name == first.name; })) part.material.name = first.name;
    if (all([&](const Property* p) { return p == &first; })) {
        part.material.color = options_.all_textures ? color_at(first) : first.color;
    } else if (options_.all_textures) {
        paint_vertices(corners, part);
    }
}

} // namespace pickray::io::detail::threemf
