#include "cli/report.hpp"

#include "common/console.hpp"
#include "common/quoting.hpp"
#include "common/select.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace pickray::cli {
namespace {

using std::to_string;

/// Six digits, or as many as it takes to keep the thousandths of a survey coordinate.
std::string text(double value) {
    const double digits = std::clamp(std::floor(std::log10(std::abs(value))) + 4, 6.0, 17.0);
    std::array<char, 32> buffer{};
    const auto result = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value + 0.0,
                                      std::chars_format::general, static_cast<int>(digits));
    return {buffer.data(), result.ptr};
}

std::string text(Vec2 cursor) { return text(cursor.x) + "," + text(cursor.y); }

/// What is only rounding beside the other coordinates is shown as 0.
std::string text(Vec3 v) {
    const auto clean = [&](double value) { return text(std::abs(value) < 1e-13 * length(v) ? 0 : value); };
    return clean(v.x) + ", " + clean(v.y) + ", " + clean(v.z);
}

std::string counted(std::size_t count, const std::string& noun) {
    return to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string row(std::string label, const std::string& value) {
    label.resize(std::max<std::size_t>(label.size() + 1, 12), ' ');
    return label + value + "\n";
}

/// Nothing if there are no `names`.
std::string names_row(std::string label, const std::string& names) {
    return names.empty() ? "" : row(std::move(label), app::printable(names));
}

std::string primitive_noun(const io::Object& object) {
    const Topology topology = object.mesh.topology();
    return topology == Topology::triangles ? "triangle" : topology == Topology::lines ? "segment" : "point";
}

/// Ascending numbers, with runs shortened: "0-3, 7".
std::string runs(std::span<const std::uint32_t> numbers) {
    std::string result;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        result.append(first == 0 ? "" : ", ").append(to_string(numbers[first]));
        if (last > first) result.append("-").append(to_string(numbers[last]));
    }
    return result;
}

/// Such as ", 2 faces: 3-4". Nothing for none.
std::string listed(std::size_t count, const std::string& one, const std::string& many, const std::string& items) {
    return count == 0 ? "" : ", " + to_string(count) + " " + (count == 1 ? one : many) + ": " + items;
}

std::string pairs(std::span<const std::array<std::uint32_t, 2>> edges) {
    std::string result;
    for (const auto& [from, to] : edges) {
        result.append(result.empty() ? "(" : ", (")
            .append(to_string(from))
            .append(" ")
            .append(to_string(to))
            .append(")");
    }
    return result;
}

enum class Detail { object, part };

class TextReport final : public Report {
public:
    explicit TextReport(const app::Stage& stage) : stage_(stage) {}

    [[nodiscard]] std::string summary(const Summary& summary) const override {
        const Box& box = summary.bounds;
        std::string result = row("objects", to_string(summary.objects.size()));
        result += row("triangles", to_string(summary.triangles));
        result += row("segments", to_string(summary.segments));
        result += row("points", to_string(summary.points));
        result += row("bounds", box.empty() ? "none" : "(" + text(box.lower) + ") to (" + text(box.upper) + ")");
        result += animation_rows();
        const io::Names names = stage_.names();
        result += names_row("materials", app::first_few(names.materials));
        result += names_row("joints", app::first_few(names.joints));
        result += names_row("morphs", app::first_few(names.morphs));
        return result + node_rows(summary);
    }

    [[nodiscard]] std::string hits(Vec2 cursor, std::span<const Hit> hits, Target target) const override {
        if (hits.empty()) return text(cursor) + ": nothing\n";
        std::string result;
        for (const Hit& hit : hits) {
            result += text(cursor) + ": ";
            result += name(hit.user_data, target == Target::boxes ? Detail::object : Detail::part) + "\n";
            result += target == Target::boxes ? row("  on", "its bounding box") : primitive_rows(hit);
            result += place_rows(hit);
        }
        return result;
    }

    [[nodiscard]] std::string closest(Vec3 point, const std::optional<Hit>& hit) const override {
        if (!hit) return text(point) + ": nothing\n";
        return text(point) + ": " + name(hit->user_data, Detail::part) + "\n" + primitive_rows(*hit) +
               place_rows(*hit) + (hit->normal == Vec3{} ? "" : row("  side", hit->front_face ? "front" : "back"));
    }

    [[nodiscard]] std::string selection(std::span<const Selected> selected, const SelectOptions& asked) const override {
        if (selected.empty()) return "nothing\n";
        std::string result;
        for (const Selected& one : selected) {
            result += name(one.user_data, app::asks_for_lists(asked) ? Detail::part : Detail::object);
            const std::string noun = primitive_noun(stage_.object(one.user_data));
            result += listed(one.primitives.size(), noun, noun + "s", runs(one.primitives));
            result += listed(one.vertices.size(), "vertex", "vertices", runs(one.vertices));
            result += listed(one.edges.size(), "edge", "edges", pairs(one.edges));
            result += listed(one.faces.size(), "face", "faces", runs(one.faces));
            result += "\n";
        }
        return result;
    }

    [[nodiscard]] std::string verdict(Vec2 cursor, const Verdict& verdict) const override {
        const Explanation& why = verdict.explanation;
        std::string result = text(cursor) + ": " + name(verdict.user_data, Detail::part) + "\n";
        result += row("  reason", name_of(why.reason));
        result += row("", app::printable(why.message));
        if (why.hit) result += primitive_rows(*why.hit) + place_rows(*why.hit);
        if (why.occluder) result += row("  occluder", name(why.occluder->user_data, Detail::part));
        if (verdict.matches > 1) {
            result += row("  note", "of " + to_string(verdict.matches) +
                                        " objects with this name, this one comes nearest to being picked");
        }
        return result;
    }

private:
    [[nodiscard]] std::string in_file(const app::StagedModel& staged) const {
        return stage_.models.size() > 1 ? " in " + app::printable(staged.file) : "";
    }

    [[nodiscard]] bool is_instanced(std::uint64_t user_data) const {
        const std::uint64_t next = stage_.parts_with(user_data).end;
        return stage_.object(user_data).instance > 0 || (next < stage_.size() && stage_.object(next).instance > 0);
    }

    /// With an instance and a part only where there are several.
    [[nodiscard]] std::string name(std::uint64_t user_data, Detail detail) const {
        const io::Object& object = stage_.object(user_data);
        const app::Stage::Parts parts = stage_.parts_with(user_data);
        std::string result = app::printable(object.name) + " (node " + to_string(object.node);
        if (is_instanced(user_data)) result += ", instance " + to_string(object.instance);
        if (detail == Detail::part && parts.end - parts.first > 1) result += ", part " + to_string(object.part);
        return result + ")" + in_file(stage_.model(user_data));
    }

    [[nodiscard]] std::string primitive_rows(const Hit& hit) const {
        const io::Object& object = stage_.object(hit.user_data);
        std::string value = primitive_noun(object) + " " + to_string(hit.primitive);
        value += ", face " + to_string(object.geometry->face(hit.primitive));
        if (hit.kind == HitKind::cap) value = "in front of " + value;
        if (hit.vertex_count > 0) value += hit.vertex_count == 1 ? ", vertex" : ", vertices";
        for (std::size_t i = 0; i < hit.vertex_count; ++i) value += " " + to_string(hit.vertices[i]);
        return row(std::string("  ") + to_string(hit.kind), value) + names_row("  material", stage_.material_at(hit)) +
               names_row("  joint", stage_.joint_at(hit));
    }

    [[nodiscard]] static std::string place_rows(const Hit& hit) {
        std::string result = row("  position", text(hit.position));
        if (hit.normal != Vec3{}) result += row("  normal", text(hit.normal));
        const std::string beside =
            hit.pixel_distance > 0 ? ", " + text(hit.pixel_distance) + " px from the cursor" : "";
        return result + row("  distance", text(hit.distance) + beside);
    }

    [[nodiscard]] std::string animation_rows() const {
        std::string result;
        for (const app::StagedModel& staged : stage_.models) {
            std::size_t index = 0;
            for (const io::Animation& animation : staged.model.animations()) {
                result += row(result.empty() ? "animations" : "",
                              to_string(index++) + ": " +
                                  (animation.name.empty() ? "no name" : app::printable(animation.name)) + ", " +
                                  text(animation.start) + " to " + text(animation.end) + " s" + in_file(staged));
            }
        }
        return result.empty() ? row("animations", "none") : result;
    }

    [[nodiscard]] std::string node_rows(const Summary& summary) const {
        const std::vector<std::uint64_t>& objects = summary.objects;
        std::string result;
        for (std::size_t first = 0, end = 1; first < objects.size(); first = end++) {
            while (end < objects.size() && stage_.object(objects[end]).instance > 0) ++end;
            const io::Object& object = stage_.object(objects[first]);
            std::string value = to_string(object.node) + ": " + app::printable(object.name);
            if (end - first > 1) value += " (" + counted(end - first, "instance") + ")";
            result += row(first == 0 ? "nodes" : "", value + in_file(stage_.model(objects[first])));
        }
        return result;
    }

    const app::Stage& stage_;
};

} // namespace

std::unique_ptr<Report> text_report(const app::Stage& stage) { return std::make_unique<TextReport>(stage); }

} // namespace pickray::cli
