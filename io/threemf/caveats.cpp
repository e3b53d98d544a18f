#include "threemf/caveats.hpp"

#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace pickray::io::detail::threemf {
namespace {

bool has_piece(std::string_view text, std::string_view piece) { return text.find(piece) != std::string_view::npos; }

/// Those that are read, or are named where an object uses them.
bool is_known_extension(std::string_view space) {
    constexpr std::array known{"/core/",       "/material/",    "/production/",        "/trianglesets/",
                               "/slice/",      "/beamlattice/", "/booleanoperations/", "/displacement/",
                               "/volumetric/", "/implicit/",    "/securecontent/",     "/mirroring/"};
    return std::any_of(known.begin(), known.end(), [&](const char* piece) { return has_piece(space, piece); });
}

std::string_view setting(pugi::xml_node owner, const char* key) {
    return owner.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

} // namespace

void Caveats::add(std::string_view noun, std::string_view outcome, std::string_view name) {
    Tally& tally = tallies_[{noun, outcome}];
    if (tally.count++ == 0) tally.first = in_quotes(name);
}

void Caveats::add_volume(std::string_view kind, std::string_view name) {
    const std::string word = lower_case(kind);
    if (has_piece(word, "negative")) {
        add("negative volume", "kept as solid, and not cut out", name);
    } else if (has_piece(word, "modifier") || word == "infill_mesh" || word == "cutting_mesh") {
        add("modifier volume", "kept as solid, though not printed", name);
    } else if (has_piece(word, "blocker") || has_piece(word, "enforcer") || word == "anti_overhang_mesh") {
        add("support modifier", "kept as solid, though not printed", name);
    }
}

void Caveats::check_model(const XmlPart& model) {
    std::istringstream prefixes(model.root().attribute("requiredextensions").value());
    for (std::string prefix; prefixes >> prefix;) {
        std::string_view space = model.resolve(model.root(), prefix);
        if (is_known_extension(space)) continue;
        if (const std::size_t scheme = space.find("://"); scheme != std::string_view::npos)
            space.remove_prefix(scheme + 3);
        unknown_extensions_.insert(in_quotes(space.empty() ? prefix : space, 100));
    }
}

void Caveats::check_object(const XmlPart& model, pugi::xml_node object) {
    const std::string name = sentence("Object_", object.attribute("id").value());
    const pugi::xml_node mesh = model.core_child(object, "mesh");
    const bool has_triangles = !model.core_child(mesh, "triangles").first_child().empty();
    const bool rough = std::string_view(model.attribute(object, "/slice/", "meshresolution").value()) == "lowres";
    if (model.attribute(object, "/slice/", "slicestackid") && (rough || !has_triangles)) {
        add("slice stack", "left out, for which the mesh is only a stand-in", name);
    }
    for (const pugi::xml_node child : mesh.children()) {
        const std::string_view kind = local_name(child.name());
        if (kind == "beamlattice") add("beam lattice", "left out", name);
        if (kind == "mirrormesh" && !has_triangles) add("mirror image", "left out", name);
    }
    for (const pugi::xml_node child : object.children()) {
        const std::string_view kind = local_name(child.name());
        if (kind == "booleanshape") add("boolean shape", "left out", name);
        if (kind == "levelset") add("volumetric level set", "left out", name);
        if (kind == "displacementmesh") add("displacement map", "left out, so the mesh is flat", name);
        if (kind != "metadatagroup" && kind != "settings") continue;
        for (const pugi::xml_node entry : child.children()) {
            const char* key = entry.attribute(kind == "settings" ? "key" : "name").value();
            const std::string_view mark = local_name(key);
            if (mark.ends_with("_mesh") && entry.text().as_bool()) add_volume(mark, name);
        }
    }
}

void Caveats::check_slicer_settings(Zip& zip) {
    for (const char* file : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
        if (!zip.has(file)) continue;
        const Result<bool> checked = catching([&] {
            const XmlPart settings(zip, file);
            for (const pugi::xml_node object : settings.root().children("object")) {
                for (const pugi::xml_node volume : object.children()) {
                    std::string_view kind = volume.attribute("subtype").value();
                    if (kind.empty()) kind = setting(volume, "volume_type");
                    if (kind.empty() && setting(volume, "modifier") == "1") kind = "modifier";
                    add_volume(kind, setting(volume, "name"));
                }
            }
            return true;
        });
        if (!checked) add("slicer settings file", "unreadable, so modifier volumes cannot be told", file);
    }
}

std::vector<std::string> Caveats::warnings() const {
    std::vector<std::string> result;
    result.reserve(unknown_extensions_.size() + tallies_.size());
    for (const std::string& extension : unknown_extensions_) {
        result.push_back("the required extension " + extension + " is unknown, and is left out");
    }
    for (const auto& [what, tally] : tallies_) {
        result.push_back(sentence(counted(tally.count, what.first), " (", tally.first,
                                  tally.count > 1 ? ", ...) are " : ") is ", what.second));
    }
    return result;
}

} // namespace pickray::io::detail::threemf
