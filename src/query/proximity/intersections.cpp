#include "bvh/traversal.hpp"
#include "query/filter/broad_phase.hpp"
#include "query/proximity/creases.hpp"
#include "query/proximity/meetings.hpp"
#include "query/proximity/searches.hpp"

// The edges in a tile of the screen are gathered, those that coincide are made one, and `find_meetings` pairs them.
// Only where two meet is it asked whether they are drawn, attract and show.
namespace pickray::detail {
namespace {

/// A tile with more facets is quartered, which bounds the memory, unless it is this few cursor units wide.
constexpr std::size_t most_tile_facets = 16384;
constexpr double least_tile_size = 4;

struct PlacedFacet {
    const Object* object;
    Primitive primitive;
};

/// The order of edges at one place. Which of them is nearer is a matter of rounding.
Rank rank_of(const Object& object, std::uint32_t primitive) {
    return {Depth::of(object.style, 0), object.id, 0, primitive};
}

/// Lists the facets with edges that may be inside some planes.
class FacetLister final : public PrimitiveSink {
public:
    explicit FacetLister(std::size_t most) : most_(most) {}

    /// Nothing if there are too many.
    std::optional<std::vector<PlacedFacet>> list(const ProximityQuery& query, std::span<const Plane> planes) && {
        for_each_candidate(query.filter, planes, [&](const Object& object) {
            if (is_full() || object.shape->traits.edge_count == 0) return;
            object_ = &object;
            if (!object.bvh()) {
                for (std::uint32_t id = 0; id < object.shape->traits.facet_count; ++id) take({id});
                return;
            }
            ConvexVolume volume(object.extent());
            for (const Plane& plane : planes) volume.cut(plane, object.to_world);
            for (const Plane& plane : query.clip_planes()) volume.cut(plane, object.to_world);
            Traversal::overlap(*object.bvh(), volume, *this);
        });
        if (is_full()) return std::nullopt;
        return std::move(facets_);
    }

    bool take(const Primitive& primitive) override {
        facets_.push_back({object_, {primitive.id, primitive.corners}});
        return !is_full();
    }

private:
    [[nodiscard]] bool is_full() const { return facets_.size() > most_; }

    std::size_t most_;
    const Object* object_ = nullptr;
    std::vector<PlacedFacet> facets_;
};

/// The edges of one tile.
class TileEdges final : public MeetingSink {
public:
    TileEdges(BestHit& best, std::optional<double> crease_angle, std::span<const Plane> sides,
              const std::vector<PlacedFacet>& facets)
        : best_(best), query_(best.query()), crease_angle_(crease_angle), sides_(sides) {
        for (const PlacedFacet& facet : facets) add_edges(facet);
        merge_coincident();
    }

    [[nodiscard]] std::span<const WorldSegment> segments() const { return segments_; }

    [[nodiscard]] std::optional<double> key_of(const Box& bounds) const override {
        const Box around = expanded(bounds, 4 * most_margin_);
        const double reach = best_.radius() + pixel_epsilon;
        const std::optional<double> pixels = query_.key_of(around, reach);
        if (!pixels || *pixels > reach) return std::nullopt;
        if (!best_.prefers_front()) return pixels;
        const double depth = least_in(around, distance_floor_) - most_bias_;
        return depth <= best_.depth() ? std::optional(depth) : std::nullopt;
    }

    [[nodiscard]] bool counts(std::size_t segment, double share) override {
        return first_place(segment, share, {}).has_value();
    }

    void take(const Meeting& meeting) override {
        const Vec3 point = segments_[meeting.segments[0]].at(meeting.shares[0]);
        if (!key_of({point, point})) return;
        std::optional<Place> a = first_place(meeting.segments[0], meeting.shares[0], {});
        if (!a) return;
        const auto other_than = [&](const Place& place) {
            return meeting.is_end_to_end ? place.hit.object : ObjectId{};
        };
        std::optional<Place> b = first_place(meeting.segments[1], meeting.shares[1], other_than(*a));
        if (!b && meeting.is_end_to_end) {
            b = first_place(meeting.segments[1], meeting.shares[1], {});
            a = b ? first_place(meeting.segments[0], meeting.shares[0], other_than(*b)) : std::nullopt;
        }
        if (!a || !b || !are_one_place(*a, *b)) return;
        if (rank_of(*b->object, b->hit.primitive) < rank_of(*a->object, a->hit.primitive)) std::swap(a, b);
        for (const Place& place : {*a, *b}) {
            if (!query_.searches(*place.object)) continue;
            if (!best_.would_win(place.hit)) return;
            if (best_.accepts(*place.object, place.hit)) return best_.offer(place.hit);
        }
    }

    /// The edge that runs into the corner of a cut is mostly not drawn: in a section that is seen from the front, it is
    /// edge-on or on walls that are culled. The corner is drawn all the same.
    void offer_cut_corners() {
        for (const Edge& edge : edges_) {
            const Object* const object = edge.facet->object;
            if (edge.index < Feature::first_cut || !query_.searches(*object)) continue;
            const Facet facet(query_, *object, edge.facet->primitive);
            const Feature cut{HitKind::intersection, edge.index};
            const std::optional<std::array<Vec3, 2>> ends = facet.ends(cut);
            for (std::size_t end = 0; ends && end < 2; ++end) {
                const Vec3 point = edge.segment.ends[end];
                const Vec3 place = (*ends)[edge.is_reversed ? 1 - end : end];
                if (!edge.segment.drawn.holds(static_cast<double>(end)) || !key_of({point, point})) continue;
                if (is_vertex(*edge.facet, point, 2 * edge.segment.margin)) continue;
                const std::optional<Hit> hit = facet.hit(cut, place);
                if (!hit || !best_.would_win(*hit) || is_found(*hit)) continue;
                const auto runs_into = [&](std::uint32_t side) {
                    const std::size_t opposite = (side + 2) % 3;
                    return side < object->shape->traits.edge_count && place[opposite] == 0 &&
                           ((*ends)[0] + (*ends)[1])[opposite] != 0 &&
                           attracts(*edge.facet, side, place[(side + 1) % 3]);
                };
                if ((runs_into(0) || runs_into(1) || runs_into(2)) && best_.accepts(*object, *hit)) best_.offer(*hit);
            }
        }
    }

private:
    /// One facet's side or cut.
    struct Edge {
        WorldSegment segment;
        const PlacedFacet* facet;
        std::uint32_t index; ///< As in `Feature`.
        bool is_reversed;    ///< The segment runs against the feature.

        [[nodiscard]] auto place() const {
            const auto& [a, b] = segment.ends;
            return std::tie(a.x, a.y, a.z, b.x, b.y, b.z);
        }
        [[nodiscard]] bool ranks_before(const Edge& other) const {
            if (facet == other.facet) return index < other.index;
            return rank_of(*facet->object, facet->primitive.id) <
                   rank_of(*other.facet->object, other.facet->primitive.id);
        }
    };

    struct Place {
        const Object* object;
        Hit hit;
    };

    void add_edges(const PlacedFacet& facet) {
        const Object& object = *facet.object;
        const bool is_absent = is_surely_absent(query_, object, facet.primitive, HitKind::edge);
        const std::array<Vec3, 3> corners = object.shape->corners_of(facet.primitive);
        const auto& [a, b, c] = corners;
        const std::array world{object.to_world.point(a), object.to_world.point(b), object.to_world.point(c)};
        for (std::uint32_t side = 0; !is_absent && side < object.shape->traits.edge_count; ++side) {
            const std::uint32_t end = (side + 1) % 3;
            add(facet, side, {world[side], world[end]},
                merge({corners[side], corners[side]}, {corners[end], corners[end]}));
        }
        if (object.topology() != Topology::triangles) return;
        for (std::uint32_t i = 0; i < query_.clip_planes().size(); ++i) {
            const Plane& plane = query_.clip_planes()[i];
            const std::optional<std::array<Vec3, 2>> ends =
                cut_across({evaluate(plane, world[0]), evaluate(plane, world[1]), evaluate(plane, world[2])});
            if (!ends || (is_absent && !query_.shows_caps(plane))) continue;
            add(facet, Feature::first_cut + i, {mix(world, (*ends)[0]), mix(world, (*ends)[1])},
                merge(merge({a, a}, {b, b}), {c, c}));
        }
    }

    /// The rounding of the edge is that of `bounds`, in its object's space.
    void add(const PlacedFacet& facet, std::uint32_t index, std::array<Vec3, 2> ends, const Box& bounds) {
        const bool is_reversed = std::tie(ends[1].x, ends[1].y, ends[1].z) < std::tie(ends[0].x, ends[0].y, ends[0].z);
        if (is_reversed) std::swap(ends[0], ends[1]);
        const auto clip = [&](Stretch& stretch, const Plane& plane) {
            stretch.keep_positive(evaluate(plane, ends[0]), evaluate(plane, ends[1]));
        };
        Stretch wanted;
        for (const Plane& side : sides_) clip(wanted, side);
        if (wanted.from > wanted.to || ends[0] == ends[1]) return;
        Stretch drawn;
        for (std::size_t i = 0; i < query_.planes.size(); ++i) {
            const bool is_own =
                index >= Feature::first_cut && i == ProximityQuery::first_clip_plane + (index - Feature::first_cut);
            if (!is_own) clip(drawn, query_.planes[i]);
        }
        wanted = wanted.overlap(drawn);
        if (!(wanted.from < wanted.to)) return;
        const double margin = PositionError::most(*facet.object, bounds);
        most_margin_ = std::max(most_margin_, margin);
        most_bias_ = std::max(most_bias_, facet.object->style.depth_bias);
        edges_.push_back({{ends, drawn, wanted, margin, facet.object->id}, &facet, index, is_reversed});
    }

    void merge_coincident() {
        for (const Edge& edge : edges_) sorted_.push_back(&edge);
        std::sort(sorted_.begin(), sorted_.end(), [](const Edge* a, const Edge* b) {
            return a->place() != b->place() ? a->place() < b->place() : a->ranks_before(*b);
        });
        for (std::size_t i = 0; i < sorted_.size(); ++i) {
            const WorldSegment& segment = sorted_[i]->segment;
            if (i == 0 || segments_.back().ends != segment.ends) {
                segments_.push_back(segment);
                starts_.push_back(i);
            }
            segments_.back().margin = std::max(segments_.back().margin, segment.margin);
            if (segments_.back().owner != segment.owner) segments_.back().owner = {};
        }
        starts_.push_back(sorted_.size());
    }

    /// Whether a side or a cut counts as an edge, `share` of the way along it.
    [[nodiscard]] bool attracts(const PlacedFacet& facet, std::uint32_t index, double share) const {
        const auto& [object, primitive] = facet;
        const Feature feature{HitKind::intersection, index};
        return !is_inside_face(*object, primitive, feature) &&
               (!crease_angle_ || !may_be_smooth(*object, feature) ||
                is_crease_at(*object, primitive, index, share, *crease_angle_));
    }

    [[nodiscard]] static bool is_vertex(const PlacedFacet& facet, Vec3 point, double margin) {
        return std::ranges::any_of(facet.object->shape->corners_of(facet.primitive), [&](Vec3 corner) {
            return length(facet.object->to_world.point(corner) - point) <= margin;
        });
    }

    [[nodiscard]] bool is_found(const Hit& hit) const {
        return best_.best() && length(best_.best()->position - hit.position) <= most_margin_;
    }

    /// On the first of a segment's edges that is drawn and attracts there, and is not of `excluded`.
    [[nodiscard]] std::optional<Place> first_place(std::size_t segment, double share, ObjectId excluded) const {
        for (std::size_t i = starts_[segment]; i < starts_[segment + 1]; ++i) {
            const Edge& edge = *sorted_[i];
            const auto& [object, primitive] = *edge.facet;
            if (object->id == excluded) continue;
            const Facet facet(query_, *object, primitive);
            const Feature feature{HitKind::intersection, edge.index};
            const std::optional<std::array<Vec3, 2>> ends = facet.ends(feature);
            const double along = edge.is_reversed ? 1 - share : share;
            const std::optional<Hit> hit =
                ends ? facet.hit(feature, (*ends)[0] * (1 - along) + (*ends)[1] * along) : std::nullopt;
            if (!hit || !attracts(*edge.facet, edge.index, along)) continue;
            if (query_.filter.passes(*object, *hit, callback_rules)) return Place{object, *hit};
        }
        return std::nullopt;
    }

    /// The margins hold in every direction. This goes by the rounding across the gap alone.
    static bool are_one_place(const Place& a, const Place& b) {
        const Vec3 gap = a.hit.position - b.hit.position;
        const std::optional<Vec3> way = unit(gap);
        return !way || dot(gap, *way) <= PositionError(*a.object, a.hit).along(*way, a.hit.distance) +
                                             PositionError(*b.object, b.hit).along(*way, b.hit.distance);
    }

    BestHit& best_;
    const ProximityQuery& query_;
    std::optional<double> crease_angle_;
    std::span<const Plane> sides_;
    Plane distance_floor_ = query_.distance_floor();
    double most_margin_ = 0;
    double most_bias_ = std::numeric_limits<double>::lowest();
    std::vector<Edge> edges_;
    std::vector<const Edge*> sorted_; ///< Those that coincide are together, by rank.
    std::vector<WorldSegment> segments_;
    std::vector<std::size_t> starts_; ///< Where each segment's edges start in `sorted_`.
};

void search_tile(BestHit& best, std::optional<double> crease_angle, const Rect& tile) {
    const ProximityQuery& query = best.query();
    if (length(nearest_in(tile)) > best.radius() + pixel_epsilon) return;
    const Vec2 overlap{query.step / 4, query.step / 4};
    const std::array<Plane, 6> planes = query.screen.frustum({tile.lower - overlap, tile.upper + overlap});
    const Vec2 size = tile.upper - tile.lower;
    const bool may_split = std::max(size.x, size.y) > std::max(least_tile_size, query.step);
    const std::optional<std::vector<PlacedFacet>> facets =
        FacetLister(may_split ? most_tile_facets : ~std::size_t{0}).list(query, planes);
    if (facets) {
        TileEdges edges(best, crease_angle, std::span(planes).first(4), *facets);
        find_meetings(edges.segments(), edges);
        return edges.offer_cut_corners();
    }
    const Vec2 middle = tile.lower + size / 2;
    std::array<Rect, 4> quarters{{{tile.lower, middle},
                                  {{middle.x, tile.lower.y}, {tile.upper.x, middle.y}},
                                  {{tile.lower.x, middle.y}, {middle.x, tile.upper.y}},
                                  {middle, tile.upper}}};
    std::sort(quarters.begin(), quarters.end(),
              [](const Rect& a, const Rect& b) { return length(nearest_in(a)) < length(nearest_in(b)); });
    for (const Rect& quarter : quarters) search_tile(best, crease_angle, quarter);
}

} // namespace

void find_intersections(BestHit& best, std::optional<double> crease_angle) {
    const Vec2 corner{best.radius(), best.radius()};
    search_tile(best, crease_angle, best.query().screen.viewport.overlap({-corner, corner}));
}

} // namespace pickray::detail
