#pragma once

#include "oracle/nearby.hpp"
#include "oracle/pieces.hpp"

namespace oracle::nearby {

/// What shows near the cursor of one question.
class Surroundings {
public:
    /// With `only`, no other object can be found, and only occluders hide it. `is_snap` leaves widths out of the reach.
    Surroundings(const Question& question, bool is_snap, pr::ObjectId only = {});
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;

    [[nodiscard]] const Question& question() const { return q_; }
    [[nodiscard]] bool is_snap() const { return is_snap_; }
    [[nodiscard]] bool prefers_front() const { return q_.options.prefer == pr::Prefer::front; }

    /// As the camera places them: those that can be found, and one of them or null.
    [[nodiscard]] const std::vector<const Object*>& objects() const { return findable_; }
    [[nodiscard]] const Object* find(pr::ObjectId id) const;

    /// The clip planes, then the near and far planes.
    [[nodiscard]] std::span<const pr::Plane> planes() const { return planes_; }
    [[nodiscard]] std::span<const pr::Plane> clip_planes() const { return planes().first(planes_.size() - 2); }

    [[nodiscard]] std::vector<Crossing> crossings_at(pr::Vec2 cursor) const;

    /// How far beyond the radius an object's places are reached.
    [[nodiscard]] double rim_of(const Object& object) const {
        return !is_snap_ && object.is_wide() ? object.desc.style.width / 2 : 0;
    }
    [[nodiscard]] double pixels_to(Point point) const;
    /// Along its own ray, less the depth bias.
    [[nodiscard]] double depth_of(const Object& object, Point point) const;
    [[nodiscard]] static double blur_at(const Object& object, Point point);
    [[nodiscard]] double pixel_blur(const Object& object, Point point) const;

    // `cut` is one of `clip_planes` that the place is known to lie on.
    [[nodiscard]] Truth is_in_view(const Object& object, Point point, const pr::Plane* cut = nullptr) const;
    [[nodiscard]] Truth is_drawn(const Piece& piece, Point weights, const pr::Plane* cut = nullptr) const;
    [[nodiscard]] Truth is_drawn(const Edge& edge, Point weights) const;

    /// Whether a plane has caps, and the eye is on the side that it removes.
    [[nodiscard]] bool shows_caps(const pr::Plane& plane, Point point) const;

    /// A pick takes a wide point or line where its rim shows, or may where its centre does.
    [[nodiscard]] Truth is_unhidden(const Object& owner, std::uint32_t primitive, Point point) const;

private:
    [[nodiscard]] Truth is_unhidden_at(pr::Vec2 cursor, const Object& owner, std::uint32_t primitive,
                                       Point point) const;

    const Question& q_;
    bool is_snap_;
    pr::ObjectId only_;
    std::vector<Object> drawn_;
    std::vector<const Object*> findable_;
    std::vector<pr::Plane> planes_;
};

/// What is wrong with the answer itself: it must be a place that may be drawn, attract and show.
std::string judge_place(const Surroundings& around, const pr::Hit& hit);

/// What a place must be to beat an answer.
struct Bar {
    int overlay = 0;
    double pixels = 0;       ///< It is nearer the cursor than this, to its rim,
    double depth = infinity; ///< and in front of this.
};

/// Names a place of one kind that surely shows and clears the bar, if there is one.
std::string find_rival(const Surroundings& around, pr::HitKind kind, const Bar& bar);

/// The same on the line, or the surface, that the answer is on: by depth, that competes with its nearest place.
std::string find_nearer_place(const Surroundings& around, const pr::Hit& answer);

} // namespace oracle::nearby
