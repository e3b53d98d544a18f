#include "handles.hpp"

#include <algorithm>
#include <memory>
#include <string>

namespace pickray::python {
namespace {

template <class T> bool holds(const Array& array) { return array.dtype() == nb::dtype<T>(); }

Scalar scalar_in(const Array& array) {
    if (holds<float>(array)) return Scalar::float32;
    if (holds<double>(array)) return Scalar::float64;
    if (holds<std::uint8_t>(array)) return Scalar::uint8;
    if (holds<std::uint16_t>(array)) return Scalar::uint16;
    if (holds<std::uint32_t>(array)) return Scalar::uint32;
    if (holds<std::int8_t>(array)) return Scalar::int8;
    if (holds<std::int16_t>(array)) return Scalar::int16;
    if (holds<std::int32_t>(array)) return Scalar::int32;
    return Scalar::other;
}

/// An element for each row.
Strided rows_of(const std::optional<Array>& array) {
    if (!array) return {};
    if (array->ndim() < 1 || array->ndim() > 2) refuse("an attribute must have one or two dimensions");
    const std::size_t size = array->itemsize() * (array->ndim() == 2 ? array->shape(1) : 1);
    if (size == 0) refuse("an attribute has no columns");
    return {array->data(), array->shape(0), size, scalar_in(*array), size, true};
}

/// The buffers that pickray cannot read as they are given, or that it is to borrow.
class Copies {
public:
    explicit Copies(bool copies_all) : copies_all_(copies_all) {}

    Strided positions(const Array& array, Vec3 origin) {
        if (array.ndim() != 2 || array.shape(1) != 3) refuse("positions must have the shape (n, 3)");
        if (!holds<double>(array)) return copied(rows_of(array));
        const std::size_t count = array.shape(0);
        constexpr std::size_t size = 3 * sizeof(float);
        auto* const to = blocks_.emplace_back(count, size).as<float>();
        const auto* const from = static_cast<const double*>(array.data());
        for (std::size_t i = 0; i < 3 * count; i += 3) {
            to[i] = static_cast<float>(from[i] - origin.x);
            to[i + 1] = static_cast<float>(from[i + 1] - origin.y);
            to[i + 2] = static_cast<float>(from[i + 2] - origin.z);
        }
        return {to, count, size, Scalar::float32, size, true};
    }

    Strided indices(const Array& array) {
        if (!holds<std::int64_t>(array)) return copied(rows_of(array));
        const std::size_t count = array.size();
        auto* const to = blocks_.emplace_back(count, sizeof(std::uint32_t)).as<std::uint32_t>();
        const auto* const from = static_cast<const std::uint64_t*>(array.data());
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < count; ++i) {
            bits |= from[i];
            to[i] = static_cast<std::uint32_t>(from[i]);
        }
        if (bits >> 31U != 0) refuse("indices has a number that is out of range");
        return {to, count, sizeof(*to), Scalar::uint32, sizeof(*to), true};
    }

private:
    Strided copied(Strided buffer) {
        if (!copies_all_ || buffer.count == 0) return buffer;
        void* const to = blocks_.emplace_back(buffer.count, buffer.stride).data;
        buffer.data = std::memcpy(to, buffer.data, buffer.count * buffer.stride);
        return buffer;
    }

    bool copies_all_;
    std::vector<Block> blocks_;
};

Cutout read_cutout(nb::handle fields) {
    Fields from(fields);
    Cutout cutout;
    from.read(cutout.first, cutout.count, cutout.cutoff, cutout.factor, cutout.map, cutout.sampler.transform);
    cutout.sampler.sampling = from.next_enumerator(Sampling::nearest);
    cutout.sampler.wrap_u = from.next_enumerator(Wrap::mirror);
    cutout.sampler.wrap_v = from.next_enumerator(Wrap::mirror);
    // It holds the user's function weakly, or the collector could not see a cycle through it.
    if (auto callback = from.next<nb::object>(); !callback.is_none()) {
        cutout.callback = [callback = std::move(callback)](const AlphaSample& sample) {
            return Call::current()->ask(callback, [&] {
                return nb::make_tuple(sample.primitive, numbers(sample.barycentric), numbers(sample.texcoord));
            });
        };
    }
    return cutout;
}

MeshHandle create_mesh(const Array& positions, const Triple& origin, const std::optional<Array>& indices,
                       const nb::tuple& fields) {
    Fields from(fields);
    MeshDesc desc;
    desc.topology = from.next_enumerator(Topology::line_strip);
    desc.tuning = from.next_enumerator(Tuning::fast_queries);
    if (const auto range = from.next<nb::handle>(); !range.is_none()) {
        DrawRange& drawn = desc.range.emplace();
        Fields(range).read(drawn.index_count, drawn.first_index, drawn.base_vertex);
    }
    for (const nb::handle cutout : from.next<nb::tuple>()) desc.cutouts.push_back(read_cutout(cutout));

    const auto morph_targets = from.next<std::vector<Array>>();
    for (const Array& target : morph_targets) desc.morph_targets.push_back(rows_of(target));
    std::vector<std::optional<Array>> attributes;
    bool is_bare = !desc.range && morph_targets.empty();
    for (Strided* buffer : {&desc.skin.joints, &desc.skin.weights, &desc.texcoords, &desc.vertex_alpha, &desc.faces}) {
        *buffer = rows_of(attributes.emplace_back(from.next<std::optional<Array>>()));
        is_bare = is_bare && !attributes.back();
    }

    // Either pickray copies everything before the GIL is let go, or it borrows copies that only it can reach.
    const auto copies = std::make_shared<Copies>(is_bare);
    desc.positions = copies->positions(positions, vec(origin));
    if (indices) desc.indices = copies->indices(*indices);
    std::size_t borrowed_bytes = 0;
    if (is_bare) {
        borrowed_bytes = desc.positions.count * desc.positions.stride + desc.indices.count * desc.indices.stride;
        desc.storage = Storage::borrow;
        desc.keep_alive = copies;
    }
    const bool calls_python =
        std::any_of(desc.cutouts.begin(), desc.cutouts.end(), [](const Cutout& each) { return bool(each.callback); });
    return {take(Mesh::create(desc)), vec(origin), calls_python, desc.keep_alive.get(), borrowed_bytes};
}

} // namespace

void bind_meshes(nb::module_& module) {
    const nb::class_<AlphaMap> alpha_map(module, "AlphaMap", nb::is_final());
    module.def("create_alpha_map", [](const Array& texels, std::uint32_t width, std::uint32_t height) {
        return take(AlphaMap::create({.texels = rows_of(texels), .width = width, .height = height}));
    });

    nb::class_<MeshHandle>(module, "Mesh", nb::is_final())
        .def("describe",
             [](const MeshHandle& self) {
                 const Mesh& mesh = self.mesh;
                 return nb::make_tuple(static_cast<int>(mesh.topology()), mesh.vertex_count(), mesh.primitive_count(),
                                       mesh.joint_count(), mesh.morph_target_count());
             })
        .def("bounds",
             [](const MeshHandle& self) {
                 const Box box = self.mesh.bounds();
                 return pack_box({box.lower + self.origin, box.upper + self.origin});
             })
        .def("memory_usage", [](const MeshHandle& self) { return self.mesh.memory_usage() + self.borrowed_bytes; })
        .def("strongest_joint",
             [](const MeshHandle& self, const nb::bytes& hit) { return self.mesh.strongest_joint(unpack_hit(hit)); })
        .def(
            "prepare",
            [](const MeshHandle& self, std::optional<double> budget, nb::handle on_progress) {
                Call call;
                return prepare_for(call, self.mesh, budget, on_progress);
            },
            maybe("budget"), maybe("on_progress"));
    module.def("create_mesh", create_mesh, nb::arg("positions"), nb::arg("origin"), maybe("indices"),
               nb::arg("fields"));
}

} // namespace pickray::python
