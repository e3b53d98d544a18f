#include "fbx/deformers.hpp"

#include "common/encoding.hpp"
#include "common/influences.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::io::detail::fbx {
namespace {

// Real channels have a handful, and each keeps a list of them all.
constexpr std::size_t most_in_betweens = 1000;

template <class T> std::vector<T> at_points(const std::vector<T>& values, const std::vector<std::uint32_t>& points) {
    std::vector<T> picked;
    if (values.empty()) return picked;
    picked.reserve(points.size());
    for (const std::uint32_t point : points) picked.push_back(values[point]);
    return picked;
}

// Maya leaves weights and offsets behind for vertices that were deleted, and does not use them.
bool is_point(double index, std::size_t count) { return index >= 0 && index < static_cast<double>(count); }

} // namespace

const Object* skin_of(const Object& geometry) {
    const std::vector<const Object*> skins = geometry.inputs_of("Deformer", "Skin");
    return skins.empty() ? nullptr : skins.front();
}

Deformers::Deformers(const Geometry& geometry, bool needs_skin, Controls& controls, Budget& budget,
                     std::vector<std::string>& warnings)
    : budget_(budget), point_count_(geometry.points().size()) {
    if (needs_skin) read_skin(geometry.source(), controls, warnings);
    for (const Object* blend : geometry.source().inputs_of("Deformer", "BlendShape")) {
        for (const Object* channel : blend->inputs_of("Deformer", "BlendShapeChannel")) {
            within("blend shape " + in_quotes(channel->name), [&] { read_channel(*channel, controls); });
        }
    }
    // FBX 7.1 keeps each shape in the geometry, whose property of the same name is its weight.
    for (const Record& record : geometry.source().record->children) {
        if (record.name != "Shape") continue;
        Shape& shape = shapes_.emplace_back(
            within("blend shape " + in_quotes(record.text()), [&] { return read_shape(record, {}); }));
        shape.name = record.text();
        shape.driver.weight = static_cast<std::uint32_t>(controls.blend_weights.size());
        controls.blend_weights.emplace_back(&geometry.source(), record.text());
    }
}

void Deformers::read_skin(const Object& geometry, Controls& controls, std::vector<std::string>& warnings) {
    std::vector<std::vector<Influence>> influences(point_count_);
    const Object* skin = skin_of(geometry);
    for (const Object* cluster : skin ? skin->inputs_of("Deformer", "Cluster") : std::vector<const Object*>{}) {
        const std::vector<const Object*> bones = cluster->inputs_of("Model");
        const std::vector<double> points = array_of((*cluster->record)["Indexes"], budget_);
        const std::vector<double> weights = array_of((*cluster->record)["Weights"], budget_);
        if (points.size() != weights.size()) {
            malformed(cluster->label(), " has ", weights.size(), " weights for ", points.size(), " vertices");
        }
        if (points.empty()) continue;
        if (bones.empty()) {
            warnings.emplace_back("some skin weights belong to no bone, and are left out");
            continue;
        }
        const auto joint = static_cast<double>(controls.joints.size());
        const std::vector<double> matrix = array_of((*cluster->record)["Transform"], budget_);
        controls.joints.push_back({bones.front()});
        if (matrix.size() >= 16) controls.joints.back().model_to_bone = Mat4::from(matrix.data());
        budget_.spend(points.size(), sizeof(Influence));
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (!is_point(points[i], point_count_) || !(weights[i] > 0)) continue;
            influences[static_cast<std::size_t>(points[i])].push_back({joint, weights[i]});
        }
    }

    skin_.positions.resize(point_count_);
    std::optional<double> own_joint;
    bool all_fit = true;
    for (std::size_t point = 0; point < point_count_; ++point) {
        if (influences[point].empty()) {
            if (!own_joint) {
                own_joint = static_cast<double>(controls.joints.size());
                controls.joints.push_back({nullptr, Mat4{}});
            }
            influences[point].push_back({*own_joint, 1});
        }
        all_fit &= bind_vertex(skin_, point, influences[point]);
    }
    if (!all_fit) warnings.emplace_back(dropped_influences_warning);
}

// A channel's shapes are its in-betweens, and FullWeights has the weight at which each is whole. Beside a single
// shape, Blender keeps a weight for each of its vertices there instead.
void Deformers::read_channel(const Object& channel, Controls& controls) {
    const std::vector<const Object*> sources = channel.inputs_of("Geometry", "Shape");
    if (sources.size() > most_in_betweens) malformed("it has more than ", most_in_betweens, " in-between shapes");
    const std::vector<double> full = array_of((*channel.record)["FullWeights"], budget_);
    const bool by_vertex = sources.size() == 1 && full.size() > 1;
    std::vector<double> wholes(sources.size(), 1);
    for (std::size_t i = 0; !by_vertex && i < std::min(full.size(), sources.size()); ++i) {
        if (std::isnormal(full[i] / 100)) wholes[i] = full[i] / 100;
    }
    std::vector<double> stops = wholes;
    stops.push_back(0);
    std::sort(stops.begin(), stops.end());
    stops.erase(std::unique(stops.begin(), stops.end()), stops.end());

    const auto weight = static_cast<std::uint32_t>(controls.blend_weights.size());
    controls.blend_weights.emplace_back(&channel, "DeformPercent");
    for (std::size_t i = 0; i < sources.size(); ++i) {
        budget_.spend(1, sizeof(Shape) + stops.size() * sizeof(double));
        Shape& shape = shapes_.emplace_back(read_shape(*sources[i]->record, by_vertex ? full : std::vector<double>{}));
        const auto own_stop = std::lower_bound(stops.begin(), stops.end(), wholes[i]) - stops.begin();
        shape.name = channel.name.empty() ? sources[i]->name : channel.name;
        shape.driver = {weight, stops, static_cast<std::size_t>(own_stop)};
    }
}

Deformers::Shape Deformers::read_shape(const Record& shape, const std::vector<double>& percentages) const {
    const std::vector<double> points = array_of(shape["Indexes"], budget_);
    const std::vector<double> numbers = array_of(shape["Vertices"], budget_);
    if (numbers.size() != 3 * points.size()) {
        malformed("it has ", numbers.size(), " coordinates for ", points.size(), " vertices");
    }
    Shape result;
    budget_.spend(points.size(), sizeof(result.offsets[0]));
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double share = percentages.size() == points.size() ? percentages[i] / 100 : 1;
        const Vec3 offset = Vec3{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]} * share;
        if (!is_point(points[i], point_count_) || offset == Vec3{}) continue;
        if (!is_usable(offset)) malformed("the offset of vertex ", points[i], " has ", unusable_coordinate);
        result.offsets.emplace_back(static_cast<std::uint32_t>(points[i]), narrow(offset));
    }
    return result;
}

std::vector<MorphDriver> Deformers::apply(Geometry::Piece& piece) const {
    Part& part = piece.part;
    part.joints = at_points(skin_.joints, piece.points);
    part.weights = at_points(skin_.weights, piece.points);
    part.extra_joints = at_points(skin_.extra_joints, piece.points);
    part.extra_weights = at_points(skin_.extra_weights, piece.points);

    std::vector<MorphDriver> drivers;
    if (shapes_.empty()) return drivers;
    budget_.spend(point_count_, sizeof(float));
    std::vector<bool> in_piece(point_count_);
    for (const std::uint32_t point : piece.points) in_piece[point] = true;
    std::vector<std::array<float, 3>> offsets(point_count_);
    for (const Shape& shape : shapes_) {
        const auto moves_piece = [&](const auto& entry) { return in_piece[entry.first]; };
        // A shape that moves nothing at all is kept, so that its name can be asked for.
        if (!shape.offsets.empty() && std::none_of(shape.offsets.begin(), shape.offsets.end(), moves_piece)) continue;
        budget_.expand(piece.points.size(), sizeof(offsets[0]));
        budget_.spend(1, sizeof(MorphDriver) + shape.name.size() + shape.driver.stops.size() * sizeof(double));
        for (const auto& [point, offset] : shape.offsets) offsets[point] = offset;
        part.morph_targets.push_back(at_points(offsets, piece.points));
        for (const auto& entry : shape.offsets) offsets[entry.first] = {};
        part.morph_names.push_back(shape.name);
        drivers.push_back(shape.driver);
    }
    return drivers;
}

} // namespace pickray::io::detail::fbx
