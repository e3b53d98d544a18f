#include "pmx/file.hpp"

#include "common/bytes.hpp"
#include "common/refusal.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace pickray::io::detail::pmx {
namespace {

template <std::size_t N> bool any_nonzero(const std::array<float, N>& values) {
    return values != std::array<float, N>{};
}

class Parser {
public:
    explicit Parser(std::string_view bytes) : bytes_(bytes) {}

    File read() {
        header();
        each("vertex", "vertices", 38, [&] { file_.vertices.push_back(vertex()); });
        each("index", "indices", vertex_size_, [&] { file_.indices.push_back(vertex_index()); });
        each("texture", "textures", 4, [&] { file_.textures.push_back(text()); });
        each("material", "materials", 84, [&] { file_.materials.push_back(material()); });
        each("bone", "bones", 28, [&] { file_.bones.push_back(bone()); });
        check_weighted_bones();
        each("morph", "morphs", 14, [&] { file_.morphs.push_back(morph()); });
        return std::move(file_);
    }

private:
    /// Reads a section of items that take at least `least_size` bytes each.
    template <class Read> void each(const char* item, const char* items, std::size_t least_size, Read read_one) {
        place_ = items;
        item_ = nullptr;
        section_size_ = count(least_size);
        item_ = item;
        for (number_ = 0; number_ < section_size_; ++number_) read_one();
    }

    [[nodiscard]] std::string place() const {
        return item_ != nullptr ? sentence(item_, ' ', number_) : sentence("its ", place_);
    }

    std::string_view take(std::size_t size) {
        if (size > bytes_.size() - at_) malformed("the file is truncated within ", place());
        at_ += size;
        return bytes_.substr(at_ - size, size);
    }

    void skip_floats(std::size_t n) { take(4 * n); }

    template <class T> T scalar() { return read_scalar<T>(take(sizeof(T)).data()); }
    std::uint8_t byte() { return scalar<std::uint8_t>(); }

    template <std::size_t N> std::array<float, N> floats() {
        std::array<float, N> values{};
        for (float& value : values) value = scalar<float>();
        return values;
    }

    std::uint32_t count(std::size_t least_size) {
        const auto value = scalar<std::uint32_t>();
        if (value > (bytes_.size() - at_) / least_size) {
            malformed("the file is truncated within ", place(), ": it is too short for the count of ", value,
                      " at byte ", at_ - 4);
        }
        return value;
    }

    void skip_text() { take(count(1)); }

    std::string text() {
        const std::string_view raw = take(count(1));
        if (!utf16_) return std::string(raw.substr(0, raw.find('\0')));
        std::u16string units;
        for (std::size_t i = 0; i + 1 < raw.size() && (raw[i] != 0 || raw[i + 1] != 0); i += 2) {
            units.push_back(read_scalar<char16_t>(&raw[i]));
        }
        std::string result;
        try {
            utf8::utf16to8(units.begin(), units.end(), std::back_inserter(result));
        } catch (const utf8::exception&) {
            malformed("a name in ", place(), " is not valid UTF-16");
        }
        return result;
    }

    /// Everything is named twice. The English name is mostly empty, and motion files go by the other.
    std::string name() {
        std::string local = text();
        if (local.empty()) return text();
        skip_text();
        return local;
    }

    std::uint32_t unsigned_index(std::size_t size) {
        if (size == 1) return byte();
        return size == 2 ? scalar<std::uint16_t>() : scalar<std::uint32_t>();
    }

    /// Only -1 has a meaning below zero, so the other patterns serve exporters that overlook the sign.
    std::uint32_t signed_index(std::size_t size) {
        const std::uint32_t value = unsigned_index(size);
        return value == none >> (32 - 8 * size) ? none : value;
    }

    std::uint32_t in_range(std::uint32_t index, std::size_t limit, const char* what) const {
        if (index >= limit) malformed(place(), ": ", what, ' ', index, " is out of range: there are ", limit);
        return index;
    }

    std::uint32_t vertex_index() { return in_range(unsigned_index(vertex_size_), file_.vertices.size(), "vertex"); }

    std::uint32_t optional_index(std::size_t size, std::size_t limit, const char* what) {
        const std::uint32_t index = signed_index(size);
        return index == none ? none : in_range(index, limit, what);
    }

    std::size_t index_size() {
        const std::size_t size = byte();
        if (size != 1 && size != 2 && size != 4) malformed("its header has an index size of ", size);
        return size;
    }

    void header() {
        const std::string_view signature = take(4);
        if (signature == "Pmx ") fail(ErrorCode::unsupported, "it is PMX 1; only 2.0 and 2.1 are read");
        if (!signature.starts_with("PMX")) malformed("it is not a PMX file: it does not start with \"PMX\"");
        const auto version = scalar<float>();
        if (version != 2.0F && version != 2.1F) {
            fail(ErrorCode::unsupported, "it is PMX ", version, "; only 2.0 and 2.1 are read");
        }
        extended_ = version > 2;
        const std::size_t settings = byte();
        if (settings < 8) malformed("its header has ", settings, " settings, not 8");
        const int encoding = byte();
        if (encoding > 1) malformed("its header has the unknown text encoding ", encoding);
        utf16_ = encoding == 0;
        extra_texcoords_ = byte();
        if (extra_texcoords_ > 4) malformed("its header asks for more than four extra texture coordinates");
        for (std::size_t* size :
             {&vertex_size_, &texture_size_, &material_size_, &bone_size_, &morph_size_, &body_size_}) {
            *size = index_size();
        }
        take(settings - 8);
        file_.name = text();
        for (int i = 0; i < 3; ++i) skip_text(); // The English name and two comments.
    }

    Vertex vertex() {
        enum : std::uint8_t { bdef1, bdef2, bdef4, sdef, qdef };
        Vertex result{floats<3>(), floats<3>(), floats<2>()};
        if (extra_texcoords_ > 0) {
            result.color = floats<4>();
            skip_floats(4 * (extra_texcoords_ - 1));
        }
        const int kind = byte();
        if (kind > qdef) malformed(place(), " has the unknown kind of skinning ", kind);
        const std::size_t bones = kind == bdef1 ? 1 : kind == bdef2 || kind == sdef ? 2 : 4;
        for (std::size_t i = 0; i < bones; ++i) result.bones[i] = signed_index(bone_size_);
        if (bones == 4) {
            result.weights = floats<4>();
        } else {
            const float first = bones == 1 ? 1 : scalar<float>();
            result.weights = {first, 1 - first};
        }
        skip_floats(kind == sdef ? 10 : 1); // The spherical blend's three points, and the outline's width.
        return result;
    }

    // Exporters leave anything in the places that have no weight.
    void check_weighted_bones() {
        item_ = "vertex";
        for (number_ = 0; number_ < file_.vertices.size(); ++number_) {
            Vertex& checked = file_.vertices[number_];
            for (std::size_t i = 0; i < 4; ++i) {
                if (checked.weights[i] == 0) checked.bones[i] = none;
                if (checked.bones[i] != none) in_range(checked.bones[i], file_.bones.size(), "bone");
            }
        }
    }

    Surface material() {
        Surface result{name(), floats<4>()};
        skip_floats(7); // Specular and ambient.
        const unsigned flags = byte() & (extended_ ? 0xFFU : 0x1FU);
        result.double_sided = (flags & 0x01) != 0;
        result.vertex_colors = (flags & 0x20) != 0 && extra_texcoords_ > 0;
        result.points = (flags & 0x40) != 0;
        result.lines = (flags & 0x80) != 0 && !result.points;
        skip_floats(5); // The outline.
        result.texture = optional_index(texture_size_, file_.textures.size(), "texture");
        take(texture_size_ + 1);               // The sphere map and its mode.
        take(byte() != 0 ? 1 : texture_size_); // A shared toon texture, or its own.
        skip_text();
        if (!file_.materials.empty()) {
            result.first_index = file_.materials.back().first_index + file_.materials.back().index_count;
        }
        result.index_count = scalar<std::uint32_t>();
        if (const std::size_t left = file_.indices.size() - result.first_index; result.index_count > left) {
            malformed(place(), " draws ", result.index_count, " indices, but only ", left, " are left");
        }
        return result;
    }

    Bone bone() {
        Bone result{name(), floats<3>(), optional_index(bone_size_, section_size_, "parent bone")};
        take(4); // Its turn in posing.
        const auto flags = scalar<std::uint16_t>();
        take((flags & 0x1) != 0 ? bone_size_ : 12);     // The tail.
        if ((flags & 0x300) != 0) take(bone_size_ + 4); // Inherited motion.
        if ((flags & 0x400) != 0) skip_floats(3);       // A fixed axis.
        if ((flags & 0x800) != 0) skip_floats(6);       // Local axes.
        if ((flags & 0x2000) != 0) take(4);             // An outside parent.
        if ((flags & 0x20) == 0) return result;
        take(bone_size_ + 8); // Inverse kinematics.
        for (std::uint32_t links = count(2); links > 0; --links) {
            take(bone_size_);
            if (byte() == 1) skip_floats(6);
        }
        return result;
    }

    /// Gives whether it moves anything or changes any alpha.
    bool read_offset(MorphKind kind, Offset& offset) {
        switch (kind) {
        case MorphKind::group:
        case MorphKind::flip:
            offset = {optional_index(morph_size_, section_size_, "morph"), {scalar<float>()}};
            return offset.index != none && offset.value[0] != 0;
        case MorphKind::vertex: offset = {vertex_index(), floats<3>()}; return any_nonzero(offset.value);
        case MorphKind::bone: {
            offset = {signed_index(bone_size_), floats<3>()};
            const std::array<float, 4> turn = floats<4>();
            return offset.index != none && (any_nonzero(offset.value) || any_nonzero<3>({turn[0], turn[1], turn[2]}));
        }
        case MorphKind::material: {
            offset.index = signed_index(material_size_);
            const float neutral = byte() == 0 ? 1 : 0; // It multiplies or adds.
            const float alpha = floats<4>()[3];
            skip_floats(24);
            return alpha != neutral;
        }
        case MorphKind::impulse: {
            take(body_size_ + 1);
            return any_nonzero(floats<6>());
        }
        default: {
            offset.index = unsigned_index(vertex_size_);
            const std::array<float, 4> shift = floats<4>();
            if (offset.index >= file_.vertices.size()) return false;
            if (kind == MorphKind::texcoord) return shift[0] != 0 || shift[1] != 0;
            return kind == MorphKind::color && shift[3] != 0;
        }
        }
    }

    Morph morph() {
        Morph result{name()};
        take(1); // Its panel in the editor.
        const int kind = byte();
        if (kind > static_cast<int>(MorphKind::impulse)) malformed(place(), " is of the unknown kind ", kind);
        result.kind = static_cast<MorphKind>(kind);
        for (std::uint32_t left = count(5); left > 0; --left) {
            if (Offset offset; read_offset(result.kind, offset)) result.offsets.push_back(offset);
        }
        return result;
    }

    std::string_view bytes_;
    std::size_t at_ = 0;
    File file_;

    // Where the parser is, for messages.
    const char* place_ = "header";
    const char* item_ = nullptr;
    std::size_t number_ = 0;
    std::size_t section_size_ = 0;

    bool extended_ = false; ///< Version 2.1.
    bool utf16_ = false;
    std::size_t extra_texcoords_ = 0;
    std::size_t vertex_size_ = 0;
    std::size_t texture_size_ = 0;
    std::size_t material_size_ = 0;
    std::size_t bone_size_ = 0;
    std::size_t morph_size_ = 0;
    std::size_t body_size_ = 0;
};

} // namespace

File parse(std::string_view bytes) { return Parser(bytes).read(); }

} // namespace pickray::io::detail::pmx
