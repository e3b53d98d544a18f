#include <pickray/pickray.hpp>

#include <gtest/gtest.h>

namespace {

template <class T> void expect_refused(const pickray::Result<T>& result, const std::string& message) {
    ASSERT_FALSE(result) << message;
    EXPECT_EQ(result.error().code, pickray::ErrorCode::invalid_argument);
    EXPECT_EQ(result.error().message, message);
}

TEST(Enumerations, OutOfRangeIsRefusedByCameras) {
    for (const int value : {-1, 4, 1000}) {
        const auto depth = static_cast<pickray::DepthRange>(value);
        const std::string message = "depth is " + std::to_string(value) + ", which is not a DepthRange";
        expect_refused(pickray::perspective({}, depth), message);
        expect_refused(pickray::orthographic({}, depth), message);
        expect_refused(pickray::Camera::create({}, {}, {0, 0, 8, 8}, depth), message);
    }
    const auto hand = static_cast<pickray::Handedness>(2);
    const std::string message = "handedness is 2, which is not a Handedness";
    expect_refused(pickray::look_at({0, 0, 1}, {}, {0, 1, 0}, hand), message);
    expect_refused(pickray::perspective({}, pickray::DepthRange::zero_to_one, hand), message);
    expect_refused(pickray::orthographic({}, pickray::DepthRange::zero_to_one, hand), message);
}

TEST(Enumerations, OutOfRangeChangesNoScene) {
    pickray::Scene scene;
    const pickray::ObjectId id = *scene.add(pickray::Sphere{{}, 1}, {.cull = pickray::Cull::back});
    for (const int value : {-1, 3}) {
        const auto cull = static_cast<pickray::Cull>(value);
        const std::string message = "cull is " + std::to_string(value) + ", which is not a Cull";
        expect_refused(scene.add(pickray::Sphere{{}, 1}, {.cull = cull}), message);
        expect_refused(scene.set_cull(id, cull), message);
    }
    expect_refused(scene.bounds(id, static_cast<pickray::Fit>(2)), "fit is 2, which is not a Fit");
    EXPECT_EQ(scene.size(), 1U);
    EXPECT_EQ(scene.describe(id)->cull, pickray::Cull::back);
}

} // namespace
