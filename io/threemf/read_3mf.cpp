#include "common/budget.hpp"
#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/nesting.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "threemf/caveats.hpp"
#include "threemf/package.hpp"
#include "threemf/properties.hpp"

#include <algorithm>

namespace pickray::io::detail::threemf {
namespace {

/// The build, or an object that it reaches.
struct Resource {
    const XmlPart* model = nullptr;
    pugi::xml_node element;
    std::string name;
    std::vector<Mat4> transforms{}; ///< Of its items or components.
    std::optional<std::uint32_t> part{};
    Vec3 origin{}; ///< Of the part's coordinates.
};

Mat4 transform_of(pugi::xml_node element) {
    const pugi::xml_attribute attribute = element.attribute("transform");
    Mat4 matrix;
    if (*attribute.value() == '\0') return matrix;
    const std::vector<double> values = reals_in(attribute);
    if (values.size() != 12) malformed("the transform ", in_quotes(attribute.value()), " is not twelve finite numbers");
    for (std::size_t i = 0; i < 12; ++i) matrix(i % 3, i / 3) = values[i];
    return matrix;
}

/// The elements called `item` in the child of `mesh` that is called `list`.
std::vector<pugi::xml_node> items_of(pugi::xml_node mesh, std::string_view list, std::string_view item) {
    std::vector<pugi::xml_node> items;
    const pugi::xml_node parent =
        mesh.find_child([&](pugi::xml_node child) { return local_name(child.name()) == list; });
    for (pugi::xml_node child = parent.first_child(); child; child = child.next_sibling()) {
        if (local_name(child.name()) == item) items.push_back(child);
    }
    return items;
}

std::vector<Vec3> positions_of(pugi::xml_node mesh) {
    const std::vector<pugi::xml_node> vertices = items_of(mesh, "vertices", "vertex");
    std::vector<Vec3> positions(vertices.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        std::size_t axis = 0;
        for (const char* name : {"x", "y", "z"}) {
            const pugi::xml_attribute attribute = vertices[i].attribute(name);
            const std::optional<double> value = real_in(attribute);
            if (!value) malformed("vertex ", i, " has ", in_quotes(attribute.value()), " for ", name, ", not a number");
            positions[i][axis++] = *value;
        }
    }
    return positions;
}

std::vector<std::uint32_t> indices_of(const std::vector<pugi::xml_node>& triangles,
                                      const std::vector<Vec3>& positions) {
    std::vector<std::uint32_t> indices;
    indices.reserve(3 * triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        for (const char* name : {"v1", "v2", "v3"}) {
            const pugi::xml_attribute attribute = triangles[i].attribute(name);
            const std::optional<std::uint32_t> index = index_in(attribute);
            if (!index || *index >= positions.size()) {
                malformed("triangle ", i, " has ", in_quotes(attribute.value()), " for ", name,
                          ", which is out of range: there are ", positions.size(), " vertices");
            }
            if (!is_usable(positions[*index])) malformed("vertex ", *index, " has ", unusable_coordinate);
            indices.push_back(*index);
        }
    }
    return indices;
}

class Reader {
public:
    explicit Reader(const Source& source)
        : source_(source), zip_(source.bytes, source.options.limits),
          properties_(zip_, source.options, document_.warnings) {}

    Document read() {
        const XmlPart& start = model(start_part(zip_));
        resources_.push_back({&start, start.core_child(start.root(), "build"), "the build"});
        // The list grows as objects are reached.
        for (std::uint32_t i = 0; i < resources_.size(); ++i) within(place_of(i), [&] { link(i); });
        check_nesting();

        ProgressMeter meter(source_.options, resources_.size(), 0.5, 1);
        for (std::uint32_t i = 1; i < resources_.size(); ++i) {
            if (!meter.reach(i)) throw Refusal{cancelled()};
            within(place_of(i), [&] { read_mesh(resources_[i]); });
            caveats_.check_object(*resources_[i].model, resources_[i].element);
        }
        caveats_.check_slicer_settings(zip_);
        const std::vector<std::string> caveats = caveats_.warnings();
        if (document_.parts.empty()) {
            if (!caveats.empty()) fail(ErrorCode::unsupported, "the file has no mesh: ", caveats.front());
            throw Refusal{no_geometry(document_.warnings.empty() ? "its build has no mesh" : document_.warnings[0])};
        }
        document_.warnings.insert(document_.warnings.end(), caveats.begin(), caveats.end());
        add_nodes();
        return std::move(document_);
    }

private:
    [[nodiscard]] std::string place_of(std::uint32_t resource) const {
        return in_quotes(resources_[resource].model->name()) + ", " + resources_[resource].name;
    }

    const XmlPart& model(std::string_view name) {
        const auto [entry, is_new] = models_.try_emplace(Zip::key(name), zip_, name);
        const XmlPart& part = entry->second;
        if (!is_new) return part;
        if (local_name(part.root().name()) != "model") malformed(in_quotes(name), " is not a 3MF model");
        caveats_.check_model(part);
        // Parts are found one through another, so there is no total to go by.
        const double fraction = 0.5 - 0.5 / static_cast<double>(models_.size() + 1);
        if (source_.options.on_progress && !source_.options.on_progress(fraction)) throw Refusal{cancelled()};
        return part;
    }

    /// Finds the objects that the build's items, or an object's components, refer to.
    void link(std::uint32_t index) {
        const XmlPart& own = *resources_[index].model;
        const pugi::xml_node element = resources_[index].element;
        nests_.emplace_back();
        for (const pugi::xml_node use : (index == 0 ? element : own.core_child(element, "components")).children()) {
            if (!own.is_core(use, index == 0 ? "item" : "component")) continue;
            const std::string_view path = own.attribute(use, "/production/", "path").value();
            const XmlPart& holder = path.empty() ? own : model(path);
            const std::optional<std::uint32_t> id = index_in(use.attribute("objectid"));
            const pugi::xml_node object = id ? holder.object(*id) : pugi::xml_node();
            if (!id || !object) {
                document_.warnings.push_back(sentence("left out object ", in_quotes(use.attribute("objectid").value()),
                                                      ", which is not in ", in_quotes(holder.name())));
                continue;
            }
            const auto [entry, is_new] = reached_.try_emplace(object, static_cast<std::uint32_t>(resources_.size()));
            if (is_new) resources_.push_back({&holder, object, sentence("Object_", *id)});
            nests_[index].inner.push_back({entry->second});
            resources_[index].transforms.push_back(transform_of(use));
        }
    }

    void check_nesting() const {
        const Limits& limits = source_.options.limits;
        const Unfolded whole = unfold(nests_, 0);
        if (whole.cycle) malformed("the components form a cycle: ", place_of(*whole.cycle), " contains itself");
        if (whole.depth > limits.node_depth) {
            fail(ErrorCode::limit_exceeded, "its components are nested deeper than the limit on node depth (",
                 limits.node_depth, ")");
        }
        Budget(limits, source_.bytes.size()).expand_for(256 * whole.weight, "its nested components");
    }

    void read_mesh(Resource& object) {
        const pugi::xml_node mesh = object.element.find_child([&](pugi::xml_node child) {
            return object.model->is_core(child, "mesh") || local_name(child.name()) == "displacementmesh";
        });
        const std::vector<Vec3> positions = positions_of(mesh);
        const std::vector<pugi::xml_node> triangles = items_of(mesh, "triangles", "triangle");
        Part part{triangles.empty() ? Topology::points : Topology::triangles};
        part.indices = indices_of(triangles, positions);
        if (positions.empty()) return;

        OriginFinder finder;
        for (const std::uint32_t index : part.indices) finder.add(positions[index]);
        for (std::size_t i = 0; i < positions.size() && triangles.empty(); ++i) {
            if (!is_usable(positions[i])) malformed("vertex ", i, " has ", unusable_coordinate);
            finder.add(positions[i]);
        }
        object.origin = finder.origin();
        part.positions.reserve(positions.size());
        for (const Vec3 p : positions) {
            part.positions.push_back(narrow(is_usable(p) ? p : positions[part.indices[0]], object.origin));
        }
        properties_.paint(*object.model, object.element, triangles, part);
        object.part = static_cast<std::uint32_t>(document_.parts.size());
        document_.parts.push_back(std::move(part));
    }

    /// Depth first, from a root that stands for the build.
    void add_nodes() {
        struct Use {
            std::uint32_t resource;
            std::optional<std::uint32_t> parent;
            Mat4 transform;
        };
        for (std::vector<Use> pending{{0, std::nullopt, {}}}; !pending.empty();) {
            const Use use = pending.back();
            pending.pop_back();
            const Resource& resource = resources_[use.resource];
            const auto number = static_cast<std::uint32_t>(document_.nodes.size());
            document_.nodes.push_back({.name = use.parent ? resource.name : "",
                                       .parent = use.parent,
                                       .matrix = use.transform * translation(resource.origin)});
            if (resource.part) document_.nodes.back().parts = {*resource.part};
            for (std::size_t i = resource.transforms.size(); i-- > 0;) {
                pending.push_back({nests_[use.resource].inner[i].nest, number,
                                   translation(-resource.origin) * resource.transforms[i]});
            }
        }
    }

    const Source& source_;
    Zip zip_;
    Document document_;
    Properties properties_;
    Caveats caveats_;
    std::map<std::string, XmlPart> models_;
    std::vector<Resource> resources_; ///< The build comes first.
    std::vector<Nest> nests_;         ///< One for each of them.
    std::map<pugi::xml_node, std::uint32_t> reached_;
};

} // namespace
} // namespace pickray::io::detail::threemf

namespace pickray::io::detail {

Result<Document> read_3mf(const Source& source) {
    return catching([&] { return threemf::Reader(source).read(); });
}

} // namespace pickray::io::detail
