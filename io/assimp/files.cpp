#include "assimp/files.hpp"

#include "assimp/screen.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/refusal.hpp"

#include <assimp/IOStream.hpp>

#include <algorithm>
#include <cstring>

namespace pickray::io::detail {
namespace {

// Each of assimp's readers may look at a file once. Far more than that means that a scene includes itself.
constexpr int most_openings = 250;

class Stream final : public Assimp::IOStream {
public:
    explicit Stream(std::string_view bytes) : bytes_(bytes) {}
    explicit Stream(std::string&& bytes) : owned_(std::move(bytes)), bytes_(owned_) {}

    std::size_t Read(void* buffer, std::size_t size, std::size_t count) override {
        const std::size_t whole = size == 0 ? 0 : std::min(count, (bytes_.size() - at_) / size);
        if (whole > 0) std::memcpy(buffer, bytes_.data() + at_, whole * size);
        at_ += whole * size;
        return whole;
    }

    aiReturn Seek(std::size_t offset, aiOrigin origin) override {
        // A step backwards comes as a huge offset, which wraps round.
        const std::size_t target = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? at_ : bytes_.size());
        if (target > bytes_.size()) return aiReturn_FAILURE;
        at_ = target;
        return aiReturn_SUCCESS;
    }

    std::size_t Write(const void*, std::size_t, std::size_t) override { return 0; }
    [[nodiscard]] std::size_t Tell() const override { return at_; }
    [[nodiscard]] std::size_t FileSize() const override { return bytes_.size(); }
    void Flush() override {}

private:
    std::string owned_;
    std::string_view bytes_;
    std::size_t at_ = 0;
};

} // namespace

bool ModelFiles::Exists(const char* file) const { return file == name_ || find_reference(model_, file, encoding_); }

Assimp::IOStream* ModelFiles::Open(const char* file, const char* mode) {
    if (mode[0] != 'r' || refusal_) return nullptr;
    if (++times_opened_[file] > most_openings) {
        refusal_ = Error{ErrorCode::malformed_file,
                         sentence(in_quotes(file), " includes itself, or is included over ", most_openings, " times")};
        return nullptr;
    }
    if (file == name_) return new Stream(bytes_);
    Result<std::string> bytes = read_reference(model_, file, encoding_);
    if (!bytes) return nullptr;
    const Result<Screened> screened =
        catching([&] { return within(in_quotes(file), [&] { return screen(*bytes, file, limits_); }); });
    if (!screened) refusal_ = screened.error();
    return screened ? new Stream(std::move(*bytes)) : nullptr;
}

void ModelFiles::Close(Assimp::IOStream* stream) { delete stream; }

} // namespace pickray::io::detail
