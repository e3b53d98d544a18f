#include "assimp/screen_pmx.hpp"

#include "common/refusal.hpp"

#include <array>
#include <cstdint>

namespace pickray::io::detail {
namespace {

constexpr std::size_t float_size = 4;

// Walks a PMX file up to the end of its bones.
class Walker {
public:
    explicit Walker(std::string_view bytes) : bytes_(bytes) {}

    std::string_view walk() {
        header();
        const std::size_t vertices = count("vertices");
        for (std::size_t i = 0; i < vertices; ++i) vertex();
        const std::size_t indices = count("indices");
        for (std::size_t i = 0; i < indices; ++i) {
            if (!index(vertex_size_, vertices)) malformed("index ", i, " names no vertex");
        }
        const std::size_t textures = count("textures");
        for (std::size_t i = 0; i < textures; ++i) text();
        std::uint64_t drawn = 0;
        for (std::size_t left = count("materials"); left > 0; --left) drawn += material(textures);
        if (drawn > indices) malformed("the materials draw ", drawn, " indices, but there are ", indices);
        const std::size_t bones = count("bones");
        for (std::size_t i = 0; i < bones; ++i) bone(bones);
        return bytes_.substr(0, at_);
    }

private:
    void skip(std::uint64_t size) {
        if (size > bytes_.size() - at_) malformed("the file is truncated within its ", section_);
        at_ += static_cast<std::size_t>(size);
    }

    std::size_t number(std::size_t size) {
        skip(size);
        std::size_t value = 0;
        for (std::size_t i = 1; i <= size; ++i) value = value << 8 | static_cast<unsigned char>(bytes_[at_ - i]);
        return value;
    }

    std::size_t count(const char* section) {
        section_ = section;
        return number(4);
    }

    void text() { skip(number(4)); }

    // False for "none", which is all ones.
    bool index(std::size_t size, std::size_t limit) {
        const std::size_t value = number(size);
        if (value == (std::uint64_t{1} << 8 * size) - 1) return false;
        if (value >= limit) {
            malformed("among its ", section_, ", index ", value, " at byte ", at_ - size, " is out of range");
        }
        return true;
    }

    void header() {
        skip(8);
        const std::size_t settings = number(1);
        if (settings < 8) malformed("its header has ", settings, " settings, not 8");
        skip(1);
        extra_texcoords_ = number(1);
        if (extra_texcoords_ > 4) malformed("its header asks for more than four extra texture coordinates");
        std::array<std::size_t, 6> sizes{};
        for (std::size_t& size : sizes) {
            size = number(1);
            if (size != 1 && size != 2 && size != 4) malformed("its header has an index size of ", size);
        }
        vertex_size_ = sizes[0];
        texture_size_ = sizes[1];
        bone_size_ = sizes[3];
        skip(settings - 8);
        for (int i = 0; i < 4; ++i) text();
    }

    void vertex() {
        // For BDEF1, BDEF2, BDEF4, SDEF and QDEF.
        constexpr std::array<std::size_t, 5> bones{1, 2, 4, 2, 4};
        constexpr std::array<std::size_t, 5> floats{0, 1, 4, 10, 4};
        skip((8 + 4 * extra_texcoords_) * float_size); // Position, normal and texture coordinates.
        const std::size_t kind = number(1);
        if (kind >= bones.size()) malformed("the kind of skinning at byte ", at_ - 1, " is unknown");
        skip(bones[kind] * bone_size_ + floats[kind] * float_size + float_size);
    }

    // Gives the number of indices that it draws.
    std::size_t material(std::size_t textures) {
        text();
        text();
        skip(16 * float_size + 1); // Colours, flags and the outline.
        index(texture_size_, textures);
        skip(texture_size_ + 1); // The sphere map and its mode.
        const bool shared_toon = number(1) != 0;
        skip(shared_toon ? 1 : texture_size_);
        text();
        return number(4);
    }

    void bone(std::size_t bones) {
        text();
        text();
        skip(3 * float_size);
        index(bone_size_, bones);
        skip(4);
        const std::size_t flags = number(2);
        skip((flags & 0x1) != 0 ? bone_size_ : 3 * float_size);  // The tail.
        if ((flags & 0x300) != 0) skip(bone_size_ + float_size); // Inherited motion.
        if ((flags & 0x400) != 0) skip(3 * float_size);          // A fixed axis.
        if ((flags & 0x800) != 0) skip(6 * float_size);          // Local axes.
        if ((flags & 0x2000) != 0) skip(4);                      // An outside parent.
        if ((flags & 0x20) == 0) return;                         // Inverse kinematics.
        skip(bone_size_ + 4 + float_size);
        for (std::size_t links = number(4); links > 0; --links) {
            skip(bone_size_);
            if (number(1) == 1) skip(6 * float_size);
        }
    }

    std::string_view bytes_;
    std::size_t at_ = 0;
    const char* section_ = "header";
    std::size_t extra_texcoords_ = 0;
    std::size_t vertex_size_ = 0;
    std::size_t texture_size_ = 0;
    std::size_t bone_size_ = 0;
};

} // namespace

std::string screen_pmx(std::string_view bytes) {
    // assimp uses nothing after the bones, so zeros tell it that there is nothing. It also refuses a very short file.
    return std::string(Walker(bytes).walk()).append(1024, '\0');
}

} // namespace pickray::io::detail
