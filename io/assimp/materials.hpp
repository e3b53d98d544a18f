#pragma once

#include "assimp/importer.hpp"

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace pickray::io::detail {

/// The materials of what assimp has read. An image is decoded once, and only if it is needed.
class ImportedMaterials {
public:
    struct Surface {
        Material material;
        unsigned texcoord_set = 0; ///< Of its texture.
    };

    /// All must outlive it.
    ImportedMaterials(const Imported& imported, const Source& source, std::vector<std::string>& warnings)
        : imported_(&imported), source_(&source), warnings_(&warnings) {}

    Surface read(unsigned index);

private:
    using SharedImage = std::shared_ptr<const Image>;

    [[nodiscard]] Image decode(const std::string& name) const;
    SharedImage image(const std::string& name);
    SharedImage image(const std::string& color, const std::string& opacity);

    const Imported* imported_;
    const Source* source_;
    std::vector<std::string>* warnings_;
    std::map<std::pair<std::string, std::string>, SharedImage> images_; ///< By colour map and opacity map.
};

} // namespace pickray::io::detail
