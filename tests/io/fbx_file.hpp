#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace pickray::io::test {

/// Builds an FBX scene, and writes it as text or in binary.
class FbxFile {
public:
    using Id = int;
    using Numbers = std::vector<double>;
    using Properties = std::vector<std::pair<std::string, Numbers>>;

    struct Record {
        std::string name;
        std::vector<std::string> texts{};
        Numbers numbers{}; ///< After the texts, or for an object its id before them.
        char array = 0;    ///< The type of the array that `numbers` is, if it is one.
        std::vector<Record> children{};
    };

    struct Key {
        double seconds = 0;
        double value = 0;
        std::uint32_t flags = 0x4; ///< Linear.
        float slope_out = 0;
        float next_slope_in = 0;
        float third = 0; ///< The packed weights, or the bias.
    };

    static constexpr double ticks_per_second = 46'186'158'000;
    static Record array(std::string name, Numbers numbers, char type = 'd') {
        return {std::move(name), {}, std::move(numbers), type};
    }

    Id add(const std::string& kind, const std::string& name, const std::string& subkind, const Properties& = {},
           std::vector<Record> records = {});
    void connect(Id input, Id owner, const std::string& property = "");
    /// Adds a record to an object.
    void append(Id object, Record record);

    Id model(const std::string& name, const Properties& properties = {}, Id parent = 0);
    Id mesh(Id model, Numbers points, Numbers polygons);
    /// The triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
    Id triangle(Id model) { return mesh(model, {0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, -3}); }
    /// Gives the skin, which is new if `skin` is 0. `bind` is the bone's position.
    Id bind(Id mesh, Id skin, Id bone, const Numbers& bind, Numbers points, Numbers weights);
    /// A channel of shapes that each move vertex 0 along z: by so far, at such a percentage.
    Id blend_shape(Id mesh, const std::string& name, double percent,
                   const std::vector<std::pair<double, double>>& shapes);

    /// A new stack, and its base layer.
    Id take(const std::string& name, const Properties& properties = {});
    /// A further layer of the last stack.
    Id layer(const Properties& properties);
    /// Animates one component, such as "d|X", in the last layer. Gives the curve.
    Id animate(Id target, const std::string& property, const std::string& component, const std::vector<Key>& keys);

    [[nodiscard]] std::string text(int version = 7400) const;
    [[nodiscard]] std::string binary(int version = 7400, bool deflate = true,
                                     std::endian order = std::endian::little) const;

private:
    [[nodiscard]] std::vector<Record> top(int version) const;

    std::vector<Record> objects_;
    std::vector<Record> connections_;
    Id stack_ = 0;
    Id layer_ = 0;
};

} // namespace pickray::io::test
