#pragma once

#include "fbx/animation.hpp"
#include "fbx/objects.hpp"

#include <bitset>
#include <cstddef>
#include <map>
#include <string_view>

namespace pickray::io::detail::fbx {

/// FBX has no node numbers, and programs keep those of assimp 5, in which each step of a transform with pivots or
/// offsets is a node of its own. This tells how many numbers a model skips for those.
class Numbering {
public:
    explicit Numbering(const std::vector<Stack>& stacks);

    struct Skipped {
        std::size_t before = 0; ///< Between the model's parent and itself.
        std::size_t after = 0;  ///< Between itself and its children, if it has any.
    };
    [[nodiscard]] Skipped skipped_by(const Object& model) const;

    /// The others, and what hangs on them, are numbered after all of these.
    [[nodiscard]] static bool is_numbered_in_place(const Object& model) {
        return model.subkind != "IKEffector" && model.subkind != "FKEffector";
    }

private:
    std::map<std::string_view, std::bitset<3>> animated_; ///< By model name: its translation, rotation and scaling.
};

} // namespace pickray::io::detail::fbx
