#pragma once

#include <pickray/io/load.hpp>

#include <assimp/IOSystem.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pickray::io::detail {

/// All that assimp may open: the model, from memory, and the regular local files that it refers to.
class ModelFiles final : public Assimp::IOSystem {
public:
    /// `bytes` must outlive it.
    ModelFiles(std::filesystem::path model, std::string name, std::string_view bytes, const LoadOptions& options)
        : model_(std::move(model)), name_(std::move(name)), bytes_(bytes), limits_(options.limits),
          encoding_(options.encoding) {}

    bool Exists(const char* file) const override;
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* file, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

    /// Why a file that the model refers to was kept from assimp, if one was.
    [[nodiscard]] const std::optional<Error>& refusal() const { return refusal_; }

private:
    std::filesystem::path model_;
    std::string name_; ///< What assimp is told that the model is called.
    std::string_view bytes_;
    Limits limits_;
    std::string encoding_;
    std::optional<Error> refusal_;
    std::map<std::string, int> times_opened_;
};

} // namespace pickray::io::detail
