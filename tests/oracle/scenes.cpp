#include "oracle/scenes.hpp"

#include "oracle/styles.hpp"
#include "oracle/view.hpp"

namespace oracle {

namespace {

Geometry random_triangles(Random& random, std::uint32_t detail) {
    const std::uint32_t size = 2 + random.below(detail - 1);
    switch (random.below(5)) {
    case 0: return ball(random, size, random.between(0, 0.3));
    case 1: return cube(1 + size / 3);
    case 2: return terrain(random, size, random.one_of({0.0, 0.2}));
    case 3: return needles(random, size * size, 0.05);
    default: return soup(random, 1 + random.below(size * size), 1.5 / size);
    }
}

std::uint64_t random_layers(Random& random) { return random.one_of<std::uint64_t>({1, 1, 2, 3, 1ULL << 63}); }
pr::Cull random_cull(Random& random) { return random.one_of({pr::Cull::back, pr::Cull::back, pr::Cull::front}); }

const Object& some_object(const World& world, Random& random) {
    return world.objects()[random.below(world.objects().size())];
}

Affine random_distortion(Random& random) {
    Affine distortion;
    if (random.chance(0.5)) {
        distortion = {
            {random.magnitude(0.3, 2), 0, 0}, {0, random.magnitude(0.3, 2), 0}, {0, 0, random.magnitude(0.05, 2)}, {}};
    }
    if (random.chance(0.3)) distortion.y = distortion.y + distortion.x * random.between(-1.5, 1.5);
    if (random.chance(0.3)) distortion.x = distortion.x * -1;
    return distortion;
}

// What lies far from its own origin would be swung out of view, so it does not follow the camera.
pr::DrawStyle random_style(Random& random, const Site& site, const Form& form, const Recipe& recipe) {
    const pr::Box box = local_bounds(form);
    const bool is_centered = norm(Point(box.lower) + box.upper) < 3 * norm(Point(box.upper) - box.lower);
    pr::DrawStyle style;
    if (random.chance(0.35)) style.overlay = random.one_of({1, 1, 2, 3, -1, 1000});
    if (random.chance(0.4)) style.depth_bias = site.scale * random.magnitude(0.1, 6) * random.one_of({1, 1, -1});
    if (random.chance(0.8)) style.width = recipe.pixels * random.between(0.02, 0.2);
    style.billboard = random.chance(0.35) && is_centered;
    style.pixel_sized = random.chance(0.35) && is_centered;
    return style;
}

// A zero column stays one however a camera turns it, which a zero row does not.
pr::Mat4 transform_for(Random& random, const Site& site, const Form& form, const pr::DrawStyle& style,
                       const Recipe& recipe) {
    if (!style.billboard && !style.pixel_sized)
        return random_transform(random, site, local_bounds(form), recipe.flattened);
    const Site own{{}, style.pixel_sized ? recipe.pixels * random.magnitude(0.1, 0.7) : site.scale};
    Affine transform = Affine::from(random_transform(random, own, local_bounds(form)));
    if (random.chance(recipe.flattened)) transform.z = {};
    transform.origin = site.center + random.point() * (1.5 * site.scale);
    return transform.mat4();
}

Form random_form(Random& random, const Recipe& recipe) {
    return random.chance(recipe.shapes) ? random_shape(random) : Form(share(random_geometry(random, recipe)));
}

void restyle(World& world, Random& random, const Site& site, const Recipe& recipe) {
    const pr::ObjectId id = some_object(world, random).id;
    if (random.chance(0.4)) world.set_form(id, random_form(random, recipe));
    const Form form = world.object(id).form;
    const pr::DrawStyle style =
        random.chance(recipe.styled) ? random_style(random, site, form, recipe) : pr::DrawStyle{};
    const bool moves_first = random.chance(0.5);
    if (!moves_first) world.set_style(id, style);
    world.set_transform(id, transform_for(random, site, form, style, recipe));
    if (moves_first) world.set_style(id, style);
}

Point target_on(const Object& object, Random& random) {
    const Geometry* geometry = object.geometry();
    if (!geometry) {
        const pr::Box box = local_bounds(object.form);
        const Point half = (Point(box.upper) - box.lower) * 0.5;
        return Affine::from(object.desc.transform).point(half + box.lower + random.point() * (0.5 * norm(half)));
    }
    const std::uint32_t primitive = random.below(geometry->primitive_count());
    Point target = object.corner(primitive, 0);
    for (std::uint32_t corner = 1; corner < geometry->corner_count(); ++corner) {
        target = target + (object.corner(primitive, corner) - target) * random.between(0.1, 0.8);
    }
    return target;
}

void move_some(World& world, Random& random, const Site& site, const Recipe& recipe) {
    std::vector<pr::ObjectId> ids;
    std::vector<pr::Mat4> transforms;
    const double share = random.between(0, 1);
    for (const Object& object : world.objects()) {
        if (!random.chance(share)) continue;
        ids.push_back(object.id);
        transforms.push_back(transform_for(random, site, object.form, object.desc.style, recipe));
    }
    world.set_transforms(ids, transforms);
}

} // namespace

Site random_site(Random& random) {
    const double scale = random.one_of({1.0, 1e-6, 1e6, random.magnitude(1e-6, 1e6), random.magnitude(1e-6, 1e6)});
    const double farthest = std::min(1e7, 3e8 * scale);
    const double offset = random.one_of({0.0, farthest, farthest * random.magnitude(1e-6, 1)});
    return {random.direction() * offset, scale};
}

Form random_shape(Random& random) {
    const Point center = random.point();
    const Point half{random.between(0.2, 1), random.between(0.2, 1), random.between(0.2, 1)};
    switch (random.below(4)) {
    case 0: return pr::Sphere{center.vec3(), half.x};
    case 1: return pr::Box{(center - half).vec3(), (center + half).vec3()};
    case 2: return pr::Capsule{center.vec3(), random.point().vec3(), half.x};
    default:
        const Affine turn = random.turn();
        const Affine axes = turn * random_distortion(random);
        return pr::OrientedBox{center.vec3(), half.vec3(), {axes.x.vec3(), axes.y.vec3(), axes.z.vec3()}};
    }
}

Geometry random_geometry(Random& random, const Recipe& recipe) {
    const double kind = random.between(0, 1);
    const std::uint32_t count = 1 + random.below(2 * recipe.detail);
    Geometry geometry = kind < recipe.lines                   ? polyline(random, count)
                        : kind < recipe.lines + recipe.points ? soup(random, count + 1, 0.3, pr::Topology::points)
                                                              : random_triangles(random, recipe.detail);
    if (random.chance(0.3)) shuffle(random, geometry);
    if (random.chance(0.15)) unweld(geometry);

    const bool rigged = random.chance(recipe.rigged);
    const double units = random.chance(0.5) ? 1 : random.magnitude(1e-6, 1e6);
    const double offset = random.chance(0.7) ? 0 : random.magnitude(1, rigged ? 4 : 1000);
    transform(geometry, scaled(units) * shifted(random.direction() * offset));

    if (rigged) {
        const std::uint32_t parts = random.below(4);
        const std::uint32_t joints = 1 + random.below(random.one_of({4U, 20U, 300U}));
        if (parts != 0) add_skin(random, geometry, joints, random.one_of({4U, 8U}));
        if (parts < 2) add_morph_targets(random, geometry, 1 + random.below(4));
    }
    if (geometry.topology == pr::Topology::triangles && random.chance(recipe.cutouts)) add_cutouts(random, geometry);
    return geometry;
}

pr::Mat4 random_transform(Random& random, const Site& site, const pr::Box& bounds, double flattened) {
    const Point middle = (Point(bounds.lower) + bounds.upper) * 0.5;
    const double radius = norm(middle - bounds.lower);
    const double size = site.scale * random.between(0.7, 1.8) / (radius > 0 ? radius : 1);
    Affine linear = random.chance(0.2) ? Affine{} : random.turn();
    linear = linear * random_distortion(random) * scaled(size);
    // A zero row or column makes the determinant exactly zero, however it is computed.
    if (random.chance(flattened)) linear = random.chance(0.5) ? linear * scaled(1, 1, 0) : scaled(1, 0, 1) * linear;
    return (shifted(site.center + random.point() * (1.5 * site.scale)) * linear * shifted(middle * -1)).mat4();
}

pr::ObjectId add_random_object(World& world, Random& random, const Site& site, const Recipe& recipe) {
    const bool instance = !world.objects().empty() && random.chance(0.25);
    const Form form = instance ? some_object(world, random).form : random_form(random, recipe);
    const bool styled = recipe.styled > 0 && random.chance(recipe.styled);
    const pr::DrawStyle style = styled ? random_style(random, site, form, recipe) : pr::DrawStyle{};
    const pr::ObjectId id =
        world.add(form, {transform_for(random, site, form, style, recipe), random.bits(), random_layers(random),
                         random.chance(recipe.culled) ? random_cull(random) : pr::Cull::none,
                         !random.chance(recipe.hidden), style});
    if (const Geometry* geometry = world.object(id).geometry(); geometry && random.chance(0.9)) {
        if (geometry->joint_count > 0) world.set_pose(id, random_palette(random, *geometry));
        if (!geometry->morph_targets.empty()) world.set_morph_weights(id, random_morph_weights(random, *geometry));
    }
    return id;
}

void populate(World& world, Random& random, const Site& site, const Recipe& recipe) {
    for (std::size_t i = 0; i < recipe.objects; ++i) add_random_object(world, random, site, recipe);
}

void random_pose(World& world, Random& random, pr::ObjectId id) {
    const Geometry* geometry = world.object(id).geometry();
    if (!geometry) return;
    if (geometry->joint_count > 0 && random.chance(0.5)) {
        world.set_pose(id, random_palette(random, *geometry));
    } else if (!geometry->morph_targets.empty() && random.chance(0.6)) {
        world.set_morph_weights(id, random_morph_weights(random, *geometry));
    } else if (random.chance(0.7)) {
        world.set_positions(id, random_positions(random, *geometry));
    } else {
        world.reset_pose(id);
    }
}

void random_edit(World& world, Random& random, const Site& site, const Recipe& recipe) {
    if (world.objects().empty() || random.chance(0.15)) {
        add_random_object(world, random, site, recipe);
        return;
    }
    if (recipe.styled > 0 && random.chance(0.3)) return restyle(world, random, site, recipe);
    const Object& object = some_object(world, random);
    const pr::ObjectId id = object.id;
    const Affine nudged = shifted(random.point() * (0.05 * site.scale)) * Affine::from(object.desc.transform);
    switch (random.below(8)) {
    case 0: world.remove(id); break;
    case 1: world.set_transform(id, transform_for(random, site, object.form, object.desc.style, recipe)); break;
    case 2: world.set_transform(id, nudged.mat4()); break;
    case 3: move_some(world, random, site, recipe); break;
    case 4: world.set_visible(id, random.chance(0.7)); break;
    case 5: world.set_layers(id, random_layers(random)); break;
    case 6:
        world.set_cull(id, random.chance(0.5) ? random_cull(random) : pr::Cull::none);
        world.set_user_data(id, random.bits());
        break;
    default: random_pose(world, random, id);
    }
}

pr::Filter random_filter(Random& random, const Site& site) {
    pr::Filter filter;
    if (random.chance(0.5)) return filter;
    if (random.chance(0.3)) {
        filter.layers = random_layers(random);
        filter.layers |= random_layers(random);
    }
    while (filter.clip_planes.size() < 3 && random.chance(0.45)) {
        const Point direction = random.direction();
        const Point normal = direction * random.magnitude(1e-3, 1e3);
        const Point through = site.center - direction * (random.between(-0.5, 1.5) * site.scale);
        filter.clip_planes.push_back({normal.vec3(), -inner(normal, through)});
    }
    if (random.chance(0.25)) {
        filter.accept_object = [](pr::ObjectId, std::uint64_t user_data) { return user_data % 4 != 0; };
    }
    if (random.chance(0.25)) {
        filter.accept_hit = [](const pr::Hit& hit) { return (hit.primitive + hit.user_data) % 3 != 0; };
    }
    return filter;
}

pr::Filter random_section(Random& random, const Site& site) {
    pr::Filter filter = random_filter(random, site);
    if (random.chance(0.5)) {
        filter.occluder_layers = random.one_of<std::uint64_t>({2, 2 | 1ULL << 63, ~0ULL});
        filter.layers = random.one_of<std::uint64_t>({1, 1, filter.layers});
    }
    filter.caps = random.chance(0.6);
    if (filter.caps && filter.clip_planes.size() < 3) {
        const Point normal = random.direction();
        filter.clip_planes.push_back({normal.vec3(), -inner(normal, site.center + random.point() * site.scale)});
    }
    return filter;
}

Point random_target(const World& world, Random& random, const Site& site) {
    if (world.objects().empty() || random.chance(0.15)) return site.center + random.point() * (2 * site.scale);
    return target_on(some_object(world, random), random);
}

pr::Vec2 random_cursor(const World& world, Random& random, const Site& site, const pr::Camera& camera) {
    std::optional<pr::Vec2> aimed;
    if (world.objects().empty() || random.chance(0.15)) {
        aimed = cursor_at(camera, site.center + random.point() * (2 * site.scale));
    } else if (const std::optional<Object> drawn = as_drawn(some_object(world, random), camera)) {
        aimed = cursor_at(camera, target_on(*drawn, random));
        if (aimed && drawn->is_wide()) {
            const Point off = random.point() * (drawn->desc.style.width / 2);
            aimed = pr::Vec2{aimed->x + off.x, aimed->y + off.y};
        }
    }
    if (aimed && in_viewport(camera, *aimed)) return *aimed;
    const pr::Viewport& port = camera.viewport();
    const double scale = camera.options().pixel_scale;
    return {(port.x + port.width * random.between(-0.05, 1.05)) / scale,
            (port.y + port.height * random.between(-0.05, 1.05)) / scale};
}

pr::Ray random_ray(const World& world, Random& random, const Site& site) {
    const Point target = random_target(world, random, site);
    const Point axis = random.one_of<Point>({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}});
    const Point direction = random.chance(0.15) ? unit(axis) * random.sign() : random.direction();
    const double way = site.scale * random.one_of({random.magnitude(0.01, 3), 6.0, 6.0, random.magnitude(6, 1e4)});
    return {(target - direction * way).vec3(), (direction * random.magnitude(1e-3, 1e3)).vec3(),
            random.chance(0.2) ? way + site.scale * random.between(-0.005, 1) : infinity};
}

} // namespace oracle
