#pragma once

#include <pickray/io.hpp>

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::test {

/// A new temporary folder, removed with the object.
class Folder {
public:
    Folder();
    ~Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// `name` is in UTF-8, and may have folders.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

/// Throws, and so fails the test, if the file is refused.
Model loaded(const std::filesystem::path& file, const LoadOptions& options = {});

/// Throws if the file loads, or if the message does not name it.
Error refusal(const std::filesystem::path& file, const LoadOptions& options = {});

/// The same two for a file that refers to no other.
Model loaded_from(std::string_view name, std::string_view bytes, const LoadOptions& options = {});
Error refusal_of(std::string_view name, std::string_view bytes, const LoadOptions& options = {});

/// The primitives of one kind, instances counted.
std::size_t count_of(const Model& model, Topology topology = Topology::triangles);

/// The corners of an object's primitives, morphed, skinned and placed by plain arithmetic.
std::vector<Vec3> corners_of(const Model& model, std::size_t object = 0, const Moment& moment = {});

/// Of every object's `corners_of`.
Box bounds_of(const Model& model, const Moment& moment = {});

/// What a ray that comes down the z axis through (x, y) hits.
std::optional<Hit> hit_at(const Model& model, double x, double y, const Moment& moment = {});

/// A PNG file of RGBA pixels, top row first.
std::string png(int width, const std::vector<std::uint8_t>& rgba);

template <class T> std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// `text` with the first `from` as `to`. Throws if there is none.
std::string replaced(std::string text, std::string_view from, std::string_view to);

testing::AssertionResult is_near(Vec3 actual, Vec3 expected, double tolerance = 1e-6);
testing::AssertionResult is_near(const Box& actual, const Box& expected, double tolerance = 1e-6);
testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> pieces);

} // namespace pickray::io::test
