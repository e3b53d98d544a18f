#include "gltf/uri.hpp"
#include "io/gltf_file.hpp"

// The streams were made by meshoptimizer 1.3's encoder.
namespace pickray::io::test {
namespace {

std::string from_base64(const std::string& text) { return *detail::gltf::read_data_uri("data:;base64," + text); }

// The members of a buffer view that unpacks the first `length` bytes of the buffer.
std::string khr_meshopt(std::size_t length, const std::string& members) {
    return R"("extensions": {"KHR_meshopt_compression": {"buffer": 0, "mode": "ATTRIBUTES", "byteLength": )" +
           std::to_string(length) + ", " + members + "}}";
}

// 300 elements of 16 bytes. They fill more than a block, and make the encoder use every control mode and channel mode.
const std::string version_1_stream = from_base64(
    "oRpXZKasqlVV+P+AgEBAQEAgICAgICAgIBAQEBAQEBAQEBAQEBAQEPiIiIiIiIiIEIiIiIiIiIiIhERERERERERERERERERERERERERERERERERE"
    "RERERETqqqqqBKqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqoBAAAABgB9AQAOKkZifpq20u712b2hhWlNMRUGIj5adpKuyub94cWpjXFVOR0B"
    "GjZSboqmwt766c2xlXldQSUJEi5KZoKeutby8dW5nYFlSS0RCiZCXnqWss7q+d3BpYltUTUZAh46VnKOqsbi/uXJrZF1WT0hBRYyTmqGor7a9u3R"
    "tZl9YUUpDQ4qRmJ+mrbS7vXZvaGFaU0xFQYiPlp2kq7K5v3hxamNcVU5HQEaNlJuiqbC3vrpzbGVeV1BJQkSLkpmgp661vLx1bmdgWVJLREKJkJe"
    "epayzur53cGliW1RNRkCHjpWco6qxuL+5cmtkXVZPSEFFjJOaoaivtr27dG1mX1hRSmpqv7/AAIiKiAiJCIkIkJEQkRERERkRkZkZkZmZmhmhoaG"
    "iGiIiIqIqIqKqKqqqqrKqsrMrMyszOzMzs7Ozu7u7u7u7+/v7/8QEBAQEBAQDhAQEBIQEBASEBASEBISEhASEhISEhISEhQSEhQSFBQSFBQSFBQU"
    "FBQUFhQUFhQWFBYUFhYUFhYWFhYWGBYWGBYWGBYYGBYYGBgYGBgYGBoYGBgaGBoaGBoaGhgaGhocGhoaGhwaHBocGhwcHBwcqqqqqgmZmZmZmZmZ"
    "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
    "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZVVVVVQqqqqqqqqqqqqqqqqoqqqqqqqqqqqqqqqqoqqqqqqqqqqqqqqqqoqqqqqqq"
    "qqqqqqqqqoqqqqqqqqqqqqqqqqoQRBBBAAECAQACAAECAQACAAECAQACqqqqqgZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm"
    "ZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm"
    "ZmZmZmZmVVVVVSqrqq4LC6q6quoLC6uqrqoLC7qq6qsLCwuqrqq6Cwuq6quqCwuuqrqqCwvqq6quCwsLqrqq6gsLq6quqgsLuqrqqwsLC6quqroL"
    "C6rqq6oLC66quqoLC+qrqq4LCwuquqrqCwuqqqqqATFxMfExcTEP8TFxMfExcTEPD/ExcTHxMXExDw/xMXEx8TFxMQ8P8TFxMfExcTEPD/ExcTHx"
    "MXExDw/xMXEx8TFxMQ8P8TFxMfExcTEPD/ExcTHxMXExDw/xMXEx8TFxMQ8P8TFxMfExcTEPD/ExcTHxMXExDw/xMXEx8TFxMQ8P8TFxMfExcTEP"
    "D/ExcTHxMXExDw/xMXEx8TFxMQ8Pn19kpgD/////////////////////////////////////////////////////////AP//////////////////"
    "//////////////////////////////////////8ViIiIiIiIiIiIiIgADQ4qRmJ+mrbS7vXZvaGFaU0xFQYiPlp2kq7K5v3hxamNcVU5HQEaNlJu"
    "iqYcHBwcHBwcHhweHB4cHh4eHhweHh4gHh4eIB4eIB4gICAeICAgICAgICAiICqZmZmZmZmZmZmZmZmZmZmZmZmZmZmZAAAViqqqqqqqqqqqqqoA"
    "BAABAipmZmZmZmZmZmZmZmZmZmZmZmZmZmZmAAAVq6quqgsLuqrqqwsLC6quqgALKvExcTHxMXExDw/xMXEx8TFxMQ8P8TFxMfExAAAPDwAAAAAA"
    "AAAAAAAAAAAACQAAADQSAQAAIg==");

// Reads three numbers of each element as a point. `accessor` says which.
std::string points_of(const std::string& stream, const std::string& accessor) {
    GltfFile file;
    file.view(stream, R"("byteStride": 16, )" + khr_meshopt(stream.size(), R"("count": 300, "byteStride": 16)"));
    file.accessor(R"("bufferView": 0, "count": 300, "type": "VEC3", )" + accessor);
    return file.text(one_primitive(R"("mode": 0)") + R"(, "extensionsRequired": ["KHR_meshopt_compression"])");
}

TEST(GltfMeshopt, VersionOneGivesBackEveryByte) {
    const auto element = [](std::uint32_t i) {
        return bytes_of<float>({static_cast<float>(i) / 4}) +
               bytes_of<std::uint32_t>({(i * i * 7 & 0xFFFF) | i * 251 << 16,
                                        i / 40 | (i * 3 & 0xFF) << 8 | 9U << 16 | i % 7 << 24,
                                        0x12340000 + i % 16 * 64});
    };
    for (const std::size_t offset : {0U, 3U, 6U, 9U, 12U, 13U}) {
        const Model model = loaded_from(
            "a.gltf", points_of(version_1_stream, R"("componentType": 5121, "byteOffset": )" + std::to_string(offset)));
        const std::vector<Vec3> points = corners_of(model);
        ASSERT_EQ(points.size(), 300U);
        for (std::uint32_t i = 0; i < 300; ++i) {
            for (std::size_t c = 0; c < 3; ++c) {
                ASSERT_EQ(points[i][c], static_cast<unsigned char>(element(i)[offset + c])) << i << ' ' << offset + c;
            }
        }
    }
}

TEST(GltfMeshopt, ADamagedVersionOneStreamIsRefused) {
    const std::string& whole = version_1_stream;
    for (const std::string& stream : {whole.substr(0, 20), whole.substr(0, 600) + whole.substr(whole.size() - 24),
                                      whole.substr(0, whole.size() - 24) + '\0' + whole.substr(whole.size() - 24),
                                      whole.substr(0, whole.size() - 1) + '\3', '\xA2' + whole.substr(1)}) {
        EXPECT_TRUE(mentions(refusal_of("a.gltf", points_of(stream, R"("componentType": 5121)")).message,
                             {"buffer view 0", "meshopt"}));
    }
}

TEST(GltfMeshopt, TheColourFilterGivesRgbaToItsPrecision) {
    const auto expect_colors = [](const std::string& base64, const std::string& stride, float tolerance) {
        const std::string stream = from_base64(base64);
        GltfFile file;
        file.view(stream, khr_meshopt(stream.size(), R"("count": 3, "filter": "COLOR", "byteStride": )" + stride));
        file.triangle();
        file.accessor(R"("bufferView": 0, "count": 3, "type": "VEC4", "normalized": true, "componentType": )" +
                      std::string(stride == "4" ? "5121" : "5123"));
        const Model model = file.load(one_primitive("", R"("COLOR_0": 1)"));
        const std::array<float, 12> encoded{1, 0, 0, 1, 0, 1, 0.5F, 0, 0.2F, 0.4F, 1, 0.6F};
        for (std::size_t i = 0; i < encoded.size(); ++i) {
            EXPECT_NEAR(model.objects()[0].geometry->colors.at(i / 4)[i % 4], encoded[i], tolerance)
                << base64 << ' ' << i;
        }
    };
    expect_colors("of8Avj0AgksAw+8A/ZgAAAAAAAAAAAAAAAAAAAAAAAAAQH/B/wA=", "4", 1.5F / 255);
    expect_colors("of8ALg0AXREATDkAPSYAAAAAAAAAAAAAAAAAAAAAAAAAEB/xPwA=", "4", 1.5F / 63);
    expect_colors("of//AAECAAoBAALLABUFAAPQABINAAJnAA0IAAAAAAAAAAAAAAAAAAAABP8HAfz/DwAA", "8", 1.5F / 4095);
}

} // namespace
} // namespace pickray::io::test
