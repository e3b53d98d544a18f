#include "oracle/scenes.hpp"
#include "oracle/view.hpp"

namespace oracle {

namespace {

// What a projection is made from, for a camera that looks down +z.
struct Lens {
    bool perspective = true;
    double half_width = 1; // At unit distance, in perspective.
    double half_height = 1;
    double shift_x = 0; // In clip units.
    double shift_y = 0;
    double start = 1;
    double end = infinity;
    double tilt = 0; // Of the near plane, which is z + tilt x = start.
};

pr::Mat4 projection_of(const Lens& lens, pr::DepthRange range, double z_sign) {
    using Row = std::array<double, 4>;
    const Row w = lens.perspective ? Row{0, 0, 1, 0} : Row{0, 0, 0, 1};
    // Over w, this is 0 on the near plane and 1 on the far plane.
    const double k = lens.perspective ? 1 / (1 - lens.start / lens.end) : 1 / (lens.end - lens.start);
    const Row depth{k * lens.tilt, 0, k, -k * lens.start};
    const std::array<double, 2> ends = depth_values(range);

    pr::Mat4 matrix;
    for (std::size_t column = 0; column < 4; ++column) {
        const Row values{(column == 0 ? 1 / lens.half_width : 0) + lens.shift_x * w[column],
                         (column == 1 ? 1 / lens.half_height : 0) + lens.shift_y * w[column],
                         ends[0] * w[column] + (ends[1] - ends[0]) * depth[column], w[column]};
        for (std::size_t row = 0; row < 4; ++row) matrix(row, column) = values[row] * (column == 2 ? z_sign : 1);
    }
    return matrix;
}

Lens random_lens(Random& random, double distance, double aspect) {
    Lens lens;
    lens.perspective = random.chance(0.7);
    lens.half_height = random.between(0.3, 0.8) * (lens.perspective ? 1 : distance) / std::sqrt(aspect);
    lens.half_width = lens.half_height * aspect;
    if (random.chance(0.3)) {
        lens.shift_x = random.between(-0.5, 0.5);
        lens.shift_y = random.between(-0.5, 0.5);
    }
    lens.start = distance * random.one_of({random.magnitude(1e-3, 0.3), 0.1, random.between(0.6, 1)});
    lens.end = distance * random.one_of({random.magnitude(2, 1e4), 10.0, random.between(1.05, 1.4)});
    if (lens.perspective && random.chance(0.25)) lens.end = infinity;
    if (!lens.perspective && random.chance(0.3)) lens.start = -distance * random.between(0, 1);
    if (random.chance(0.15)) lens.tilt = random.between(-0.3, 0.3);
    return lens;
}

} // namespace

pr::Camera random_camera(Random& random, const Site& site, std::uint32_t most_pixels) {
    const auto pixels = [&] { return most_pixels / 2 + random.below(most_pixels / 2 + 1); };
    const auto margin = [&] { return random.chance(0.5) ? 0 : random.below(most_pixels / 4 + 1); };
    const pr::Viewport viewport{margin(), margin(), pixels(), pixels()};
    const pr::CameraOptions options{random.one_of({1.0, 1.0, 1.5, 2.0}), random.chance(0.25)};
    const pr::DepthRange range = random.one_of({pr::DepthRange::zero_to_one, pr::DepthRange::minus_one_to_one,
                                                pr::DepthRange::one_to_zero, pr::DepthRange::one_to_minus_one});

    const double distance = site.scale * random.between(3, 8);
    const double z_sign = random.sign();
    const Affine turn = random.chance(0.15) ? Affine{} : random.turn();
    const Affine view = shifted({0, 0, z_sign * distance}) * turn * shifted(site.center * -1);
    const Lens lens = random_lens(random, distance, viewport.width / viewport.height);
    return *pr::Camera::create(view.mat4(), projection_of(lens, range, z_sign), viewport, range, options);
}

} // namespace oracle
