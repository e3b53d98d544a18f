#include "cli/report.hpp"

#include "common/console.hpp"
#include "common/select.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace pickray::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Whole numbers are written without a fraction, and zero without a sign.
Json number(double value) {
    if (std::abs(value) < 1e15 && value == std::trunc(value)) return static_cast<std::int64_t>(value);
    return value;
}

Json numbers(Vec2 v) { return Json::array({number(v.x), number(v.y)}); }
Json numbers(Vec3 v) { return Json::array({number(v.x), number(v.y), number(v.z)}); }

// The escapes of `printable` are JSON's own, so the text means the same after it. Only a path can fail to be UTF-8.
std::string line(const Json& json) {
    return app::printable(json.dump(-1, ' ', false, Json::error_handler_t::replace)) + "\n";
}

class JsonReport final : public Report {
public:
    explicit JsonReport(const app::Stage& stage) : stage_(stage) {}

    [[nodiscard]] std::string summary(const Summary& summary) const override {
        Json json;
        json["objects"] = summary.objects.size();
        json["triangles"] = summary.triangles;
        json["segments"] = summary.segments;
        json["points"] = summary.points;
        json["bounds"] = nullptr;
        if (!summary.bounds.empty()) {
            json["bounds"]["min"] = numbers(summary.bounds.lower);
            json["bounds"]["max"] = numbers(summary.bounds.upper);
        }
        json["animations"] = Json::array();
        for (const app::StagedModel& staged : stage_.models) {
            for (const io::Animation& animation : staged.model.animations()) {
                Json& entry = json["animations"].emplace_back();
                entry["name"] = animation.name;
                entry["start"] = number(animation.start);
                entry["end"] = number(animation.end);
                add_model(entry, staged);
            }
        }
        const io::Names names = stage_.names();
        json["names"]["objects"] = names.objects;
        json["names"]["materials"] = names.materials;
        json["names"]["joints"] = names.joints;
        json["names"]["morphs"] = names.morphs;
        return line(json);
    }

    [[nodiscard]] std::string hits(Vec2 cursor, std::span<const Hit> hits, Target target) const override {
        Json json;
        json["cursor"] = numbers(cursor);
        json["hits"] = Json::array();
        for (const Hit& hit : hits) json["hits"].push_back(describe(hit, target));
        return line(json);
    }

    [[nodiscard]] std::string closest(Vec3 point, const std::optional<Hit>& hit) const override {
        Json json;
        json["point"] = numbers(point);
        json["hits"] = Json::array();
        if (hit) {
            Json& entry = json["hits"].emplace_back(describe(*hit, Target::geometry));
            entry.erase("pixel_distance");
            entry["front_face"] = hit->front_face;
        }
        return line(json);
    }

    [[nodiscard]] std::string selection(std::span<const Selected> selected, const SelectOptions& asked) const override {
        Json json;
        json["objects"] = Json::array();
        for (const Selected& one : selected) {
            Json& entry = json["objects"].emplace_back();
            add_object(entry, one.user_data);
            if (!app::asks_for_lists(asked)) continue;
            entry["part"] = stage_.object(one.user_data).part;
            if (asked.primitives) entry["primitives"] = one.primitives;
            if (asked.vertices) entry["vertices"] = one.vertices;
            if (asked.edges) entry["edges"] = one.edges;
            if (asked.faces) entry["faces"] = one.faces;
        }
        return line(json);
    }

    [[nodiscard]] std::string verdict(Vec2 cursor, const Verdict& verdict) const override {
        const Explanation& why = verdict.explanation;
        Json json;
        json["cursor"] = numbers(cursor);
        add_object(json, verdict.user_data);
        json["part"] = stage_.object(verdict.user_data).part;
        json["matches"] = verdict.matches;
        json["reason"] = name_of(why.reason);
        json["message"] = why.message;
        if (why.hit) json["hit"] = describe(*why.hit, Target::geometry);
        if (why.occluder) json["occluder"] = describe(*why.occluder, Target::geometry);
        if (why.alpha) json["alpha"] = number(*why.alpha);
        if (why.pixel_distance) json["pixel_distance"] = number(*why.pixel_distance);
        return line(json);
    }

private:
    void add_model(Json& json, const app::StagedModel& staged) const {
        if (stage_.models.size() == 1) return;
        json["model"] = &staged - stage_.models.data();
        json["file"] = staged.file;
    }

    void add_object(Json& json, std::uint64_t user_data) const {
        const io::Object& object = stage_.object(user_data);
        json["object"] = object.name;
        add_model(json, stage_.model(user_data));
        json["node"] = object.node;
        json["instance"] = object.instance;
    }

    [[nodiscard]] Json describe(const Hit& hit, Target target) const {
        const io::Object& object = stage_.object(hit.user_data);
        const auto unless_box = [&](std::uint32_t value) { return target == Target::boxes ? Json() : Json(value); };
        Json json;
        add_object(json, hit.user_data);
        json["part"] = unless_box(object.part);
        json["primitive"] = unless_box(hit.primitive);
        json["face"] = unless_box(object.geometry->face(hit.primitive));
        json["kind"] = to_string(hit.kind);
        json["position"] = numbers(hit.position);
        json["normal"] = numbers(hit.normal);
        json["distance"] = number(hit.distance);
        json["pixel_distance"] = number(hit.pixel_distance);
        json["vertices"] = std::vector(hit.vertices.begin(), hit.vertices.begin() + hit.vertex_count);
        if (target == Target::boxes) return json;
        if (const std::string& material = stage_.material_at(hit); !material.empty()) json["material"] = material;
        if (const std::string joint = stage_.joint_at(hit); !joint.empty()) json["joint"] = joint;
        return json;
    }

    const app::Stage& stage_;
};

} // namespace

std::unique_ptr<Report> json_report(const app::Stage& stage) { return std::make_unique<JsonReport>(stage); }

} // namespace pickray::cli
