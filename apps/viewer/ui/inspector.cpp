#include "ui/inspector.hpp"

#include "core/actions.hpp"
#include "core/inquiry.hpp"
#include "core/scenery.hpp"
#include "ui/canvas.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

constexpr float label_width = 4.1F; ///< In font sizes.

/// A label and a field for each axis, which can be dragged by `speed` for each pixel or typed into.
bool vector_fields(const char* label, Vec3& vector, double speed) {
    const float start = ImGui::GetCursorPosX();
    const float gap = ImGui::GetStyle().ItemSpacing.x / 2;
    ImGui::AlignTextToFramePadding();
    text(label, colors::dim);
    if (!is_narrow()) ImGui::SameLine(start + label_width * ImGui::GetFontSize());
    const float width = std::floor((ImGui::GetContentRegionAvail().x - 2 * gap) / 3);
    bool changed = false;
    ImGui::PushID(label);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(axis));
        changed = number_field(vector[axis], speed, width) || changed;
        const ImVec2 corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + gap * 0.7F, ImGui::GetItemRectMax().y},
                                                  to_color(axis_colors[axis]), gap, ImDrawFlags_RoundCornersLeft);
        ImGui::PopID();
    }
    ImGui::PopID();
    return changed;
}

void draw_title(const Document& document, Fonts& fonts) {
    const std::size_t others = document.selection.items().size() - 1;
    const std::string more = others > 0 ? " and " + std::to_string(others) + " more" : "";
    short_text(fonts.show(document.world.label(document.selection.active())) + more, colors::accent);
}

void draw_commands(Session& session) {
    const Document& document = session.document;
    const app::Marks marks = document.world.tree()[document.selection.active()].edit.marks;
    const bool isolated = !document.world.tree().isolated().empty();
    if (const auto choice = switches("marks", {"Hide", "Lock", "Isolate", "Why not?"},
                                     {marks.hidden, marks.locked, isolated, document.inquiry.has_value()})) {
        constexpr std::array commands{toggle_hidden, toggle_locked, toggle_isolation, toggle_inquiry};
        commands[*choice](session);
    }
    if (const auto choice = switches("commands", {"Parent", "Reset", "Duplicate", "Delete"}, {})) {
        constexpr std::array commands{select_parents, reset_transform, duplicate_selection, delete_selection};
        commands[*choice](session);
    }
}

/// The strongest, unless that has been deleted.
std::optional<ItemId> joint_at(const World& world, const Hit& hit) {
    const app::ItemTree& tree = world.tree();
    const ItemId item = world.item_of(hit.user_data);
    const std::span<const std::uint32_t> nodes =
        tree.model_of(item)->model.joint_nodes(world.stage().pieces[static_cast<std::size_t>(hit.user_data)].object);
    const std::optional<std::uint32_t> strongest = world.stage().object(hit.user_data).mesh.strongest_joint(hit);
    if (!strongest || *strongest >= nodes.size()) return std::nullopt;
    for (const app::ItemTree::Joint& joint : tree.joints(item)) {
        if (tree[joint.item].node == nodes[*strongest] && !tree[joint.item].inherited.deleted) return joint.item;
    }
    return std::nullopt;
}

/// The material and the strongest joint where it was clicked, or else its first material.
void draw_clicked_names(Session& session, Fonts& fonts, ItemId item) {
    const Document& document = session.document;
    const World& world = document.world;
    if (!world.draws(item)) return;
    const Probe probe = document.last_click ? document.last_click->probe : Probe{};
    const Hit* hit = probe.hit && !probe.on_box && world.item_of(probe.hit->user_data) == item ? &*probe.hit : nullptr;
    const std::string& material = world.pieces()[hit ? hit->user_data : world.tree()[item].first].part->material.name;
    if (!material.empty()) labelled("Material", fonts.show(material), label_width);
    const std::string name = hit ? world.stage().joint_at(*hit) : "";
    if (name.empty()) return;
    const std::optional<ItemId> joint = joint_at(world, *hit);
    if (!joint) return labelled("Joint", fonts.show(name), label_width);
    if (labelled_link("Joint", fonts.show(name), label_width)) select_items(session, SelectMode::replace, {*joint});
    tooltip(("Select " + fonts.show(name) + ", to pose it.").c_str());
}

void draw_materials(const World& world, Fonts& fonts, ItemId item) {
    const app::Item& entry = world.tree()[item];
    const std::size_t count = entry.end - entry.first;
    if (count < 2 || !heading("Materials", count, false)) return;
    for_rows_in_view(count, [&](std::size_t i) {
        const std::string& name = world.pieces()[entry.first + i].part->material.name;
        short_text(name.empty() ? "no name" : fonts.show(name), name.empty() ? colors::dim : colors::text);
    });
}

void draw_joints(Session& session, Fonts& fonts, ItemId item) {
    const app::ItemTree& tree = session.document.world.tree();
    const std::span<const app::ItemTree::Joint> joints = tree.joints(item);
    if (joints.empty() || !heading("Joints", joints.size(), false)) return;
    for_rows_in_view(joints.size(), [&](std::size_t i) {
        if (list_row(static_cast<int>(i), fonts.show(tree.label(joints[i].item)), "", false)) {
            select_items(session, SelectMode::replace, {joints[i].item});
        }
    });
}

/// What the user, or else the file or the animation, gives the morph targets of that name at and below `item`.
double weight_of(const World& world, ItemId item, const std::string& name) {
    for (const io::MorphWeight& morph : world.tree().model_of(item)->moment.morphs) {
        if (morph.name == name) return morph.weight;
    }
    for (std::uint64_t i = world.tree()[item].first; i < world.tree()[item].end; ++i) {
        const Piece& piece = world.pieces()[i];
        const std::vector<std::string>& names = piece.part->morph_names;
        const auto target = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (target < names.size() && target < piece.placement.morph_weights.size()) {
            return piece.placement.morph_weights[target];
        }
    }
    return 0;
}

} // namespace

void Inspector::draw(Session& session, Fonts& fonts) {
    const Document& document = session.document;
    const ItemId item = document.selection.active();
    // A field that is being typed into must not pass to the next selection.
    ImGui::PushID(static_cast<int>(item));
    draw_title(document, fonts);
    if (const std::optional<Error>& missing =
            document.world.tree().sources()[document.world.tree()[item].source].missing) {
        wrapped_text(fonts.show(missing->message), colors::error);
    }
    draw_transform(session, item);
    ImGui::PopID();
    draw_clicked_names(session, fonts, item);
    draw_commands(session);
    if (document.selection.empty() || !document.world.tree().model_of(item)) return;
    draw_animation(session, fonts, item);
    draw_morphs(session, fonts, item);
    draw_materials(document.world, fonts, item);
    draw_joints(session, fonts, item);
}

void Inspector::draw_transform(Session& session, ItemId item) {
    const Document& document = session.document;
    const app::ItemTree& tree = document.world.tree();
    app::TransformNumbers numbers = document.world.editor().numbers(item);
    // A pixel of the drag moves it about a pixel.
    const Mat4 parent = tree[item].parent ? tree.world(*tree[item].parent) : Mat4{};
    const double unit = length(transform_direction(parent, {1, 0, 0}));
    const double pixel =
        document.navigator.height_at(document.navigator.view().target) / session.surface.cursor_size().y;
    ImGui::BeginDisabled(tree[item].inherited.locked);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {ImGui::GetStyle().ItemSpacing.x, ImGui::GetStyle().ItemSpacing.y / 2});
    bool changed = vector_fields("Position", numbers.position, unit > 0 ? pixel / unit : pixel);
    changed = vector_fields("Rotation", numbers.rotation, 0.5) || changed;
    ImGui::PopStyleVar();
    const Vec3 scale = numbers.scale;
    changed = vector_fields("Scale", numbers.scale, 0.003 * length(scale)) || changed;
    ImGui::EndDisabled();
    // "0.5" is typed by way of "0".
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (numbers.scale[axis] == 0) numbers.scale[axis] = scale[axis];
    }
    if (changed)
        change(session, "transform", item, [&](app::Editor& editor) { return editor.set_numbers(item, numbers); });
}

void Inspector::draw_animation(Session& session, Fonts& fonts, ItemId item) {
    const app::StagedModel& staged = *session.document.world.tree().model_of(item);
    const std::span<const io::Animation> animations = staged.model.animations();
    if (animations.empty() || !heading("Animations", animations.size(), true)) return;
    const auto set = [&](std::optional<std::size_t> animation, double time) {
        change(session, "animation", item,
               [&](app::Editor& editor) { return editor.set_animation(item, animation, time); });
    };
    const std::optional<std::size_t> current = staged.moment.animation;
    const std::size_t place = current ? *current + 1 : 0;
    ImGui::PushID("animation");
    if (const auto next = stepper(place, animations.size() + 1,
                                  current ? fonts.show(animation_name(staged.model, *current)) : "At rest")) {
        set(*next > 0 ? std::optional(*next - 1) : std::nullopt, *next > 0 ? animations[*next - 1].start : 0);
    } else if (current) {
        const io::Animation& animation = animations[*current];
        double time = std::clamp(staged.moment.time, animation.start, animation.end);
        ImGui::SetNextItemWidth(-1);
        if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &animation.start, &animation.end, "%.2f s")) {
            session.document.playback.set_playing(false);
            set(current, time);
        }
    }
    ImGui::PopID();
}

void Inspector::draw_morphs(Session& session, Fonts& fonts, ItemId item) {
    const World& world = session.document.world;
    const std::vector<std::string>& names = world.tree().model_of(item)->model.names().morphs;
    if (names.empty() || !heading("Morphs", names.size(), true)) return;
    for_rows_in_view(names.size(), [&](std::size_t i) {
        const float start = ImGui::GetCursorPosX();
        const float indent = 0.42F * ImGui::GetContentRegionAvail().x;
        const std::string name = fonts.show(names[i]);
        const std::string shown = shortened(name, indent - ImGui::GetStyle().ItemSpacing.x);
        ImGui::AlignTextToFramePadding();
        text(shown, colors::text);
        if (shown != name) tooltip(name.c_str());
        ImGui::SameLine(start + indent);
        constexpr double none = 0;
        constexpr double all = 1;
        double weight = weight_of(world, item, names[i]);
        ImGui::PushID(static_cast<int>(i));
        ImGui::SetNextItemWidth(-1);
        const bool slid = ImGui::SliderScalar("##morph", ImGuiDataType_Double, &weight, &none, &all, "%.2f");
        ImGui::PopID();
        if (!slid && !ImGui::IsItemClicked(ImGuiMouseButton_Right)) return;
        change(session, "morph", item, [&](app::Editor& editor) {
            return editor.set_morph(item, names[i], slid ? std::optional(weight) : std::nullopt);
        });
    });
}

void Inspector::change(Session& session, const char* action, ItemId item, const Command& command) {
    if (held_ && ImGui::GetActiveID() != 0 && held_->widget != ImGui::GetActiveID()) finish_edit(session);
    if (!held_) {
        session.document.world.begin_gesture();
        held_ = {ImGui::GetActiveID(), action, item};
    }
    apply_edit(session, command);
}

void Inspector::settle(Session& session) {
    if (held_ && (held_->widget == 0 || held_->widget != ImGui::GetActiveID())) finish_edit(session);
}

void Inspector::finish_edit(Session& session) {
    if (!held_) return;
    const Held held = *std::exchange(held_, std::nullopt);
    session.document.world.end_gesture();
    log_edit(session, held.action, {&held.item, 1});
}

bool Inspector::cancel_edit(Session& session) {
    if (!std::exchange(held_, std::nullopt)) return false;
    ImGui::ClearActiveID();
    apply_edit(session, &app::Editor::cancel_gesture);
    return true;
}

} // namespace pickray::viewer
