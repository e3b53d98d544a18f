#include "query/region/through.hpp"
#include "query/region/visible.hpp"
#include "query/search.hpp"
#include "query/visibility.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

void report(const Object& object, const Marks& marks, std::vector<Selected>& selection) {
    if (marks.any()) selection.push_back({object.id, object.user_data, marks.list()});
}

std::vector<Selected> select_all(const SceneData& scene, const Marquee& marquee, const SelectOptions& options) {
    std::vector<Selected> selection;
    Framed framed(marquee);
    search_objects(scene, marquee.around, marquee.filter, [&](const Object& object) {
        framed.aim(object);
        report(object, select_through(framed, options), selection);
        return true;
    });
    return selection;
}

std::vector<Selected> select_shown(const SceneData& scene, const Marquee& marquee, const SelectOptions& options) {
    std::vector<Subject> subjects;
    std::vector<Marks> enclosed;
    Framed framed(marquee);
    search_objects(scene, marquee.around, marquee.filter, [&](const Object& object) {
        if (options.enclosed) {
            framed.aim(object);
            enclosed.push_back(select_through(framed, options));
        }
        const bool wanted = !options.enclosed || enclosed.back().any();
        subjects.push_back({&object, blank_marks(object, options), slack_of(object), wanted, nullptr});
        return true;
    });
    mark_shown(marquee, subjects, options.bias);

    std::vector<Selected> selection;
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        if (options.enclosed) subjects[index].shown.keep_common(enclosed[index]);
        report(*subjects[index].object, subjects[index].shown, selection);
    }
    return selection;
}

} // namespace
} // namespace pickray::detail

namespace pickray {

std::vector<Selected> Scene::select(const Camera& camera, const Region& region, const SelectOptions& options,
                                    const Filter& filter) const {
    using namespace detail;
    const auto is_sound = [](const Plane& plane) { return is_finite(plane); };
    if (!data_ || !(options.bias >= 0 && options.bias < infinity) ||
        !std::all_of(filter.clip_planes.begin(), filter.clip_planes.end(), is_sound)) {
        return {};
    }
    const Marquee marquee(camera, region.outline(), filter);
    if (marquee.area.bounds().empty()) return {};
    std::vector<Selected> selection = (options.visible_only ? select_shown : select_all)(*data_, marquee, options);
    std::sort(selection.begin(), selection.end(),
              [](const Selected& a, const Selected& b) { return a.object < b.object; });
    return selection;
}

} // namespace pickray
