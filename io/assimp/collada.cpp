#include "assimp/collada.hpp"

#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/nesting.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace pickray::io::detail {
namespace {

std::vector<std::string_view> words_in(pugi::xml_node element) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::string_view text = element.child_value();
    std::vector<std::string_view> words;
    for (std::size_t at = text.find_first_not_of(blanks); at != std::string_view::npos;) {
        words.push_back(text.substr(at, text.find_first_of(blanks, at) - at));
        at = text.find_first_not_of(blanks, at + words.back().size());
    }
    return words;
}

std::vector<pugi::xml_node> children_called(pugi::xml_node parent, const char* name) {
    const auto range = parent.children(name);
    return {range.begin(), range.end()};
}

std::string id_of(pugi::xml_node element) { return in_quotes(element.attribute("id").value()); }

class Mender {
public:
    explicit Mender(std::vector<std::string>& warnings) : warnings_(warnings) {}

    bool mend(pugi::xml_node root) {
        removed_ = root.append_child("extra");
        // The walk must be over before the tree changes.
        std::map<std::string_view, std::vector<pugi::xml_node>> found;
        for (const char* name : {"geometry", "effect", "morph", "skin", "skew", "instance_controller", "instance_node"})
            found[name];
        root.find_node([&](pugi::xml_node element) {
            if (const auto list = found.find(element.name()); list != found.end()) list->second.push_back(element);
            return false;
        });
        for (const pugi::xml_node geometry : found["geometry"]) {
            within("geometry " + id_of(geometry), [&] { mend_geometry(geometry); });
        }
        for (const pugi::xml_node effect : found["effect"]) check_parameters(effect);
        bypass_morphs(found["morph"], found["skin"], found["instance_controller"]);
        for (const pugi::xml_node skew : found["skew"]) {
            warnings_.push_back("left out the skew of node " + id_of(skew.parent()));
            remove(skew);
        }
        for (const pugi::xml_node instance : found["instance_node"]) {
            const std::string_view url = instance.attribute("url").value();
            if (!url.starts_with('#'))
                warnings_.push_back("left out node " + in_quotes(url) + ", which is in another file");
        }
        if (holes_ > 0) warnings_.push_back("filled " + counted(holes_, "hole") + " in polygons");
        return changed_;
    }

private:
    /// It is only moved out of assimp's sight, since other elements that were found may lie within it.
    void remove(pugi::xml_node element) {
        removed_.append_move(element);
        changed_ = true;
    }

    void mend_geometry(pugi::xml_node geometry) {
        for (const char* kind : {"spline", "brep"}) {
            if (geometry.child(kind))
                warnings_.push_back(sentence("left out geometry ", id_of(geometry), ", a ", kind));
        }
        for (const pugi::xml_node list : geometry.child("mesh").children()) {
            if (!list.child("p") && !list.child("ph")) continue;
            const std::string_view kind = list.name();
            if (kind == "polygons") fill_holes(list);
            const std::size_t stride = checked_stride(list);
            if (kind == "tristrips" || kind == "linestrips") drop_short(list, stride * (kind == "tristrips" ? 3 : 2));
            if (kind == "trifans") split_fans(list, stride);
        }
    }

    /// The indices that make one corner. assimp never gets past a word that is no number.
    static std::size_t checked_stride(pugi::xml_node list) {
        for (const pugi::xml_node indices : list.children("p")) {
            const std::string_view text = indices.child_value();
            const auto stray = std::find_if(text.begin(), text.end(), [](char c) {
                return (c < '0' || c > '9') && c != ' ' && c != '\n' && c != '\r' && c != '\t' && c != '-' && c != '+';
            });
            if (stray == text.end()) continue;
            malformed("its <", list.name(), "> have ",
                      in_quotes(text.substr(static_cast<std::size_t>(stray - text.begin()), 10)),
                      " among their indices");
        }
        if (!list.find_child_by_attribute("input", "semantic", "VERTEX") && *list.child_value("p") != '\0') {
            malformed("its <", list.name(), "> have no VERTEX input");
        }
        std::size_t stride = 1;
        for (const pugi::xml_node input : list.children("input")) {
            stride = std::max(stride, std::size_t{input.attribute("offset").as_uint()} + 1);
        }
        return stride;
    }

    void fill_holes(pugi::xml_node polygons) {
        for (const pugi::xml_node holed : children_called(polygons, "ph")) {
            holes_ += children_called(holed, "h").size();
            polygons.insert_move_before(holed.child("p"), holed);
            remove(holed);
        }
    }

    void drop_short(pugi::xml_node strips, std::size_t fewest) {
        for (const pugi::xml_node strip : children_called(strips, "p")) {
            if (words_in(strip).size() < fewest) remove(strip);
        }
    }

    // assimp gives a fan as one polygon, whose outline says nothing of where a cone's or a star's triangles lie.
    void split_fans(pugi::xml_node fans, std::size_t stride) {
        std::string indices;
        std::size_t triangles = 0;
        for (const pugi::xml_node fan : children_called(fans, "p")) {
            const std::vector<std::string_view> words = words_in(fan);
            for (std::size_t last = 2; last < words.size() / stride; ++last, ++triangles) {
                for (const std::size_t corner : {std::size_t{0}, last - 1, last}) {
                    for (std::size_t i = 0; i < stride; ++i) indices.append(words[corner * stride + i]).push_back(' ');
                }
            }
            remove(fan);
        }
        fans.set_name("triangles");
        fans.remove_attribute("count");
        fans.append_attribute("count") = static_cast<unsigned>(triangles);
        fans.append_child("p").text() = indices.c_str();
    }

    /// A texture is found from parameter to parameter, which must come to an end.
    static void check_parameters(pugi::xml_node effect) {
        std::vector<Nest> nests(1);
        std::map<std::string_view, std::uint32_t> numbers;
        const auto nest_of = [&](std::string_view sid) {
            const auto [entry, is_new] = numbers.try_emplace(sid, static_cast<std::uint32_t>(nests.size()));
            if (is_new) nests.emplace_back();
            return entry->second;
        };
        for (const pugi::xml_node parameter : effect.child("profile_COMMON").children("newparam")) {
            const std::uint32_t from = nest_of(parameter.attribute("sid").value());
            nests[0].inner.push_back({from});
            for (const char* path : {"surface/init_from", "sampler2D/source"}) {
                const pugi::xml_node reference = parameter.first_element_by_path(path);
                if (!reference) continue;
                const std::uint32_t to = nest_of(reference.child_value());
                nests[from].inner.push_back({to});
            }
        }
        if (unfold(nests, 0).cycle) malformed("a texture parameter of effect ", id_of(effect), " refers to itself");
    }

    // assimp 5 refuses a file with a morph controller, and no version gives its weights rightly.
    void bypass_morphs(const std::vector<pugi::xml_node>& morphs, const std::vector<pugi::xml_node>& skins,
                       const std::vector<pugi::xml_node>& instances) {
        if (morphs.empty()) return;
        std::map<std::string, std::string> bases;
        for (const pugi::xml_node morph : morphs) {
            bases[sentence('#', morph.parent().attribute("id").value())] = morph.attribute("source").value();
        }
        const auto redirect = [&](pugi::xml_attribute reference) {
            const auto base = bases.find(reference.value());
            return base != bases.end() && reference.set_value(base->second.c_str());
        };
        for (const pugi::xml_node skin : skins) redirect(skin.attribute("source"));
        for (pugi::xml_node instance : instances) {
            if (redirect(instance.attribute("url"))) instance.set_name("instance_geometry");
        }
        for (const pugi::xml_node morph : morphs) remove(morph.parent());
        warnings_.emplace_back("morph targets are left out");
    }

    std::vector<std::string>& warnings_;
    pugi::xml_node removed_;
    std::size_t holes_ = 0;
    bool changed_ = false;
};

} // namespace

bool mend_collada(pugi::xml_node root, std::vector<std::string>& warnings) { return Mender(warnings).mend(root); }

} // namespace pickray::io::detail
