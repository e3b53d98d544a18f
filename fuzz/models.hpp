#pragma once

#include "model/make_model.hpp"
#include "readers.hpp"

#include <pickray/io/model.hpp>
#include <pickray/scene.hpp>

// What the targets that go on from a document to a model share.
namespace pickray::fuzz {

/// Low enough that what they allow stays within libFuzzer's own limits on time and memory.
inline constexpr io::Limits small_limits{100, 500, 1 << 16, 1 << 20};

/// Reads `bytes`, and checks that the outcome is a sound error or a model that can be posed and picked.
template <class Reader> void load_and_pick(Reader reader, std::string_view bytes) {
    const io::detail::Source source{bytes, folder().path() / "model", {.limits = small_limits}};
    Result<io::detail::Document> document = reader(source);
    if (!document) return check_message(document.error().message);
    const Result<io::Model> model = io::detail::make_model(std::move(*document), source.options);
    if (!model) return check_message(model.error().message);
    for (const std::string& warning : model->warnings()) check_message(warning);
    for (const io::Object& object : model->objects()) {
        require(!object.name.empty() && io::detail::is_utf8(object.name), "an object has a name in UTF-8");
        if (object.instance == 0) check_part(*object.geometry);
    }

    Scene scene;
    const Result<std::vector<ObjectId>> ids = model->add_to(scene);
    if (!ids) return check_message(ids.error().message);
    const Ray ray{{0.2, 0.3, 9}, {0, 0, -1}};
    static_cast<void>(scene.raycast_all(ray));
    for (std::size_t i = 0; i < model->animations().size(); ++i) {
        const io::Animation& animation = model->animations()[i];
        require(animation.start <= animation.end, "an animation does not end before it starts");
        const auto placements = model->placements({i, 0.7 * animation.start + 0.3 * animation.end});
        if (placements && scene.set_placements(*ids, *placements)) static_cast<void>(scene.raycast(ray));
    }
}

} // namespace pickray::fuzz
