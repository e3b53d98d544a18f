#include "values.hpp"

#include <new>
#include <string>

namespace pickray::python {

static_assert(sizeof(HitRecord) == 144);

Mat4 matrix(const Rows& rows) {
    Mat4 result;
    for (std::size_t i = 0; i < rows.size(); ++i) result(i / 4, i % 4) = rows[i];
    return result;
}

Rows numbers(const Mat4& matrix) {
    Rows rows{};
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = matrix(i / 4, i % 4);
    return rows;
}

nb::object to_text(std::string_view text) {
    PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
    if (!decoded) throw nb::python_error();
    return nb::steal(decoded);
}

void raise_error(const Error& error) {
    PyObject* type = PyExc_ValueError;
    if (error.code == ErrorCode::unreadable_file) type = PyExc_OSError;
    if (error.code == ErrorCode::out_of_memory) type = PyExc_MemoryError;
    PyErr_SetObject(type, to_text(error.message).ptr());
    throw nb::python_error();
}

void refuse(const std::string& message) { raise_error({ErrorCode::invalid_argument, message}); }

std::vector<Mat4> unpack_matrices(const nb::bytes& rows) {
    std::vector<Mat4> matrices = unpack<Mat4>(rows);
    for (Mat4& each : matrices) each = matrix(each.elements);
    return matrices;
}

nb::bytes pack_matrices(std::span<const Mat4> matrices) {
    std::vector<Rows> rows;
    rows.reserve(matrices.size());
    for (const Mat4& each : matrices) rows.push_back(numbers(each));
    return pack(rows);
}

Block::Block(std::size_t count, std::size_t element_size) {
    array = nb::module_::import_("numpy").attr("empty")(nb::make_tuple(count, element_size), "u1");
    const auto view = nb::cast<nb::ndarray<std::uint8_t, nb::c_contig, nb::device::cpu>>(array, false);
    if (view.size() != count * element_size) throw std::bad_alloc();
    data = view.data();
}

nb::object pack_hit(const std::optional<Hit>& hit) {
    if (!hit) return nb::none();
    const HitRecord record = to_record(*hit);
    return nb::bytes(static_cast<const void*>(&record), sizeof record);
}

Hit unpack_hit(const nb::bytes& bytes) {
    if (bytes.size() != sizeof(HitRecord)) refuse("this is not a hit");
    const HitRecord record = unpack<HitRecord>(bytes).front();
    Hit hit;
    hit.object = {record.object};
    hit.user_data = record.user_data;
    hit.primitive = static_cast<std::uint32_t>(record.primitive);
    hit.kind = enumerator(record.kind, HitKind::intersection);
    hit.distance = record.distance;
    hit.pixel_distance = record.pixel_distance;
    hit.position = record.position;
    hit.normal = record.normal;
    hit.front_face = record.front_face;
    for (const std::int32_t vertex : record.vertices) {
        if (vertex >= 0) hit.vertices[hit.vertex_count++] = static_cast<std::uint32_t>(vertex);
    }
    hit.barycentric = record.barycentric;
    hit.texcoord = record.texcoord;
    hit.face = static_cast<std::uint32_t>(record.face);
    return hit;
}

nb::list pack_selected(const std::vector<Selected>& items) {
    return list_of(items, [](const Selected& item) {
        return nb::make_tuple(item.object.value, item.user_data, pack(item.primitives), pack(item.vertices),
                              pack(item.edges), pack(item.faces));
    });
}

Tolerance read_tolerance(nb::handle fields) {
    Fields from(fields);
    return {from.next<double>(), from.next<double>(), from.next_enumerator(Prefer::front)};
}

SnapOptions read_snap_options(nb::handle fields) {
    Fields from(fields);
    SnapOptions options;
    from.read(options.radius, options.bias, options.midpoints, options.crease_angle, options.vertices, options.edges,
              options.surfaces, options.intersections, options.corners_only);
    options.prefer = from.next_enumerator(Prefer::front);
    return options;
}

} // namespace pickray::python
