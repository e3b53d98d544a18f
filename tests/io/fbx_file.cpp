#include "io/fbx_file.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace pickray::io::test {
namespace {

using FbxRecord = FbxFile::Record;

// An object starts with its id, and a connection has its two after its type.
std::size_t texts_before_numbers(const FbxRecord& record, const std::string& parent) {
    return parent == "Objects" ? 0 : record.name == "C" ? 1 : record.texts.size();
}

void write_text(std::ostream& out, const FbxRecord& record, const std::string& parent) {
    out << record.name << ": ";
    if (record.array != 0) out << '*' << record.numbers.size() << " {\n a: ";
    const char* comma = "";
    const std::size_t first = texts_before_numbers(record, parent);
    for (std::size_t i = 0; i <= record.texts.size(); ++i) {
        for (std::size_t k = 0; i == first && k < record.numbers.size(); ++k) {
            out << std::exchange(comma, ",");
            if (record.name == "KeyAttrDataFloat") {
                out << std::bit_cast<std::int32_t>(static_cast<float>(record.numbers[k]));
            } else {
                out << record.numbers[k];
            }
        }
        if (i < record.texts.size()) out << std::exchange(comma, ", ") << '"' << record.texts[i] << '"';
    }
    if (record.array != 0) out << "\n}";
    if (!record.children.empty()) out << " {\n";
    for (const FbxRecord& child : record.children) write_text(out, child, record.name);
    out << (record.children.empty() ? "\n" : "}\n");
}

struct FbxBinaryWriter {
    bool wide;
    bool deflate;
    std::endian order;

    template <class T> [[nodiscard]] std::string bytes(T value) const {
        auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
        if (order != std::endian::native) std::reverse(raw.begin(), raw.end());
        return {raw.begin(), raw.end()};
    }
    [[nodiscard]] std::string size(std::size_t value) const { return bytes(static_cast<std::uint32_t>(value)); }
    [[nodiscard]] std::string offset(std::size_t value) const {
        return wide ? bytes(std::uint64_t{value}) : size(value);
    }
    [[nodiscard]] std::string end_mark() const { return offset(0) + offset(0) + offset(0) + '\0'; }

    [[nodiscard]] std::string array(const FbxRecord& record) const {
        std::string data;
        for (const double number : record.numbers) {
            if (record.array == 'd') data += bytes(number);
            if (record.array == 'f') data += bytes(static_cast<float>(number));
            if (record.array == 'i') data += bytes(static_cast<std::int32_t>(number));
            if (record.array == 'l') data += bytes(static_cast<std::int64_t>(number));
        }
        if (deflate) {
            uLongf length = compressBound(data.size());
            std::string packed(length, '\0');
            compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(data.data()),
                     data.size());
            data = packed.substr(0, length);
        }
        return record.array + size(record.numbers.size()) + size(deflate ? 1 : 0) + size(data.size()) + data;
    }

    [[nodiscard]] std::vector<std::string> values(const FbxRecord& record, const std::string& parent) const {
        if (record.array != 0) return {array(record)};
        std::vector<std::string> list;
        for (std::string text : record.texts) {
            if (const std::size_t at = text.find("::"); parent == "Objects" && at != std::string::npos) {
                text = text.substr(at + 2) + std::string{0, 1} + text.substr(0, at);
            }
            list.push_back('S' + size(text.size()) + text);
        }
        auto at = list.begin() + static_cast<std::ptrdiff_t>(texts_before_numbers(record, parent));
        for (const double number : record.numbers) {
            at = list.insert(at, record.name == "P" ? 'D' + bytes(number)
                                                    : 'L' + bytes(static_cast<std::int64_t>(number))) +
                 1;
        }
        return list;
    }

    void write(std::string& out, const FbxRecord& record, const std::string& parent) const {
        const std::vector<std::string> list = values(record, parent);
        std::string joined;
        for (const std::string& value : list) joined += value;
        const std::size_t start = out.size();
        out += offset(0) + offset(list.size()) + offset(joined.size()) + static_cast<char>(record.name.size());
        out += record.name + joined;
        for (const FbxRecord& child : record.children) write(out, child, record.name);
        if (!record.children.empty()) out += end_mark();
        out.replace(start, offset(0).size(), offset(out.size()));
    }
};

} // namespace

FbxFile::Id FbxFile::add(const std::string& kind, const std::string& name, const std::string& subkind,
                         const Properties& properties, std::vector<Record> records) {
    Record table{"Properties70"};
    for (const auto& [property, values] : properties) table.children.push_back({"P", {property, "", "", "A"}, values});
    records.push_back(table);
    const Id id = static_cast<Id>(objects_.size()) + 1;
    objects_.push_back({kind, {kind + "::" + name, subkind}, {static_cast<double>(id)}, 0, std::move(records)});
    return id;
}

void FbxFile::connect(Id input, Id owner, const std::string& property) {
    connections_.push_back(
        {"C", {property.empty() ? "OO" : "OP"}, {static_cast<double>(input), static_cast<double>(owner)}});
    if (!property.empty()) connections_.back().texts.push_back(property);
}

void FbxFile::append(Id object, Record record) {
    objects_.at(static_cast<std::size_t>(object) - 1).children.push_back(std::move(record));
}

FbxFile::Id FbxFile::model(const std::string& name, const Properties& properties, Id parent) {
    const Id id = add("Model", name, "Mesh", properties);
    connect(id, parent);
    return id;
}

FbxFile::Id FbxFile::mesh(Id model, Numbers points, Numbers polygons) {
    const Id id = add("Geometry", "", "Mesh", {},
                      {array("Vertices", std::move(points)), array("PolygonVertexIndex", std::move(polygons), 'i')});
    connect(id, model);
    return id;
}

FbxFile::Id FbxFile::bind(Id mesh, Id skin, Id bone, const Numbers& bind, Numbers points, Numbers weights) {
    if (skin == 0) connect(skin = add("Deformer", "", "Skin"), mesh);
    const Numbers undo{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -bind.at(0), -bind.at(1), -bind.at(2), 1};
    const Id cluster =
        add("Deformer", "", "Cluster", {},
            {array("Indexes", std::move(points), 'i'), array("Weights", std::move(weights)), array("Transform", undo)});
    connect(cluster, skin);
    connect(bone, cluster);
    return skin;
}

FbxFile::Id FbxFile::blend_shape(Id mesh, const std::string& name, double percent,
                                 const std::vector<std::pair<double, double>>& shapes) {
    const Id deformer = add("Deformer", "", "BlendShape");
    const Id channel = add("Deformer", name, "BlendShapeChannel", {{"DeformPercent", {percent}}});
    connect(deformer, mesh);
    connect(channel, deformer);
    Numbers full;
    for (const auto& [height, at] : shapes) {
        connect(add("Geometry", "", "Shape", {}, {array("Indexes", {0}, 'i'), array("Vertices", {0, 0, height})}),
                channel);
        full.push_back(at);
    }
    append(channel, array("FullWeights", full));
    return channel;
}

FbxFile::Id FbxFile::take(const std::string& name, const Properties& properties) {
    stack_ = add("AnimationStack", name, "", properties);
    return layer({});
}

FbxFile::Id FbxFile::layer(const Properties& properties) {
    connect(layer_ = add("AnimationLayer", "", "", properties), stack_);
    return layer_;
}

FbxFile::Id FbxFile::animate(Id target, const std::string& property, const std::string& component,
                             const std::vector<Key>& keys) {
    std::vector<Record> arrays{array("KeyTime", {}, 'l'), array("KeyValueFloat", {}, 'f'),
                               array("KeyAttrFlags", {}, 'i'), array("KeyAttrDataFloat", {}, 'f'),
                               array("KeyAttrRefCount", Numbers(keys.size(), 1), 'i')};
    for (const Key& key : keys) {
        arrays[0].numbers.push_back(key.seconds * ticks_per_second);
        arrays[1].numbers.push_back(key.value);
        arrays[2].numbers.push_back(key.flags);
        arrays[3].numbers.insert(arrays[3].numbers.end(), {key.slope_out, key.next_slope_in, key.third, 0});
    }
    const Id node = add("AnimationCurveNode", "", "");
    const Id curve = add("AnimationCurve", "", "", {}, arrays);
    connect(node, layer_);
    connect(node, target, property);
    connect(curve, node, component);
    return curve;
}

std::vector<FbxRecord> FbxFile::top(int version) const {
    return {{.name = "FBXHeaderExtension", .children = {{"FBXVersion", {}, {static_cast<double>(version)}}}},
            {.name = "Objects", .children = objects_},
            {.name = "Connections", .children = connections_}};
}

std::string FbxFile::text(int version) const {
    std::ostringstream out;
    out.precision(17);
    out << "; FBX 7 project file\n";
    for (const Record& record : top(version)) write_text(out, record, "");
    return out.str();
}

std::string FbxFile::binary(int version, bool deflate, std::endian order) const {
    const FbxBinaryWriter writer{version >= 7500, deflate, order};
    std::string out = std::string("Kaydara FBX Binary  ") + '\0' + '\x1A' + (order == std::endian::big ? '\1' : '\0');
    out += writer.size(static_cast<std::size_t>(version));
    for (const Record& record : top(version)) writer.write(out, record, "");
    return out + writer.end_mark();
}

} // namespace pickray::io::test
