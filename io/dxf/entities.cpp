#include "dxf/entities.hpp"

#include "common/assemble.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace pickray::io::detail::dxf {
namespace {

/// AutoCAD's colour index: nine named colours, 24 hues in five shades, full and pale, and greys.
Vec3 indexed_color(int index) {
    constexpr std::array<Vec3, 9> named{{{1, 0, 0},
                                         {1, 1, 0},
                                         {0, 1, 0},
                                         {0, 1, 1},
                                         {0, 0, 1},
                                         {1, 0, 1},
                                         {1, 1, 1},
                                         {0.5, 0.5, 0.5},
                                         {0.75, 0.75, 0.75}}};
    if (index < 10) return named.at(static_cast<std::size_t>(index - 1));
    if (index >= 250) return Vec3{1, 1, 1} * (0.2 + 0.16 * (index - 250));
    constexpr std::array shades{1.0, 0.8, 0.6, 0.5, 0.3};
    const int hue = index / 10 - 1;
    const auto channel = [&](int own_hue) {
        const int away = std::abs((hue - own_hue + 36) % 24 - 12);
        const double full = std::clamp(2 - away / 4.0, 0.0, 1.0);
        return shades.at(static_cast<std::size_t>(index % 10 / 2)) * (index % 2 == 0 ? full : (1 + full) / 2);
    };
    return {channel(0), channel(8), channel(16)};
}

std::array<float, 4> color_of(const Record& record, const std::array<float, 4>& otherwise) {
    if (const int rgb = record.whole(420, -1); rgb >= 0) {
        return to_color({(rgb >> 16) & 0xFF, (rgb >> 8) & 0xFF, rgb & 0xFF}, 255);
    }
    const int index = record.whole(62);
    return index >= 1 && index <= 255 ? to_color(indexed_color(index), 1) : otherwise;
}

Mat4 with_axes(Vec3 x, Vec3 y, Vec3 z) {
    Mat4 matrix;
    for (std::size_t row = 0; row < 3; ++row) {
        matrix(row, 0) = x[row];
        matrix(row, 1) = y[row];
        matrix(row, 2) = z[row];
    }
    return matrix;
}

/// A flat entity's own axes, which the format derives from its normal (the "arbitrary axis algorithm").
Mat4 plane_of(const Record& record) {
    const Vec3 normal = record.point(210, 1);
    if (normal == Vec3{}) return {};
    const Vec3 z = normalize(normal);
    const bool near_pole = std::abs(z.x) < 1.0 / 64 && std::abs(z.y) < 1.0 / 64;
    const Vec3 x = normalize(cross(near_pole ? Vec3{0, 1, 0} : Vec3{0, 0, 1}, z));
    return with_axes(x, cross(z, x), z);
}

class Entity {
public:
    Entity(const Record& record, Block& block) : record_(record), block_(block), layer_(record.text(8)) {
        static const std::array<float, 4> grey = to_color({0.6, 0.6, 0.6}, 1);
        color_ = color_of(record, grey);
    }

    void read(Records& records) {
        const std::string_view kind = record_.kind;
        if (kind == "3DFACE" || kind == "LINE" || kind == "3DLINE") {
            face();
        } else if (kind == "SOLID" || kind == "TRACE") {
            solid();
        } else if (kind == "POINT") {
            add(std::array{record_.point(10)}, true);
        } else if (kind == "LWPOLYLINE") {
            light_polyline();
        } else if (kind == "POLYLINE") {
            polyline(records);
        } else if (kind == "MESH") {
            mesh();
        } else if (kind == "INSERT") {
            insert();
        } else {
            ++block_.left_out[kind];
            return;
        }
        if (record_.number(39) != 0) warn("thickness is left out");
    }

private:
    void warn(std::string_view what) { block_.warnings.insert(sentence("in ", record_.kind, " entities, ", what)); }

    void add(std::span<const Vec3> corners, bool late) {
        block_.figures.push_back({layer_, color_, corners.size(), late});
        block_.corners.insert(block_.corners.end(), corners.begin(), corners.end());
    }

    /// Up to four. A triangle repeats its last.
    [[nodiscard]] std::vector<Vec3> numbered_corners(double z = 0) const {
        std::vector<Vec3> corners;
        for (int code = 10; code < 14 && record_.find(code) != nullptr; ++code)
            corners.push_back(record_.point(code, z));
        if (corners.size() == 4 && corners[3] == corners[2]) corners.pop_back();
        return corners;
    }

    void face() {
        const std::vector<Vec3> corners = numbered_corners();
        if (corners.size() < 2) return warn("those without corners are left out");
        add(corners, false);
    }

    void solid() {
        std::vector<Vec3> corners = numbered_corners(record_.number(38));
        if (corners.size() < 3) return warn("those without corners are left out");
        if (corners.size() == 4) std::swap(corners[2], corners[3]); // They come in a zigzag.
        const Mat4 plane = plane_of(record_);
        for (Vec3& corner : corners) corner = transform_point(plane, corner);
        add(corners, true);
    }

    void note_shape_of_segment(const Pair& pair) {
        if (pair.code == 42 && pair.number() != 0) warn("arcs are taken as straight");
        if ((pair.code == 40 || pair.code == 41 || pair.code == 43) && pair.number() != 0) warn("width is left out");
    }

    void add_path(std::vector<Vec3> points, const Mat4& plane, bool late) {
        for (Vec3& point : points) point = transform_point(plane, point);
        for (std::size_t i = 0; i + 1 < points.size(); ++i) add(std::span(points).subspan(i, 2), late || i % 2 == 1);
        if ((record_.whole(70) & 1) != 0 && points.size() > 1) add(std::array{points.back(), points.front()}, late);
    }

    void light_polyline() {
        const double elevation = record_.number(38);
        std::vector<Vec3> points;
        for (const Pair& pair : record_.pairs) {
            if (pair.code == 10) points.push_back({pair.number(), 0, elevation});
            if (pair.code == 20 && !points.empty()) points.back().y = pair.number();
            note_shape_of_segment(pair);
        }
        add_path(std::move(points), plane_of(record_), true);
    }

    void add_indexed(const std::vector<Vec3>& points, std::span<const int> indices, int first, bool late) {
        std::vector<Vec3> corners;
        for (const int index : indices) {
            if (index < first || static_cast<std::size_t>(index - first) >= points.size()) {
                malformed("line ", record_.line, ": vertex ", index, " of the ", record_.kind,
                          " is out of range: there are ", points.size());
            }
            corners.push_back(points[static_cast<std::size_t>(index - first)]);
        }
        if (!corners.empty()) add(corners, late);
    }

    void add_grid(const std::vector<Vec3>& points, int flags) {
        const bool smoothed = (flags & 4) != 0 && record_.whole(75) != 0;
        const int rows = record_.whole(smoothed ? 73 : 71);
        const int columns = record_.whole(smoothed ? 74 : 72);
        if (rows < 1 || columns < 1 || static_cast<double>(rows) * columns != static_cast<double>(points.size())) {
            return warn("polygon meshes whose counts do not match their vertices are left out");
        }
        const auto at = [&](int row, int column) { return row % rows * columns + column % columns; };
        for (int row = 0; row < ((flags & 1) != 0 ? rows : rows - 1); ++row) {
            for (int column = 0; column < ((flags & 32) != 0 ? columns : columns - 1); ++column) {
                const std::array quad{at(row, column), at(row, column + 1), at(row + 1, column + 1),
                                      at(row + 1, column)};
                add_indexed(points, quad, 0, false);
            }
        }
    }

    void polyline(Records& records) {
        const int flags = record_.whole(70);
        const bool is_flat = (flags & (8 | 16 | 64)) == 0;
        std::vector<Vec3> points;
        std::vector<std::pair<std::vector<int>, std::array<float, 4>>> faces;
        for (const Pair& pair : record_.pairs) note_shape_of_segment(pair);
        for (Record vertex; records.upcoming() == "VERTEX";) {
            if (!records.next(vertex)) return;
            const int role = vertex.whole(70);
            if ((role & 64) == 0 && vertex.find(71) != nullptr) {
                std::vector<int>& indices = faces.emplace_back(std::vector<int>(), color_of(vertex, color_)).first;
                // A sign only hides an edge.
                for (int code = 71; code <= 74; ++code) indices.push_back(std::abs(vertex.whole(code)));
                std::erase(indices, 0);
            } else if ((role & 16) == 0) { // Not the frame of a spline.
                points.push_back(vertex.point(10));
                if (is_flat && record_.number(30) != 0) points.back().z = record_.number(30);
                for (const Pair& pair : vertex.pairs) note_shape_of_segment(pair);
            }
        }
        if ((flags & 64) != 0 || !faces.empty()) {
            for (const auto& [indices, color] : faces) {
                color_ = color;
                add_indexed(points, indices, 1, false);
            }
        } else if ((flags & 16) != 0) {
            add_grid(points, flags);
        } else {
            add_path(std::move(points), is_flat ? plane_of(record_) : Mat4{}, false);
        }
    }

    void mesh() {
        if (record_.whole(91) > 0) warn("subdivision is left out");
        std::vector<Vec3> points;
        std::vector<int> list; // Each face's size, then its vertices.
        int list_size = 0;
        for (const Pair& pair : record_.pairs) {
            if (pair.code == 94) break; // Edges and overrides follow, with the same codes.
            if (pair.code == 10) points.push_back({pair.number(), 0, 0});
            if ((pair.code == 20 || pair.code == 30) && !points.empty())
                points.back()[pair.code == 20 ? 1 : 2] = pair.number();
            if (pair.code == 93) list_size = pair.whole();
            if (pair.code == 90 && std::ssize(list) < list_size) list.push_back(pair.whole());
        }
        for (std::span<const int> rest = list; !rest.empty();) {
            const auto size = static_cast<std::size_t>(rest[0]);
            if (size >= rest.size()) malformed("line ", record_.line, ": a face of the MESH runs past its list");
            add_indexed(points, rest.subspan(1, size), 0, true);
            rest = rest.subspan(1 + size);
        }
    }

    void insert() {
        const double angle = record_.number(50) * std::numbers::pi / 180;
        const Vec3 x{std::cos(angle), std::sin(angle), 0};
        const Mat4 turn = with_axes(x, {-x.y, x.x, 0}, {0, 0, 1});
        block_.inserts.push_back({record_.text(2),
                                  plane_of(record_) * translation(record_.point(10)) * turn,
                                  {record_.number(41, 1), record_.number(42, 1), record_.number(43, 1)},
                                  std::max(record_.whole(70), 1),
                                  std::max(record_.whole(71), 1),
                                  record_.number(44),
                                  record_.number(45)});
    }

    const Record& record_;
    Block& block_;
    std::string_view layer_;
    std::array<float, 4> color_{};
};

} // namespace

void read_entity(const Record& entity, Records& records, Block& block) {
    const bool is_drawn = entity.kind != "VERTEX" && entity.kind != "SEQEND" && entity.kind != "VIEWPORT" &&
                          entity.kind != "ATTDEF" && entity.whole(60) != 1;
    if (is_drawn) Entity(entity, block).read(records);
}

} // namespace pickray::io::detail::dxf
