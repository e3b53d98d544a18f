#include "gltf/meshopt.hpp"

#include "common/bytes.hpp"
#include "common/refusal.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

// Debian's meshoptimizer predates version 1 of the attribute stream and the colour filter, so those two are decoded
// here, as appendices A and B of KHR_meshopt_compression define them.
namespace pickray::io::detail::gltf {
namespace {

enum class MeshoptMode { attributes, triangles, indices };
enum class MeshoptFilter { none, octahedral, quaternion, exponential, color };

constexpr char version_1_header = '\xA1';

[[noreturn]] void refuse_meshopt() { malformed("its meshopt data is corrupt, or of a later version"); }

/// Decodes a version 1 stream. Elements come in blocks, and a block has a plane of deltas for each byte of an element.
class AttributeDecoder {
public:
    AttributeDecoder(std::string_view packed, std::size_t stride) : stride_(stride) {
        constexpr std::size_t least_tail = 24;
        const std::size_t tail = stride + stride / 4;
        if (packed.size() <= std::max(tail, least_tail)) refuse_meshopt();
        stream_ = packed.substr(1, packed.size() - 1 - std::max(tail, least_tail));
        previous_ = &packed[packed.size() - tail];
        channel_modes_ = packed.substr(packed.size() - stride / 4);
    }

    void decode(char* elements, std::size_t count) {
        const std::size_t block = std::min(8192 / stride_ / group_size * group_size, largest_block);
        for (std::size_t first = 0; first < count; first += block) {
            decode_block(elements + first * stride_, std::min(block, count - first));
        }
        if (!stream_.empty()) refuse_meshopt();
    }

private:
    static constexpr std::size_t group_size = 16;
    static constexpr std::size_t largest_block = 256;

    using Plane = std::array<std::uint8_t, largest_block>;

    static unsigned two_bits(const std::uint8_t* bytes, std::size_t index) {
        return unsigned{bytes[index / 4]} >> (index % 4 * 2) & 3U;
    }

    const std::uint8_t* take(std::size_t size) {
        if (size > stream_.size()) refuse_meshopt();
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(stream_.data());
        stream_.remove_prefix(size);
        return bytes;
    }

    // A delta with all its bits set stands for a whole byte, which follows the group.
    void read_group(std::uint8_t* deltas, unsigned bits) {
        const std::uint8_t* packed = take(group_size * bits / 8);
        const unsigned sentinel = (1U << bits) - 1;
        for (unsigned i = 0; i < group_size; ++i) {
            const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
            const unsigned delta = unsigned{packed[i * bits / 8]} >> shift & sentinel;
            deltas[i] = delta == sentinel && bits < 8 ? *take(1) : static_cast<std::uint8_t>(delta);
        }
    }

    void read_plane(Plane& plane, std::size_t count, unsigned control) {
        constexpr unsigned all_zero = 2;
        constexpr unsigned literal = 3;
        constexpr std::array<unsigned, 5> widths{0, 1, 2, 4, 8};
        plane.fill(0);
        if (control == literal) std::copy_n(take(count), count, plane.begin());
        if (control == literal || control == all_zero) return;
        const std::size_t groups = (count + group_size - 1) / group_size;
        const std::uint8_t* header = take((groups + 3) / 4);
        for (std::size_t group = 0; group < groups; ++group) {
            if (const unsigned bits = widths[control + two_bits(header, group)])
                read_group(&plane[group * group_size], bits);
        }
    }

    // Adds zigzag deltas to the lanes of `bits` bits each that make up a word.
    static std::uint32_t add_lanes(std::uint32_t word, std::uint32_t deltas, unsigned bits) {
        const std::uint32_t mask = (1U << bits) - 1;
        std::uint32_t sum = 0;
        for (unsigned shift = 0; shift < 32; shift += bits) {
            const std::uint32_t zigzag = deltas >> shift & mask;
            const std::uint32_t delta = (zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1;
            sum |= (((word >> shift) + delta) & mask) << shift;
        }
        return sum;
    }

    static std::uint32_t next_word(std::uint32_t word, std::uint32_t deltas, std::uint8_t mode) {
        if (mode == 0) return add_lanes(word, deltas, 8);
        if (mode == 1) return add_lanes(word, deltas, 16);
        if (mode % 16 != 2) refuse_meshopt();
        return word ^ std::rotr(deltas, mode / 16);
    }

    // A channel is four bytes of each element.
    void decode_block(char* elements, std::size_t count) {
        const std::uint8_t* controls = take(stride_ / 4);
        std::array<Plane, 4> planes{};
        for (std::size_t offset = 0; offset < stride_; offset += 4) {
            for (std::size_t i = 0; i < 4; ++i) read_plane(planes[i], count, two_bits(controls, offset + i));
            const auto mode = static_cast<std::uint8_t>(channel_modes_[offset / 4]);
            auto word = read_scalar<std::uint32_t>(previous_ + offset);
            for (std::size_t element = 0; element < count; ++element) {
                std::uint32_t deltas = 0;
                for (std::size_t i = 0; i < 4; ++i) deltas |= std::uint32_t{planes[i][element]} << (8 * i);
                word = next_word(word, deltas, mode);
                std::memcpy(elements + element * stride_ + offset, &word, sizeof(word));
            }
        }
        previous_ = elements + (count - 1) * stride_;
    }

    std::size_t stride_;
    std::string_view stream_;
    std::string_view channel_modes_;
    const char* previous_ = nullptr; ///< The element before the next block.
};

// From luma, two signed chromas and an alpha whose highest set bit tells how many bits they all have, to RGBA.
template <class T> void decode_colors(std::string& bytes) {
    constexpr float full = std::numeric_limits<T>::max();
    std::array<T, 4> color{};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(color)) {
        std::memcpy(color.data(), &bytes[at], sizeof(color));
        const int largest = static_cast<int>(2 * std::bit_floor(color[3] | 1U) - 1);
        const auto chroma = [](T value) { return value - 2 * (value & 1 << (8 * sizeof(T) - 1)); };
        const int luma = color[0];
        const int orange = chroma(color[1]);
        const int green = chroma(color[2]);
        const int alpha = color[3] & largest / 2;
        const std::array<int, 4> rgba{luma + orange - green, luma + green, luma - orange - green,
                                      2 * alpha + alpha % 2};
        for (std::size_t i = 0; i < 4; ++i) {
            const auto channel = static_cast<float>(std::clamp(rgba[i], 0, largest));
            color[i] = static_cast<T>(std::lround(channel * (full / static_cast<float>(largest))));
        }
        std::memcpy(&bytes[at], color.data(), sizeof(color));
    }
}

// The library's decoders assert these.
bool suits(MeshoptMode mode, MeshoptFilter filter, std::size_t count, std::size_t stride) {
    if (mode != MeshoptMode::attributes) {
        return (stride == 2 || stride == 4) && (mode == MeshoptMode::indices || count % 3 == 0) &&
               filter == MeshoptFilter::none;
    }
    if (filter == MeshoptFilter::octahedral || filter == MeshoptFilter::color) return stride == 4 || stride == 8;
    if (filter == MeshoptFilter::quaternion) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

void decode_stream(MeshoptMode mode, std::string_view packed, char* elements, std::size_t count, std::size_t stride) {
    if (mode == MeshoptMode::attributes && packed.starts_with(version_1_header)) {
        return AttributeDecoder(packed, stride).decode(elements, count);
    }
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
    if (mode == MeshoptMode::triangles) decode = meshopt_decodeIndexBuffer;
    if (mode == MeshoptMode::indices) decode = meshopt_decodeIndexSequence;
    const auto* data = reinterpret_cast<const unsigned char*>(packed.data());
    if (decode(elements, count, stride, data, packed.size()) != 0) refuse_meshopt();
}

} // namespace

std::string decode_meshopt(const Json& extension, std::string_view packed, Budget& budget) {
    const std::size_t count = extension["count"].whole();
    const std::size_t stride = extension["byteStride"].whole();
    const auto mode =
        static_cast<MeshoptMode>(extension["mode"].required().choice({"ATTRIBUTES", "TRIANGLES", "INDICES"}));
    const auto filter = static_cast<MeshoptFilter>(
        extension["filter"].choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}));
    if (!suits(mode, filter, count, stride)) {
        malformed("a count of ", count, " and a stride of ", stride, " do not suit its meshopt mode and filter");
    }
    // At best, two bits stand for a plane of 256 deltas, or before version 1 for a group of 16.
    const std::uint64_t best_ratio = packed.starts_with(version_1_header) ? 1024 : 64;
    if (std::uint64_t{count} * stride > best_ratio * packed.size()) {
        malformed("its ", packed.size(), " bytes of meshopt data are too few for a count of ", count);
    }
    budget.expand(count, stride);

    std::string bytes(count * stride, '\0');
    decode_stream(mode, packed, bytes.data(), count, stride);
    if (filter == MeshoptFilter::octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == MeshoptFilter::quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == MeshoptFilter::exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
    if (filter == MeshoptFilter::color)
        (stride == 4 ? decode_colors<std::uint8_t> : decode_colors<std::uint16_t>)(bytes);
    return bytes;
}

} // namespace pickray::io::detail::gltf
