#include "assimp/collada.hpp"
#include "assimp/screen.hpp"
#include "common/budget.hpp"
#include "common/encoding.hpp"
#include "common/nesting.hpp"
#include "common/refusal.hpp"

#include <pugixml.hpp>

#include <array>
#include <cstring>
#include <map>
#include <sstream>

namespace pickray::io::detail {
namespace {

/// How a format's elements hold and copy each other. Without a name, any element does.
struct Instancing {
    std::string_view root;
    std::string_view holder;
    std::string_view other_holder;
    const char* label;       ///< The attribute that names a holder.
    const char* other_label; ///< The one that is tried next.
    std::string_view copier;
    const char* reference;
};

constexpr std::array<Instancing, 3> instancings{
    {{"COLLADA", "node", "visual_scene", "id", "name", "instance_node", "url"},
     {"X3D", "", "", "DEF", "DEF", "", "USE"},
     {"amf", "constellation", "object", "id", "id", "instance", "objectid"}}};

/// Gathers the holders of a document, without recursion, and refuses one that is too deep.
class Hierarchy final : public pugi::xml_tree_walker {
public:
    /// Null for a format that has none.
    explicit Hierarchy(const Instancing* rules) : rules_(rules) {}

    bool for_each(pugi::xml_node& element) override {
        if (element.type() != pugi::node_element) return true;
        const auto level = static_cast<std::size_t>(depth());
        check_depth(level, "its elements");
        if (rules_ == nullptr) return true;
        holders_.resize(level + 1);
        const std::string_view name = element.name();
        const bool holds = rules_->holder.empty() || name == rules_->holder || name == rules_->other_holder;
        holders_.push_back(holds ? add_holder(element) : holders_.back());
        const std::string_view reference = element.attribute(rules_->reference).value();
        const bool is_local = name != "instance_node" || reference.starts_with('#');
        if (!reference.empty() && is_local && (rules_->copier.empty() || name == rules_->copier)) {
            references_.emplace_back(holders_.back(), reference.substr(name == "instance_node" ? 1 : 0));
        }
        return true;
    }

    void check(std::size_t file_size, const Limits& limits, std::vector<std::string>& warnings) {
        by_label_.merge(by_other_label_);
        for (const auto& [holder, label] : references_) {
            const auto found = by_label_.find(label);
            if (found != by_label_.end()) nests_[holder].inner.push_back({found->second});
            if (found == by_label_.end())
                warnings.push_back("left out " + in_quotes(label) + ", which is used but not defined");
        }
        const Unfolded whole = unfold(nests_, 0);
        if (whole.cycle) {
            const pugi::xml_node element = elements_[*whole.cycle];
            malformed(
                "the nodes form a cycle: <", element.name(), "> ",
                in_quotes(element.attribute(rules_->label).as_string(element.attribute(rules_->other_label).value())),
                " contains an instance of itself");
        }
        check_depth(whole.depth, "its instanced nodes");
        Budget(limits, file_size).expand_for(whole.weight, "its instanced nodes");
    }

private:
    std::uint32_t add_holder(pugi::xml_node element) {
        // What assimp takes for a node, and for the mesh that X3D holds in attributes and has copied for each use.
        std::size_t bytes = 1500;
        for (const pugi::xml_attribute each : element.attributes()) bytes += 4 * std::strlen(each.value());
        const auto number = static_cast<std::uint32_t>(nests_.size());
        nests_.push_back({static_cast<double>(bytes)});
        elements_.push_back(element);
        const bool in_library = std::string_view(element.parent().name()) == "library_nodes";
        if (!in_library) nests_[holders_.back()].inner.push_back({number});
        const std::string_view label = element.attribute(rules_->label).value();
        if (in_library) by_label_[label] = number;
        by_label_.try_emplace(label, number);
        by_other_label_.try_emplace(element.attribute(rules_->other_label).value(), number);
        return number;
    }

    const Instancing* rules_;
    std::vector<Nest> nests_{Nest{}};
    std::vector<pugi::xml_node> elements_{pugi::xml_node()};
    std::vector<std::uint32_t> holders_{0}; ///< The innermost at each level of the walk.
    std::map<std::string_view, std::uint32_t> by_label_;
    std::map<std::string_view, std::uint32_t> by_other_label_;
    std::vector<std::pair<std::uint32_t, std::string_view>> references_;
};

/// assimp takes an instance's angles for its position, even where they are zero.
bool mend_amf(pugi::xml_node root, std::vector<std::string>& warnings) {
    bool changed = false;
    for (const pugi::xml_node constellation : root.children("constellation")) {
        for (pugi::xml_node instance : constellation.children("instance")) {
            for (const char* angle : {"rx", "ry", "rz"}) {
                const std::string_view degrees = instance.child_value(angle);
                if (degrees.substr(0, degrees.find_first_of("eE")).find_first_of("123456789") !=
                    std::string_view::npos) {
                    warnings.push_back("left out the rotation of an instance of " +
                                       in_quotes(instance.attribute("objectid").value()));
                }
                changed = instance.remove_child(angle) || changed;
            }
        }
    }
    return changed;
}

} // namespace

Screened screen_xml(std::string_view text, const Limits& limits) {
    Screened result;
    pugi::xml_document document;
    // assimp has the same parser, and gives the error. It takes any bytes as they are.
    if (!document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8)) return result;
    const pugi::xml_node root = document.document_element();
    const Instancing* rules = nullptr;
    for (const Instancing& each : instancings) rules = each.root == root.name() ? &each : rules;
    Hierarchy hierarchy(rules);
    document.traverse(hierarchy);
    if (rules == nullptr) return result;
    hierarchy.check(text.size(), limits, result.warnings);
    if ((rules->root == "COLLADA" && mend_collada(root, result.warnings)) ||
        (rules->root == "amf" && mend_amf(root, result.warnings))) {
        std::ostringstream mended;
        document.save(mended, "", pugi::format_raw, pugi::encoding_utf8);
        result.mended = mended.str();
    }
    return result;
}

} // namespace pickray::io::detail
