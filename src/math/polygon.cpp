#include "math/polygon.hpp"

#include <utility>

namespace pickray::detail {

Polygon::Polygon(std::span<const Vec3> corners) {
    for (const Vec3 corner : corners) append(corner);
}

void Polygon::append(Vec3 corner) {
    if (size_ == few_.size()) many_.assign(few_.begin(), few_.end());
    if (size_ < few_.size()) {
        few_[size_] = corner;
    } else {
        many_.push_back(corner);
    }
    ++size_;
}

bool Polygon::cut(const Plane& plane) {
    const std::span<const Vec3> old = corners();
    const auto is_kept = [&plane](Vec3 corner) { return evaluate(plane, corner) >= 0; };
    if (std::all_of(old.begin(), old.end(), is_kept)) return size_ > 0;

    Polygon rest({});
    for (std::size_t i = 0; i < old.size(); ++i) {
        const Vec3 from = old[i];
        const Vec3 to = old[i + 1 == old.size() ? 0 : i + 1];
        if (is_kept(from)) rest.append(from);
        // A segment has one side, not two.
        if (old.size() == 2 && i == 1) break;
        // Always from the kept end, so that neighbours round a side that they share alike.
        const auto [kept, lost] = is_kept(from) ? std::pair{from, to} : std::pair{to, from};
        const double above = evaluate(plane, kept);
        const double below = evaluate(plane, lost);
        if (above > 0 && below < 0) rest.append(kept + (lost - kept) * (above / (above - below)));
    }
    *this = std::move(rest);
    return size_ > 0;
}

bool Polygon::cut(std::span<const Plane> planes) {
    return size_ > 0 && std::all_of(planes.begin(), planes.end(), [this](const Plane& plane) { return cut(plane); });
}

} // namespace pickray::detail
