#pragma once

#include "threemf/package.hpp"

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pickray::io::detail::threemf {

/// Collects the ways in which what is printed differs from the meshes.
class Caveats {
public:
    /// The extensions that a model part requires.
    void check_model(const XmlPart& model);

    /// What extensions and Cura add to an object that is built.
    void check_object(const XmlPart& model, pugi::xml_node object);

    /// The volumes that Bambu Studio, OrcaSlicer and PrusaSlicer mark in files of their own.
    void check_slicer_settings(Zip& zip);

    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Tally {
        std::size_t count = 0;
        std::string first;
    };

    void add(std::string_view noun, std::string_view outcome, std::string_view name);
    void add_volume(std::string_view kind, std::string_view name);

    std::set<std::string> unknown_extensions_;
    std::map<std::pair<std::string_view, std::string_view>, Tally> tallies_; ///< By noun and outcome, both literals.
};

} // namespace pickray::io::detail::threemf
