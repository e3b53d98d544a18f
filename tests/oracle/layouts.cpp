#include "oracle/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace oracle {

namespace {

std::size_t bytes_in(pr::Scalar scalar) {
    if (scalar == pr::Scalar::uint8 || scalar == pr::Scalar::int8) return 1;
    return scalar == pr::Scalar::float32 || scalar == pr::Scalar::uint32 ? 4 : 2;
}

/// Of zero, or of a normal number that a half holds exactly.
std::uint16_t half_bits(double value) {
    if (value == 0) return 0;
    int exponent = 0;
    const double fraction = std::frexp(std::abs(value), &exponent);
    return static_cast<std::uint16_t>((value < 0 ? 32768 : 0) + (exponent + 14) * 1024 + (2 * fraction - 1) * 1024);
}

void write_number(std::byte* place, double value, pr::Scalar scalar) {
    const auto put = [place](auto number) { std::memcpy(place, &number, sizeof number); };
    const auto whole = static_cast<std::int64_t>(value);
    if (scalar == pr::Scalar::float32) return put(static_cast<float>(value));
    if (scalar == pr::Scalar::float16) return put(half_bits(value));
    if (bytes_in(scalar) == 1) return put(static_cast<std::uint8_t>(whole));
    if (bytes_in(scalar) == 2) return put(static_cast<std::uint16_t>(whole));
    put(static_cast<std::uint32_t>(whole));
}

template <class Member> auto each_of(const std::vector<Binding>& bindings, Member member) {
    std::vector<std::remove_cvref_t<decltype(bindings[0].*member)>> values;
    values.reserve(bindings.size());
    for (const Binding& binding : bindings) values.push_back(binding.*member);
    return values;
}

} // namespace

std::vector<std::uint32_t> join_into_strips(Random& random, Geometry& geometry) {
    const std::uint32_t corners = geometry.corner_count();
    std::vector<std::uint32_t> strips;
    for (std::uint32_t primitive = 0; primitive < geometry.primitive_count(); ++primitive) {
        const std::uint32_t first = geometry.vertex(primitive, 0);
        const std::uint32_t join = random.below(8);
        if (join < 4) strips.insert(strips.end(), 1 + join / 3, restart);
        if (join == 4 && primitive > 0) strips.insert(strips.end(), {strips.back(), first});
        if (join == 5) strips.insert(strips.end(), {restart, first, restart});
        for (std::uint32_t corner = 0; corner < corners; ++corner) strips.push_back(geometry.vertex(primitive, corner));
    }

    geometry.indices.clear();
    for (auto begin = strips.begin(); begin != strips.end();) {
        const auto end = std::find(begin, strips.end(), restart);
        for (std::ptrdiff_t i = 0; i + corners <= end - begin; ++i) {
            geometry.indices.insert(geometry.indices.end(), begin + i, begin + i + corners);
            if (corners == 3 && i % 2 == 1) std::swap(geometry.indices.end()[-1], geometry.indices.end()[-2]);
        }
        begin = end == strips.end() ? end : end + 1;
    }
    return strips;
}

void quantise(Geometry& geometry, double most) {
    const pr::Box box = geometry.bounds();
    const double scale = most / std::max(norm(box.lower), norm(box.upper));
    const auto to_whole = [&](std::vector<Float3>& points) {
        for (Float3& point : points) {
            for (float& value : point) value = static_cast<float>(std::clamp(std::round(value * scale), -most, most));
        }
    };
    const auto to_steps = [](float& value) { value = std::round(value * 64) / 64; };
    to_whole(geometry.positions);
    for (std::vector<Float3>& target : geometry.morph_targets) to_whole(target);
    for (auto& texcoord : geometry.texcoords) std::for_each(texcoord.begin(), texcoord.end(), to_steps);
    std::for_each(geometry.vertex_alpha.begin(), geometry.vertex_alpha.end(), to_steps);
    for (auto* bindings : {&geometry.bindings, &geometry.extra_bindings}) {
        for (Binding& binding : *bindings) std::for_each(binding.weights.begin(), binding.weights.end(), to_steps);
    }
}

void add_faces(Random& random, Geometry& geometry) {
    const bool ascend = random.chance(0.5);
    const std::uint32_t longest = random.one_of({2U, 6U, 400U});
    const std::uint32_t count = geometry.primitive_count();
    geometry.faces.clear();
    for (std::uint32_t run = 0; geometry.faces.size() < count; ++run) {
        geometry.faces.insert(geometry.faces.end(), 1 + random.below(longest), ascend ? run : random.below(count));
    }
    geometry.faces.resize(count);
}

template <class Values> pr::Strided Layout::per_vertex(const Values& values, pr::Scalar scalar) {
    const std::size_t size = values[0].size() * bytes_in(scalar);
    const std::size_t stride = size + random_.one_of({0U, 0U, 1U, 8U});
    // All ones is not a number, as a float and as a half.
    std::vector<std::byte>& bytes = buffers_.emplace_back((vertex_count_ - 1) * stride + size, std::byte{0xFF});
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        for (std::size_t i = 0; i < values[0].size(); ++i) {
            write_number(&bytes[numbers_[vertex] * stride + i * bytes_in(scalar)], values[vertex][i], scalar);
        }
    }
    const bool as_raw_bytes = stride == size && random_.chance(0.5);
    return (as_raw_bytes ? pr::strided(bytes) : pr::strided(bytes.data(), vertex_count_, stride)).as(scalar);
}

pr::Strided Layout::points(const std::vector<Float3>& values) {
    const bool are_small = std::all_of(values.begin(), values.end(), [](const Float3& point) {
        return std::max({std::abs(point[0]), std::abs(point[1]), std::abs(point[2])}) < 128;
    });
    const pr::Scalar whole = are_small && random_.chance(0.5) ? pr::Scalar::int8 : pr::Scalar::int16;
    return per_vertex(values, random_.one_of({pr::Scalar::float32, pr::Scalar::float32, pr::Scalar::float16, whole}));
}

pr::Strided Layout::whole_numbers(const std::vector<std::uint32_t>& values, std::uint32_t highest) {
    const pr::Scalar narrowest = highest < 0xFF     ? pr::Scalar::uint8
                                 : highest < 0xFFFF ? pr::Scalar::uint16
                                                    : pr::Scalar::uint32;
    const pr::Scalar scalar = random_.chance(0.6) ? narrowest : pr::Scalar::uint32;
    const std::size_t stride = bytes_in(scalar) + (random_.chance(0.2) ? 3 : 0);
    std::vector<std::byte>& bytes = buffers_.emplace_back(values.size() * stride);
    for (std::size_t i = 0; i < values.size(); ++i) write_number(&bytes[i * stride], values[i], scalar);
    return pr::strided(bytes.data(), values.size(), stride).as(scalar);
}

void Layout::lay_out_indices(const Geometry& geometry, const std::vector<std::uint32_t>& strips) {
    std::vector<std::uint32_t> list = strips;
    for (std::uint32_t at = 0; strips.empty() && at < geometry.primitive_count() * geometry.corner_count(); ++at) {
        list.push_back(geometry.vertex(at / geometry.corner_count(), at % geometry.corner_count()));
    }
    const auto lowest = static_cast<std::int32_t>(numbers_.front());
    const std::int32_t base = desc_.range ? random_.one_of({0, lowest, lowest, -7}) : 0;
    for (std::uint32_t& index : list) {
        if (index != restart) index = numbers_[index] - static_cast<std::uint32_t>(base);
    }
    if (desc_.range) {
        desc_.range = {static_cast<std::uint32_t>(list.size()), random_.below(20), base};
        list.insert(list.begin(), desc_.range->first_index, restart - 1);
        list.insert(list.end(), 1 + random_.below(20), restart - 1);
    }
    desc_.indices = whole_numbers(list, numbers_.back() - static_cast<std::uint32_t>(base));
}

Layout::Layout(Random& random, const Geometry& geometry, const std::vector<std::uint32_t>& strips)
    : random_(random.bits()), desc_(describe(geometry)) {
    if (random_.chance(0.8)) desc_.range.emplace();
    const std::uint32_t widest_gap = geometry.positions.size() < 1000 ? 200 : 2;
    const std::uint32_t gap = desc_.range ? random_.one_of({0U, 0U, 2U, widest_gap}) : 0;
    vertex_count_ = desc_.range ? random_.below(300) : 0;
    for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
        numbers_.push_back(vertex_count_);
        vertex_count_ += 1 + random_.below(gap + 1);
    }

    if (!strips.empty()) {
        desc_.topology = geometry.corner_count() == 3 ? pr::Topology::triangle_strip : pr::Topology::line_strip;
    }
    if (!geometry.indices.empty() || gap > 0) {
        lay_out_indices(geometry, strips);
    } else if (desc_.range) {
        const std::uint32_t first = random_.below(numbers_.front() + 1);
        desc_.range = {static_cast<std::uint32_t>(numbers_.size()), first,
                       static_cast<std::int32_t>(numbers_.front() - first)};
    }

    const auto real = [this] { return random_.chance(0.5) ? pr::Scalar::float16 : pr::Scalar::float32; };
    desc_.positions = points(geometry.positions);
    for (std::size_t i = 0; i < geometry.morph_targets.size(); ++i)
        desc_.morph_targets[i] = points(geometry.morph_targets[i]);
    if (!geometry.texcoords.empty()) desc_.texcoords = per_vertex(geometry.texcoords, real());
    if (!geometry.vertex_alpha.empty()) {
        std::vector<std::array<float, 1>> alphas;
        alphas.reserve(geometry.vertex_alpha.size());
        for (const float alpha : geometry.vertex_alpha) alphas.push_back({alpha});
        desc_.vertex_alpha = per_vertex(alphas, real());
    }
    if (!geometry.bindings.empty()) {
        desc_.skin.joints = per_vertex(each_of(geometry.bindings, &Binding::joints), pr::Scalar::uint16);
        desc_.skin.weights = per_vertex(each_of(geometry.bindings, &Binding::weights), real());
    }
    if (!geometry.extra_bindings.empty()) {
        desc_.skin.extra_joints = per_vertex(each_of(geometry.extra_bindings, &Binding::joints), pr::Scalar::uint8);
        desc_.skin.extra_weights = per_vertex(each_of(geometry.extra_bindings, &Binding::weights), real());
    }
    if (!geometry.faces.empty()) desc_.faces = whole_numbers(geometry.faces, geometry.primitive_count());
}

} // namespace oracle
