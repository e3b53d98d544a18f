#include "gltf/motion.hpp"

#include "common/refusal.hpp"
#include "gltf/accessor.hpp"

#include <algorithm>

namespace pickray::io::detail::gltf {
namespace {

std::optional<Channel::Path> path_of(const std::string& name) {
    if (name == "translation") return Channel::Path::translation;
    if (name == "rotation") return Channel::Path::rotation;
    if (name == "scale") return Channel::Path::scale;
    if (name == "weights") return Channel::Path::morph_weights;
    return std::nullopt;
}

Channel::Interpolation interpolation_of(const std::string& name) {
    if (name == "STEP") return Channel::Interpolation::step;
    return name == "CUBICSPLINE" ? Channel::Interpolation::cubic_spline : Channel::Interpolation::linear;
}

std::size_t morph_target_count(const tinygltf::Model& model, const tinygltf::Node& node) {
    std::size_t count = 0;
    if (node.mesh < 0) return count;
    for (const auto& primitive : element(model.meshes, node.mesh).primitives) {
        count = std::max(count, primitive.targets.size());
    }
    return count;
}

// Nothing if it moves nothing.
std::optional<Channel> read_channel(const tinygltf::Animation& animation, const tinygltf::AnimationChannel& source,
                                    Buffers& buffers) {
    const std::optional<Channel::Path> path = path_of(source.target_path);
    const std::size_t targets = morph_target_count(buffers.model(), element(buffers.model().nodes, source.target_node));
    const bool morphs = path == Channel::Path::morph_weights;
    if (!path || (morphs && targets == 0)) return std::nullopt;
    if (static_cast<std::size_t>(source.sampler) >= animation.samplers.size()) {
        malformed("sampler ", source.sampler, " is out of range: the animation has ", animation.samplers.size());
    }

    const tinygltf::AnimationSampler& sampler = element(animation.samplers, source.sampler);
    const std::size_t components = morphs ? 1 : *path == Channel::Path::rotation ? 4 : 3;
    Channel channel{static_cast<std::uint32_t>(source.target_node), *path, interpolation_of(sampler.interpolation),
                    open_accessor(buffers, sampler.input, 1).numbers(),
                    open_accessor(buffers, sampler.output, components).numbers()};
    const std::size_t slots = channel.interpolation == Channel::Interpolation::cubic_spline ? 3 : 1;
    if (morphs && channel.values.size() != channel.times.size() * slots * targets) {
        malformed("it has ", channel.values.size(), " weights for ", channel.times.size(), " keys of ", targets,
                  " morph targets");
    }
    if (channel.times.empty()) return std::nullopt;
    return channel;
}

Vec3 vector_at(const Accessor& accessor, std::size_t i) {
    return {accessor.at(i, 0), accessor.at(i, 1), accessor.at(i, 2)};
}

} // namespace

Skin read_skin(const tinygltf::Skin& source, Buffers& buffers) {
    Skin skin;
    for (const int joint : source.joints) skin.joints.push_back(static_cast<std::uint32_t>(joint));
    skin.inverse_binds.resize(skin.joints.size());
    if (source.inverseBindMatrices < 0) return skin;

    const Accessor matrices = open_accessor(buffers, source.inverseBindMatrices, 16);
    if (matrices.count < skin.joints.size()) {
        malformed("it has ", matrices.count, " inverse bind matrices for ", skin.joints.size(), " joints");
    }
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        for (std::size_t c = 0; c < 16; ++c) skin.inverse_binds[i].elements[c] = matrices.at(i, c);
    }
    return skin;
}

Clip read_animation(const tinygltf::Animation& source, Buffers& buffers) {
    Clip clip{source.name};
    for (std::size_t i = 0; i < source.channels.size(); ++i) {
        std::optional<Channel> channel =
            within(sentence("channel ", i), [&] { return read_channel(source, source.channels[i], buffers); });
        if (channel) clip.channels.push_back(std::move(*channel));
    }
    return clip;
}

std::optional<std::vector<Mat4>> read_instances(const tinygltf::Node& source, Buffers& buffers, std::uint64_t limit) {
    const tinygltf::Value* instancing = extension(source, "EXT_mesh_gpu_instancing");
    if (!instancing || !instancing->Has("attributes")) return std::nullopt;
    const tinygltf::Value& attributes = instancing->Get("attributes");

    // An application's own attributes may be all that gives the count.
    const std::size_t count =
        element(buffers.model().accessors, attributes.Get(attributes.Keys().front()).GetNumberAsInt()).count;
    if (count > limit) fail(ErrorCode::limit_exceeded, "its count of ", count, " is past the limit on instances");
    const auto open = [&](const char* name, std::size_t components) -> std::optional<Accessor> {
        if (!attributes.Has(name)) return std::nullopt;
        Accessor accessor = open_accessor(buffers, attributes.Get(name).GetNumberAsInt(), components);
        if (accessor.count != count) malformed(name, " has ", accessor.count, " elements for ", count, " instances");
        return accessor;
    };
    const std::optional<Accessor> translations = open("TRANSLATION", 3);
    const std::optional<Accessor> rotations = open("ROTATION", 4);
    const std::optional<Accessor> scales = open("SCALE", 3);

    std::vector<Mat4> instances(count);
    for (std::size_t i = 0; i < count; ++i) {
        Trs trs;
        if (translations) trs.translation = vector_at(*translations, i);
        if (scales) trs.scale = vector_at(*scales, i);
        for (std::size_t c = 0; rotations && c < 4; ++c) trs.rotation[c] = rotations->at(i, c);
        instances[i] = to_matrix(trs);
    }
    return instances;
}

} // namespace pickray::io::detail::gltf
