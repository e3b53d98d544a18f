#pragma once

#include "obj/statements.hpp"

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace pickray::io::detail::obj {

/// Sorts elements into the objects and pieces of `Contents`. Each `o` starts an object. Until the first, each group is
/// an object; after it, groups divide their object. A group goes on when its name comes again.
class Grouping {
public:
    explicit Grouping(Contents& contents) : contents_(contents) {}

    void start_object(std::string name);
    void use_group(std::string name);
    void use_material(std::string name);

    /// The piece that the next element belongs to. It must be given one.
    Outlines& piece(Topology topology);
    /// The number of the next element: polygons, lines and points each count from zero within their object.
    std::size_t take_number(Topology topology) { return counts_[object()][static_cast<std::size_t>(topology)]++; }

    /// For a file without elements: makes a point cloud of the usable vertices under each name.
    void add_point_clouds();

private:
    struct Heading {
        std::string name;
        std::size_t first_vertex = 0;
    };

    std::size_t object();

    Contents& contents_;
    bool in_object_ = false;
    std::vector<Heading> headings_{1};
    std::size_t group_ = 0;
    std::size_t material_ = 0;
    std::optional<std::size_t> object_;
    std::array<std::optional<std::size_t>, 3> piece_; ///< By topology.
    std::vector<std::array<std::size_t, 3>> counts_;  ///< By object and topology.
    std::map<std::string, std::size_t> groups_{{"", 0}};
    std::map<std::string, std::size_t> materials_;
    std::map<std::size_t, std::size_t> object_of_group_;
    std::map<std::tuple<std::size_t, std::size_t, std::size_t, Topology>, std::size_t> pieces_;
};

} // namespace pickray::io::detail::obj
