#include "support/embree.hpp"

#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

std::atomic<std::int64_t> bytes_held{0};

/// Made once, so that no build is charged for it.
RTCDevice device() {
    static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> shared = [] {
        RTCDevice made = rtcNewDevice("threads=1");
        if (!made) throw std::runtime_error("Embree does not start");
        const RTCMemoryMonitorFunction count = [](void*, ssize_t bytes, bool) {
            bytes_held += bytes;
            return true;
        };
        rtcSetDeviceMemoryMonitorFunction(made, count, nullptr);
        return std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)>(made, rtcReleaseDevice);
    }();
    return shared.get();
}

} // namespace

void compare(Report& report, const std::string& what, std::span<const Answer> ours, std::span<const Answer> peer,
             double size) {
    std::size_t hits = 0;
    std::size_t different = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        hits += std::isfinite(ours[i].distance) ? 1U : 0U;
        const bool same =
            ours[i].distance == peer[i].distance || std::abs(ours[i].distance - peer[i].distance) < 1e-4 * size;
        different += same ? 0U : 1U;
    }
    report.expect(hits > 0 && different <= ours.size() / 1000, what + ": " + std::to_string(different) + " of " +
                                                                   std::to_string(ours.size()) + " rays, of which " +
                                                                   std::to_string(hits) + " hit");
}

Embree::Embree(Build build) : build_(build), scene_(rtcNewScene(device()), rtcReleaseScene) {
    if (build == Build::robust) rtcSetSceneFlags(scene(), RTC_SCENE_FLAG_ROBUST);

    if (build == Build::refit) rtcSetSceneFlags(scene(), RTC_SCENE_FLAG_DYNAMIC);
    if (build == Build::low_quality || build == Build::refit) rtcSetSceneBuildQuality(scene(), RTC_BUILD_QUALITY_LOW);
}

Embree::Embree(const Model& model, Build build) : Embree(build) {
    rtcCommitGeometry(add(model.positions, model.indices));
    rtcCommitScene(scene());
}

RTCGeometry Embree::add(RTCGeometryType type) {
    RTCGeometry geometry = rtcNewGeometry(device(), type);
    if (build_ == Build::low_quality) rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
    if (build_ == Build::refit) rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
    rtcAttachGeometry(scene(), geometry);
    rtcReleaseGeometry(geometry);
    return geometry;
}

RTCGeometry Embree::add(std::span<const Float3> positions, std::span<const std::uint32_t> indices) {
    RTCGeometry geometry = add(RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions.data(), 0,
                               sizeof(Float3), positions.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices.data(), 0,
                               3 * sizeof(std::uint32_t), indices.size() / 3);
    return geometry;
}

std::int64_t Embree::memory_usage() { return bytes_held; }

} // namespace bench
