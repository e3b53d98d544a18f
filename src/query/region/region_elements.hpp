#pragma once

#include "query/region/cap_test.hpp"
#include "query/region/elements.hpp"

namespace pickray::detail {

/// A region as the volume of `report_elements`, for the object that it is set to.
class RegionElements : public ElementTest {
public:
    explicit RegionElements(RegionTest& region) : region_(region), caps_(region) {}

    bool touches(std::span<const Vec3> corners) final { return region_.touches(corners); }
    bool is_contained(std::span<const Vec3> corners) final {
        return region_.is_contained(corners) && (corners.size() < 3 || !caps_.find(corners, Question::escapes));
    }
    bool is_present(const Primitive& primitive) final { return is_offered(region_, primitive); }

protected:
    ~RegionElements() = default;

private:
    RegionTest& region_;
    CapTest caps_;
};

/// Appends what a region that sees through things lists of its object, for options that list elements.
void select_elements(RegionTest& region, const SelectOptions& options, std::vector<Selected>& selection);

} // namespace pickray::detail
