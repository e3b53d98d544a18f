#include "gizmo/handles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace pickray::detail {
namespace {

using PartKind = HandlePart::Kind;

constexpr double shaft_start = 0.2;
constexpr double cone_start = 0.77;
constexpr double cone_radius = 0.07;
constexpr double cube_half = 0.06;
constexpr double square_start = 0.28;
constexpr double square_end = 0.5;
constexpr double disc_radius = 0.11;

/// A closed outline.
HandlePart loop_part(PartKind kind, std::vector<Vec3> corners) {
    HandlePart part{.kind = kind, .vertices = std::move(corners)};
    const auto count = static_cast<std::uint32_t>(part.vertices.size());
    for (std::uint32_t i = 0; i < count; ++i) part.lines.push_back({i, (i + 1) % count});
    if (kind == PartKind::ring) return part;
    for (std::uint32_t i = 2; i < count; ++i) part.triangles.push_back({0, i, i - 1});
    return part;
}

/// Anticlockwise about `axis`, at `height` along it.
std::vector<Vec3> circle_about(std::size_t axis, double height, double radius, std::uint32_t count) {
    std::vector<Vec3> corners(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * i / count;
        corners[i] = basis_vector(axis) * height +
                     (basis_vector(axis + 1) * std::cos(angle) + basis_vector(axis + 2) * std::sin(angle)) * radius;
    }
    return corners;
}

HandlePart shaft_part(std::size_t axis, double end) {
    return {.vertices = {basis_vector(axis) * shaft_start, basis_vector(axis) * end}, .lines = {{0, 1}}};
}

HandlePart cone_part(std::size_t axis) {
    constexpr std::uint32_t sides = 20;
    HandlePart part = loop_part(PartKind::solid, circle_about(axis, cone_start, cone_radius, sides));
    part.vertices.push_back(basis_vector(axis));
    for (std::uint32_t i = 0; i < sides; ++i) {
        part.lines.push_back({i, sides});
        part.triangles.push_back({i, (i + 1) % sides, sides});
    }
    return part;
}

HandlePart cube_part(Vec3 center, double half) {
    HandlePart part{.kind = PartKind::solid};
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        const auto side = [&](std::uint32_t bit) { return corner & bit ? half : -half; };
        part.vertices.push_back(center + Vec3{side(1), side(2), side(4)});
    }
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const std::uint32_t n = 1U << axis;
        const std::uint32_t u = 1U << (axis + 1) % 3;
        const std::uint32_t v = 1U << (axis + 2) % 3;
        for (const std::uint32_t corner : {0U, u, v, u + v}) part.lines.push_back({corner, corner + n});
        part.triangles.insert(part.triangles.end(),
                              {{0, v, u + v}, {0, u + v, u}, {n, n + u, n + u + v}, {n, n + u + v, n + v}});
    }
    return part;
}

HandlePart square_part(std::size_t normal) {
    const auto at = [normal](double u, double v) {
        return basis_vector(normal + 1) * u + basis_vector(normal + 2) * v;
    };
    return loop_part(PartKind::pane, {at(square_start, square_start), at(square_end, square_start),
                                      at(square_end, square_end), at(square_start, square_end)});
}

std::vector<HandlePart> parts_for(const GizmoOptions& options) {
    std::vector<HandlePart> parts;
    const auto add = [&](GizmoHandle handle, HandlePart part) {
        const bool solid = part.kind == PartKind::solid;
        const bool thin = part.kind == PartKind::pane || handle == GizmoHandle::view;
        part.handle = handle;
        // A solid's lines only smooth its outline. Squares are large, so thin things go over them.
        part.style = {.overlay = is_plane(handle) ? 1 : 2,
                      .width = solid ? std::min(1.0, options.line_width) : options.line_width * (thin ? 0.6 : 1),
                      .billboard = handle == GizmoHandle::view && !solid,
                      .pixel_sized = true};
        parts.push_back(std::move(part));
    };
    constexpr std::array axes{GizmoHandle::x, GizmoHandle::y, GizmoHandle::z};
    constexpr std::array planes{GizmoHandle::yz, GizmoHandle::zx, GizmoHandle::xy};

    switch (options.mode) {
    case GizmoMode::translate:
        for (std::size_t axis = 0; axis < 3; ++axis) {
            add(axes[axis], shaft_part(axis, cone_start));
            add(axes[axis], cone_part(axis));
            add(planes[axis], square_part(axis));
        }
        add(GizmoHandle::view, loop_part(PartKind::pane, circle_about(2, 0, disc_radius, 32)));
        break;
    case GizmoMode::rotate:
        add(GizmoHandle::view, loop_part(PartKind::ring, circle_about(2, 0, view_ring_radius, ring_segments)));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            add(axes[axis], loop_part(PartKind::ring, circle_about(axis, 0, axis_ring_radius, ring_segments)));
        }
        break;
    case GizmoMode::scale:
        for (std::size_t axis = 0; axis < 3; ++axis) {
            add(axes[axis], shaft_part(axis, 1 - 2 * cube_half));
            add(axes[axis], cube_part(basis_vector(axis) * (1 - cube_half), cube_half));
        }
        add(GizmoHandle::view, cube_part({}, 1.25 * cube_half));
        break;
    }
    return parts;
}

Result<> add_part(Scene& scene, const HandlePart& part, const ObjectDesc& object) {
    std::vector<std::array<float, 3>> positions;
    positions.reserve(part.vertices.size());
    for (const Vec3& v : part.vertices) {
        positions.push_back({static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)});
    }
    const auto add = [&](const Strided& indices, Topology topology) -> Result<> {
        const Result<ObjectId> id = scene.add(*Mesh::create({strided(positions), indices, topology}), object);
        if (!id) return id.error();
        return {};
    };
    if (Result<> added = add(strided(part.lines), Topology::lines); !added || part.triangles.empty()) return added;
    return add(strided(part.triangles), Topology::triangles);
}

} // namespace

Vec3 HandlePart::center() const {
    if (kind == Kind::ring) return {}; // Exactly, so that rounding does not shuffle the rings' order.
    Vec3 sum;
    for (const Vec3& vertex : vertices) sum = sum + vertex;
    return sum / static_cast<double>(vertices.size());
}

Result<std::shared_ptr<const Handles>> Handles::create(const GizmoOptions& options) {
    auto handles = std::make_shared<Handles>();
    handles->options = options;
    handles->parts = parts_for(options);
    for (std::size_t i = 0; i < handles->parts.size(); ++i) {
        const HandlePart& part = handles->parts[i];
        ObjectDesc object{
            .transform = scaling({options.size, options.size, options.size}), .user_data = i, .style = part.style};
        object.style.width += 2 * handles->margin();
        if (Result<> added = add_part(handles->scene, part, object); !added) return added.error();
    }
    return std::shared_ptr<const Handles>(std::move(handles));
}

} // namespace pickray::detail
