#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "fbx/animation.hpp"
#include "fbx/deformers.hpp"
#include "fbx/hierarchy.hpp"
#include "fbx/left_out.hpp"
#include "fbx/materials.hpp"

#include <algorithm>
#include <deque>

namespace pickray::io::detail {
namespace fbx {
namespace {

// About what a vertex of a part takes, with its index, normal, texture coordinates and weights.
constexpr std::uint64_t bytes_per_vertex = 64;

using ObjectList = std::vector<const Object*>;

// What is drawn at a model. Models with the same geometry and materials share it.
struct Drawing {
    std::vector<std::uint32_t> parts;
    Controls controls;
    Vec3 origin; ///< Of the parts' positions.
};

Axes stated_axes(const File& file) {
    const Record none;
    const Object settings{&file.root["GlobalSettings"], &none};
    const auto axis = [&](const std::string& name) {
        const double number = settings.number(name, -1);
        const double sign = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
        return Vec3{number == 0 ? sign : 0, number == 1 ? sign : 0, number == 2 ? sign : 0};
    };
    const Vec3 up = axis("UpAxis");
    const Vec3 front = axis("FrontAxis");
    const double handedness = dot(cross(axis("CoordAxis"), up), front);
    return handedness == 0 ? Axes{} : Axes{up, front, handedness < 0, true};
}

class Reader {
public:
    Reader(const File& file, const Source& source)
        : file_(file), options_(source.options), budget_(source.options.limits, source.bytes.size()), objects_(file),
          stacks_(read_stacks(objects_, file, budget_)),
          hierarchy_(objects_, Numbering(stacks_), options_.limits, document_.nodes, *rig_, slots_),
          materials_(objects_, file, source, document_.warnings), at_rest_(rig_->pose(rig_->rest())) {}

    Document read() {
        document_.warnings = left_out(objects_, stacks_);
        const std::vector<Hierarchy::Place>& places = hierarchy_.places();
        ProgressMeter meter(options_, places.size(), 0.2, 1);
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (!meter.reach(i)) throw Refusal{cancelled()};
            within(places[i].model->label(), [&] { furnish(places[i]); });
        }
        if (document_.parts.empty()) {
            throw Refusal{no_geometry(objects_.of_kind("Geometry").empty() || document_.warnings.empty()
                                          ? (stacks_.empty() ? "it has no meshes" : "it has animations, but no meshes")
                                          : document_.warnings[0])};
        }
        document_.clips = clips_of(stacks_, rig_, slots_, file_, budget_);
        document_.rest = rig_->pose(rig_->rest());
        document_.axes = stated_axes(file_);
        warn_of_hidden_models();
        return std::move(document_);
    }

private:
    void add_parts(Geometry& geometry, const ObjectList& materials, bool is_skinned, Drawing& drawing,
                   std::uint32_t& face) {
        const Deformers deformers(geometry, is_skinned, drawing.controls, budget_, document_.warnings);
        for (const Geometry::Group& group : geometry.groups()) {
            const bool has_material = group.material >= 0 && group.material < static_cast<double>(materials.size());
            const Materials::Surface& surface =
                materials_.surface(has_material ? materials[static_cast<std::size_t>(group.material)] : nullptr);
            for (Geometry::Piece& piece : geometry.pieces(group, drawing.origin, face, surface.uv_set)) {
                budget_.spend(piece.points.size(), bytes_per_vertex);
                const auto index = static_cast<std::uint32_t>(document_.parts.size());
                std::vector<MorphDriver> drivers = deformers.apply(piece);
                if (!drivers.empty()) document_.morph_drivers[index] = std::move(drivers);
                piece.part.material = surface.material;
                if (piece.part.texcoords.empty()) piece.part.material.texture = nullptr;
                document_.parts.push_back(std::move(piece.part));
                drawing.parts.push_back(index);
            }
            face += static_cast<std::uint32_t>(group.polygons.size());
        }
    }

    Drawing draw(const ObjectList& sources, const ObjectList& materials) {
        std::deque<Geometry> geometries;
        OriginFinder finder;
        for (const Object* source : sources) {
            const std::vector<Vec3>& points = geometries.emplace_back(*source, budget_).points();
            budget_.spend(points.size(), sizeof(Vec3));
            for (const Vec3 point : points) {
                if (is_usable(point)) finder.add(point);
            }
        }
        Drawing drawing{.origin = finder.origin()};
        const bool is_skinned = std::any_of(sources.begin(), sources.end(), [](auto* s) { return skin_of(*s); });
        std::uint32_t face = 0;
        for (Geometry& geometry : geometries) add_parts(geometry, materials, is_skinned, drawing, face);
        return drawing;
    }

    // A part has one material, so an instance with others needs a copy. Those may take half of the budget.
    const Drawing& drawing_of(const ObjectList& sources, const ObjectList& materials) {
        if (const auto known = drawings_.find({sources, materials}); known != drawings_.end()) return known->second;
        const auto alike = drawings_.lower_bound({sources, {}});
        if (alike != drawings_.end() && alike->first.first == sources && budget_.left() < whole_budget_ / 2) {
            document_.warnings.emplace_back("to save memory, some instances take the materials of another");
            return alike->second;
        }
        return drawings_[{sources, materials}] = draw(sources, materials);
    }

    Skin skin_for(const Hierarchy::Place& place, const std::vector<Joint>& joints, const Mat4& to_model) {
        Skin skin;
        for (const auto& [bone, model_to_bone] : joints) {
            const std::uint32_t node = bone ? hierarchy_.place_of(*bone).node : hierarchy_.add_helper(place);
            const Mat4 bind = model_to_bone
                                  ? *model_to_bone
                                  : inverse(at_rest_[node].world).value_or(Mat4{}) * at_rest_[place.node].world;
            skin.joints.push_back(node);
            skin.inverse_binds.push_back(bind * to_model);
        }
        return skin;
    }

    void furnish(const Hierarchy::Place& place) {
        ObjectList sources = place.model->inputs_of("Geometry");
        std::erase_if(sources,
                      [](const Object* source) { return source->subkind != "Mesh" && source->subkind != "Line"; });
        if (sources.empty()) return;
        const Drawing& drawing = drawing_of(sources, place.model->inputs_of("Material"));

        objects_made_ += drawing.parts.size();
        if (objects_made_ > options_.limits.instances) throw Refusal{too_many_objects(options_.limits)};
        budget_.spend(drawing.parts.size(),
                      sizeof(Placement) + place.model->name.size() + drawing.controls.joints.size() * sizeof(Mat4));
        document_.nodes[place.node].parts = drawing.parts;
        budget_.spend(drawing.controls.blend_weights.size(), sizeof(std::size_t));
        for (const Address& weight : drawing.controls.blend_weights) {
            if (!slots_.contains(weight)) slots_.emplace(weight, rig_->add_blend_weight(weight));
            rig_->add_morph_weight(place.node, slots_.find(weight)->second);
        }
        const Mat4 to_model = geometric_transform(*place.model) * translation(drawing.origin);
        if (!drawing.controls.joints.empty()) {
            document_.skins.push_back(skin_for(place, drawing.controls.joints, to_model));
            document_.nodes[place.node].skin = static_cast<std::uint32_t>(document_.skins.size() - 1);
        } else if (to_model != Mat4{}) {
            document_.nodes[place.node].instances = {to_model};
        }
    }

    // Many programs draw them all the same, so that a user may well miss them.
    void warn_of_hidden_models() {
        ObjectList hidden;
        for (const auto& [model, node, rig_model] : hierarchy_.places()) {
            if (!document_.nodes[node].parts.empty() && document_.rest[node].visible) hidden.push_back(model);
        }
        if (hidden.empty()) return;
        document_.warnings.push_back(
            labels(hidden) + ": the file's visibility hides it, at rest or in an animation, and it is not picked then");
    }

    const File& file_;
    const LoadOptions& options_;
    Budget budget_;
    std::uint64_t whole_budget_ = budget_.left();
    Objects objects_;
    std::vector<Stack> stacks_;
    Document document_;
    std::shared_ptr<Rig> rig_ = std::make_shared<Rig>();
    Slots slots_;
    Hierarchy hierarchy_;
    Materials materials_;
    std::vector<NodePose> at_rest_;
    std::map<std::pair<ObjectList, ObjectList>, Drawing> drawings_; ///< By geometry and materials.
    std::uint64_t objects_made_ = 0;
};

} // namespace
} // namespace fbx

Result<Document> read_fbx(const Source& source) {
    return catching([&] {
        std::string storage;
        const fbx::File file = source.bytes.starts_with(fbx::binary_signature)
                                   ? fbx::parse_binary(source.bytes)
                                   : fbx::parse_text(value_of(decode_text(source.bytes, storage)));
        if (file.version != 0 && file.version < 7000) {
            fail(ErrorCode::unsupported, "it is FBX version ", file.version,
                 ", from before 2011; export it again as FBX 2011 (version 7) or later");
        }
        return fbx::Reader(file, source).read();
    });
}

} // namespace pickray::io::detail
