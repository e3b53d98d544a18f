#pragma once

#include "common/reader.hpp"
#include "fbx/objects.hpp"

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pickray::io::detail::fbx {

/// The materials of a file. An image is decoded once, and only if it is needed.
class Materials {
public:
    struct Surface {
        Material material;
        std::string_view uv_set; ///< Of its texture.
    };

    /// The arguments must outlive it.
    Materials(const Objects& objects, const File& file, const Source& source, std::vector<std::string>& warnings);

    /// A plain grey for null. Throws a Refusal.
    const Surface& surface(const Object* material);

private:
    using SharedImage = std::shared_ptr<const Image>;

    Surface read(const Object& source);
    [[nodiscard]] std::string embedded_bytes(const Record& content) const;
    [[nodiscard]] const Record* embedded(const Object& texture) const;
    [[nodiscard]] std::string_view reference(const Object& texture) const;
    SharedImage image(const Object* texture);
    SharedImage image(const Object* color, const Object* opacity);

    bool is_text_;
    const Source& source_;
    std::vector<std::string>& warnings_;
    std::map<std::string_view, const Record*> contents_; ///< By file name.
    std::map<const Object*, Surface> surfaces_;
    std::map<std::string_view, SharedImage> images_; ///< By file name.
    std::map<std::pair<SharedImage, SharedImage>, SharedImage> combined_;
};

} // namespace pickray::io::detail::fbx
