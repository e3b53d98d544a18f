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
            for (const Plane& side : shadow.planes) {
                const bool is_back = exits_[i].empty();
                const LocalPlane exit({-side.normal, (is_back ? constant : 0) - side.offset}, object_);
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
    }

    [[nodiscard]] ConvexVolume volume() const {
        ConvexVolume near_enough(object_.extent());
        for (const Plane& plane : query_.frustum(sink_.radius_)) near_enough.cut(plane, object_.to_world);
        for (const Plane& plane : query_.cutting_planes().subspan(2)) near_enough.cut(plane, object_.to_world);
        return near_enough;
    }

    [[nodiscard]] float limit() const { return limit_; }

    unsigned test(const Tree& tree, const Node& node, float* keys) {
        const NodeBoxes boxes(node, extent_);
        const F8 squares = bound_.keys(boxes);
        squares.store(keys);
        unsigned lanes = less_equal(squares, F8::splat(limit_)) & boxes.lanes;
        if (lanes == 0) return 0;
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
        }
        return !query_.is_cancelled();
    }

private:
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
    std::vector<BoundedPlaneF> drawn_; ///< Those of the query's planes that cut the object.
    LocalShadows shadows_;
    std::array<Primitive, width> leaf_;
};

void CandidateSink::search(const Object* only) {
    if (only) return search_object(*only);
    const SceneData& scene = query_.filter.scene();
    if (kind_ == HitKind::point && scene.count_of(Topology::points) == 0) return;
    if (kind_ == HitKind::line && scene.count_of(Topology::lines) == 0) return;
    for_each_object_near(
        query_, [this] { return radius_; },
        [this](const Object& object) {
            search_object(object);
            return goes_on();
        });
}

bool CandidateSink::is_in_shadow(const Object& object) const {
    if (!shadows_ || shadows_->all().empty()) return false;
    const Box& bounds = object.shape->traits.bounds;
    std::array<Vec3, 8> corners;
    for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = object.to_world.point(corner_of(bounds, i));
    return shadows_->cover(corners, PositionError::most(object, bounds));
}

void CandidateSink::search_object(const Object& object) {
    ++seen_;
    if (!has_features(object, kind_) || query_.is_faded(object) || is_in_shadow(object)) return;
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
    if (is_surely_absent(query_, object, primitive, kind_)) return;
    const Facet facet(query_, object, primitive);
    const bool is_corner = kind_ == HitKind::vertex || kind_ == HitKind::point;
    for (features &= (1U << facet.feature_count(kind_)) - 1; features != 0;) {
        const Feature feature{kind_, take_lane(features)};
        if (!is_corner && facet.is_surely_beyond(feature, radius_)) continue;
        const std::optional<Vec3> place = facet.nearest(feature);
        if (!place) continue;
        const double pixels = quantized(length(project(facet.screen(), *place)));
        if (!(pixels > floor_ && pixels <= radius_)) continue;
        // A short search leaves this to the few candidates that are tested.
        if (shadows_ && seen_ > 256 && facet.is_in(*shadows_, feature, radius_)) continue;
        ++taken_;
        take({pixels, evaluate(facet.screen().near_plane, *place), &object, primitive, feature.index, *place});
    }
}

} // namespace pickray::detail
