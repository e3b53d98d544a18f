#include "assimp/screen.hpp"
#include "common/encoding.hpp"
#include "common/nesting.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace pickray::io::detail {
namespace {

/// Nodes, by whatever a format calls them.
class Family {
public:
    void add(const std::string& child, const std::string& parent) {
        const std::uint32_t inner = nest_of(child);
        const std::uint32_t outer = nest_of(parent);
        // assimp leaves out a node that is its own parent.
        if (inner != outer) nests_[outer].inner.push_back({inner});
    }

    void check() const {
        const Unfolded whole = unfold(nests_, 0);
        if (whole.cycle) malformed("the nodes form a cycle: ", in_quotes(names_[*whole.cycle]), " is its own ancestor");
        check_depth(whole.depth, "its nodes");
    }

private:
    std::uint32_t nest_of(const std::string& name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<std::uint32_t>(nests_.size()));
        if (is_new) {
            nests_.emplace_back();
            names_.push_back(name);
            nests_[0].inner.push_back({entry->second});
        }
        return entry->second;
    }

    std::vector<Nest> nests_{Nest{}};
    std::vector<std::string> names_{std::string()};
    std::map<std::string, std::uint32_t> numbers_;
};

/// A line's first words. One in quotes may have blanks, and keeps its quotes.
using Words = std::array<std::string_view, 3>;

template <class Visit> void each_line(std::string_view text, Visit visit) {
    while (!text.empty()) {
        const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(whole.size() + 1, text.size()));
        Words words;
        std::string_view rest = whole;
        for (std::string_view& word : words) {
            rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
            word = rest.substr(0, rest.starts_with('"') ? rest.find('"', 1) + 1 : rest.find_first_of(" \t"));
            rest.remove_prefix(word.size());
        }
        visit(words, whole);
    }
}

void link_smd(std::string_view text, Family& family) {
    each_line(text.substr(0, text.find("\nskeleton")), [&](const Words& words, std::string_view) {
        if (!words[2].empty() && !words[0].starts_with("//")) family.add(std::string(words[0]), std::string(words[2]));
    });
}

void link_md5(std::string_view text, Family& family) {
    std::size_t joints = 0;
    each_line(text, [&](const Words& words, std::string_view) {
        if (words[0].starts_with('"')) family.add(std::to_string(joints++), std::string(words[1]));
    });
}

void link_ase(std::string_view text, Family& family) {
    std::string name;
    each_line(text, [&](const Words& words, std::string_view) {
        if (words[0] == "*NODE_NAME") name = words[1];
        if (words[0] == "*NODE_PARENT") family.add(name, std::string(words[1]));
    });
}

/// From version 4, objects state their numbers. Before, they count up from 10000000, in hexadecimal.
void link_lws(std::string_view text, Family& family) {
    const auto number_in = [](std::string_view word, int base) {
        std::uint32_t value = 0;
        std::from_chars(word.data(), word.data() + word.size(), value, base);
        return value;
    };
    std::uint32_t version = 0;
    std::uint32_t counted_up = 0x10000000;
    std::string object;
    each_line(text, [&](const Words& words, std::string_view line) {
        if (version == 0) version = number_in(words[0], 10);
        if (words[0].starts_with("LoadObject") || words[0] == "AddNullObject") {
            const std::string_view stated = words[words[0] == "LoadObjectLayer" ? 2 : 1];
            object = std::to_string(version >= 4 ? number_in(stated, 16) : counted_up++);
            if (words[0] != "AddNullObject" && lower_case(line).ends_with(".lws")) {
                malformed("it loads a scene as an object: ", in_quotes(line));
            }
        } else if (words[0] == "AddBone" || words[0] == "AddLight" || words[0] == "AddCamera" ||
                   words[0] == "ShowCamera") {
            object.clear();
        } else if (words[0] == "ParentItem" && !object.empty()) {
            family.add(object, std::to_string(number_in(words[1], 16)));
        }
    });
}

} // namespace

void screen_parents(std::string_view text, std::string_view extension) {
    Family family;
    if (text.starts_with("MD5Version")) {
        link_md5(text, family);
    } else if (text.starts_with("*3DSMAX_ASCIIEXPORT")) {
        link_ase(text, family);
    } else if (text.starts_with("LWSC")) {
        link_lws(text, family);
    } else if (extension == ".smd" || extension == ".vta") {
        link_smd(text, family);
    }
    family.check();
}

} // namespace pickray::io::detail
