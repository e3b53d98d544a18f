#include "query/proximity/candidates.hpp"

#include "bvh/traversal.hpp"
#include "query/proximity/distance_bound.hpp"
#include "query/proximity/objects_near.hpp"
#include "query/ray/occlusion.hpp"

namespace pickray::detail {
namespace {

bool has_features(const Object& object, HitKind kind) {
    if (object.shape->traits.facet_count == 0) return false;
    switch (kind) {
    case HitKind::point: return object.topology() == Topology::points;
    case HitKind::line: return object.topology() == Topology::lines;
    case HitKind::surface: return object.topology() == Topology::triangles;
    case HitKind::vertex: return true;
    default: return object.topology() != Topology::points;
    }
}

} // namespace

/// The shadows in the space of one mesh.
class LocalShadows {
public:
    /// For a small mesh, bringing them there would cost more than it saves.
    LocalShadows(const ShadowVolumes* shadows, const Object& object)
        : shadows_(object.shape->traits.primitive_count > 256 ? shadows : nullptr), object_(object) {}

    /// Those of `lanes` whose boxes are in no shadow.
    [[nodiscard]] unsigned lit(const NodeBoxes& boxes, unsigned lanes) {
        if (!shadows_) return lanes;
        if (version_ != shadows_->version()) update();
        for (std::size_t i = 0; i < exits_.size() && lanes != 0; ++i) {
            unsigned outside = 0;
            for (auto exit = exits_[i].begin(); exit != exits_[i].end() && (lanes & ~outside) != 0; ++exit)
                outside |= boxes.reach_into(*exit);
            if ((lanes & ~outside) != 0) shadows_->all()[i].used = version_;
            lanes &= outside;
        }
        return lanes;
    }

private:
    void update() {
        // A point's own error is at most this much for each unit of its largest coordinate, plus a constant.
        const double constant = PositionError::most(object_, {{}, {}});
        const double slope = PositionError::most(object_, {{}, {1, 1, 1}});
        exits_.resize(shadows_->all().size());
        for (std::size_t i = 0; i < exits_.size(); ++i) {
            const ShadowVolumes::Shadow& shadow = shadows_->all()[i];
            if (shadow.made <= version_) continue;
            exits_[i].clear();
            // A shadow that does not fall on the object can be left anywhere.
            const double lift = constant + shadow.lift_of(object_);
            if (lift == infinity) exits_[i].push_back({});
            for (const Plane& side : lift < infinity ? std::span(shadow.planes) : std::span<const Plane>()) {
                const bool is_back = exits_[i].empty();
                const LocalPlane exit({-side.normal, (is_back ? lift : 0) - side.offset}, object_);
                const double unit = exit.size() + (is_back ? slope * std::max(object_.extent(), 1e-30) : 0);
                exits_[i].push_back(exit.over(unit));
                if (is_back) exits_[i].back().slope += static_cast<float>(slope / unit);
            }
        }
        version_ = shadows_->version();
    }

    const ShadowVolumes* shadows_;
    const Object& object_;
    std::size_t version_ = 0;
    /// Each shadow's sides, turned round: a box that touches none is in it.
    std::vector<std::vector<BoundedPlaneF>> exits_;
};

class CandidateSink::Visitor {
public:
    Visitor(CandidateSink& sink, const Object& object)
        : sink_(sink), query_(sink.query_), object_(object), bound_(query_.screen, object),
          limit_(bound_.key_of(sink.radius_)), shadows_(sink.shadows_, object) {
        const Box bounds = object.quick_bounds();
        for (const Plane& plane : query_.planes_within(sink.radius_)) {
            const Plane removed{-plane.normal, -plane.offset};
            if (may_touch(bounds, {&removed, 1})) drawn_.push_back(LocalPlane(plane, object).in_float());
        }
        if (!sink.distance_floor_) return;
        const LocalPlane height({-sink.distance_floor_->normal, -sink.distance_floor_->offset}, object);
        height_ = height.in_float();
        depth_unit_ = height.size();
        update_depth_limit();
    }

    [[nodiscard]] ConvexVolume volume() const {
        ConvexVolume near_enough(object_.extent());
        for (const Plane& plane : query_.frustum(sink_.radius_)) near_enough.cut(plane, object_.to_world);
        if (height_ && most_distance() < infinity) {
            const Plane& floor = *sink_.distance_floor_;
            near_enough.cut({-floor.normal, most_distance() - floor.offset}, object_.to_world);
        }
        for (const Plane& plane : query_.clip_planes()) near_enough.cut(plane, object_.to_world);
        return near_enough;
    }

    [[nodiscard]] float limit() const { return height_ ? depth_limit_ : limit_; }

    unsigned test(const Tree& tree, const Node& node, float* keys) {
        const NodeBoxes boxes(node, extent_);
        const F8 squares = bound_.keys(boxes);
        squares.store(keys);
        unsigned lanes = less_equal(squares, F8::splat(limit_)) & boxes.lanes;
        if (lanes == 0) return 0;
        if (height_) {
            const F8 depths = F8::splat(0) - boxes.highest(*height_);
            depths.store(keys);
            lanes &= less_equal(depths, F8::splat(depth_limit_));
        }
        for (const BoundedPlaneF& plane : drawn_) lanes &= boxes.reach_into(plane);
        lanes = shadows_.lit(boxes, lanes);
        for (unsigned wanted = lanes; wanted != 0;) {
            const Ref child = node.children[take_lane(wanted)];
            if ((child & leaf_bit) == 0) {
                prefetch_all(tree.nodes[child]);
            } else if (!tree.is_top()) {
                prefetch(tree.ids.data() + tree.first_slot(child));
            }
        }
        return lanes;
    }

    bool visit(const Tree& tree, Ref leaf) {
        // Reading them all first lets their cache misses overlap.
        for (std::size_t lane = 0; lane < leaf_size(leaf); ++lane) leaf_[lane] = tree.primitive(leaf, lane);
        const std::span<const Primitive> primitives(leaf_.data(), leaf_size(leaf));
        bound_.set_to(primitives);
        for (const Primitive& primitive : primitives) {
            const unsigned features = wanted_features(primitive.corners.data());
            if (features == 0) continue;
            sink_.search_facet(object_, primitive, features);
            if (!sink_.goes_on()) return false;
            limit_ = bound_.key_of(sink_.radius_);
            if (height_) update_depth_limit();
        }
        return !query_.is_cancelled();
    }

private:
    [[nodiscard]] double most_distance() const {
        const double bias = object_.style.depth_bias;
        return sink_.depth_ + bias + 4 * double_roundoff * std::max(std::abs(sink_.depth_), std::abs(bias));
    }

    /// No key is above one, and a negative limit would end the traversal.
    void update_depth_limit() {
        depth_limit_ = static_cast<float>(std::clamp(most_distance(), 1e-30 * depth_unit_, 2 * depth_unit_) /
                                          depth_unit_ * (1 + 4 * float_roundoff));
    }

    [[nodiscard]] PICKRAY_INLINE unsigned wanted_features(const Float3* corners) const {
        const auto corner = [&](unsigned i) { return unsigned{bound_.is_within<1>(corners + i, limit_)} << i; };
        if (are_points_) return corner(0);
        if (!bound_.is_within<3>(corners, limit_)) return 0;
        return sink_.kind_ == HitKind::vertex ? corner(0) | corner(1) | corner(2) : 7;
    }

    CandidateSink& sink_;
    const ProximityQuery& query_;
    const Object& object_;
    bool are_points_ = object_.topology() == Topology::points;
    float extent_ = static_cast<float>(object_.extent());
    DistanceBound bound_;
    float limit_;
    std::optional<BoundedPlaneF> height_; ///< If the sink goes by depth: minus that, in `depth_unit_`.
    double depth_unit_ = 1;
    float depth_limit_ = 0;
    std::vector<BoundedPlaneF> drawn_; ///< Those of the query's planes that cut the object.
    LocalShadows shadows_;
    std::array<Primitive, width> leaf_;
};

void CandidateSink::search(const Object* only) {
    if (only) return search_object(*only);
    const SceneData& scene = query_.filter.scene();
    if (kind_ == HitKind::point && scene.count_of(Topology::points) == 0) return;
    if (kind_ == HitKind::line && scene.count_of(Topology::lines) == 0) return;
    const auto action = [this](const Object& object) {
        search_object(object);
        return goes_on();
    };
    if (distance_floor_) {
        for_each_object_in_front(
            query_, [this] { return depth_; }, action);
    } else {
        for_each_object_near(
            query_, [this] { return radius_; }, action);
    }
}

bool CandidateSink::is_too_deep(const Candidate& candidate) const {
    const Facet facet(query_, *candidate.object, candidate.primitive);
    return facet.least_of(*distance_floor_, {kind_, candidate.index}) - candidate.object->style.depth_bias > depth_;
}

bool CandidateSink::is_in_shadow(const Object& object) const {
    if (!shadows_ || shadows_->all().empty()) return false;
    const Box& bounds = object.shape->traits.bounds;
    std::array<Vec3, 8> corners;
    for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = object.to_world.point(corner_of(bounds, i));
    return shadows_->cover(object, corners, PositionError::most(object, bounds));
}

void CandidateSink::search_object(const Object& object) {
    ++seen_;
    if (!has_features(object, kind_) || (query_.is_faded(object) && !query_.filter.has_caps()) || is_in_shadow(object))
        return;
    const bool is_pick = kind_ == HitKind::point || kind_ == HitKind::line;
    if (is_pick && !query_.is_widened && query_.filter.half_width(object) > 0) return;
    enter(object);
    if (!goes_on()) return;
    if (object.bvh()) {
        Visitor visitor(*this, object);
        Traversal().run(*object.bvh(), visitor, Demand::nearest);
        return;
    }
    for (std::uint32_t id = 0; id < object.shape->traits.facet_count; ++id) search_facet(object, {id});
}

void CandidateSink::search_facet(const Object& object, const Primitive& primitive, unsigned features) {
    ++seen_;
    const bool is_absent = is_surely_absent(query_, object, primitive, kind_);
    if (kind_ == HitKind::edge && !query_.clip_planes().empty()) search_cuts(object, primitive, is_absent);
    if (is_absent) return;
    const Facet facet(query_, object, primitive);
    for (features &= (1U << facet.feature_count(kind_)) - 1; features != 0;)
        search_feature(facet, {kind_, take_lane(features)});
}

void CandidateSink::search_cuts(const Object& object, const Primitive& triangle, bool is_absent) {
    if (object.topology() != Topology::triangles || (is_absent && !query_.filter.has_caps())) return;
    const Facet facet(query_, object, triangle);
    for (std::uint32_t plane = 0; plane < query_.clip_planes().size(); ++plane) {
        const Feature cut{kind_, Feature::first_cut + plane};
        if (!is_absent || facet.may_border_cap(cut)) search_feature(facet, cut);
    }
}

void CandidateSink::search_feature(const Facet& facet, Feature feature) {
    if (!feature.is_corner() && facet.is_surely_beyond(feature, radius_)) return;
    const std::optional<Vec3> place = facet.nearest(feature);
    if (!place) return;
    const double pixels = quantized(length(project(facet.screen(), *place)));
    if (!(pixels > floor_ && pixels <= radius_)) return;
    // A short search leaves this to the few candidates that are tested.
    if (shadows_ && seen_ > 256 && facet.is_in(*shadows_, feature, radius_)) return;
    ++taken_;
    take({pixels, evaluate(facet.screen().near_plane, *place), &facet.object(), facet.primitive(), feature.index,
          *place});
}

} // namespace pickray::detail
