#include "cli/options.hpp"

#include "common/command_line.hpp"
#include "common/console.hpp"
#include "common/values.hpp"

namespace pickray::cli {
namespace {

using app::Command;
using app::Flag;
using app::store;
using app::switch_flag;
using app::wrong_command;

Result<std::filesystem::path> parse_path(std::string_view text) {
    if (text.empty()) return wrong_command("a file name is missing");
    return app::path_from_utf8(text);
}

Result<double> parse_crease(std::string_view text) {
    const Result<double> degrees = app::parse_number(text);
    if (!degrees) return degrees.error();
    if (*degrees < 0 || *degrees > 180) return wrong_command("it must be from 0 to 180 degrees");
    return app::to_radians(*degrees);
}

Result<Region> parse_box(std::string_view text) {
    const Result<std::vector<double>> numbers = app::parse_exactly(text, 4);
    if (!numbers) return numbers.error();
    return Region::box({(*numbers)[0], (*numbers)[1]}, {(*numbers)[2], (*numbers)[3]});
}

Result<Region> parse_lasso(std::string_view text) {
    const Result<std::vector<double>> numbers = app::parse_numbers(text);
    if (!numbers) return numbers.error();
    if (numbers->size() % 2 != 0) return wrong_command("the last point has an X but no Y");
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < numbers->size(); i += 2) points.emplace_back((*numbers)[i], (*numbers)[i + 1]);
    return Region::lasso(points);
}

/// The centre's coordinates, then the radius.
Result<std::vector<double>> parse_round(std::string_view text, std::size_t count) {
    Result<std::vector<double>> numbers = app::parse_exactly(text, count);
    if (numbers && numbers->back() < 0) return wrong_command("the radius may not be negative");
    return numbers;
}

Result<Region> parse_circle(std::string_view text) {
    const Result<std::vector<double>> numbers = parse_round(text, 3);
    if (!numbers) return numbers.error();
    return Region::circle({(*numbers)[0], (*numbers)[1]}, (*numbers)[2]);
}

Result<Sphere> parse_sphere(std::string_view text) {
    const Result<std::vector<double>> numbers = parse_round(text, 4);
    if (!numbers) return numbers.error();
    const Result<Vec3> center = app::parse_world_point(text.substr(0, text.rfind(',')));
    if (!center) return center.error();
    return Sphere{*center, numbers->back()};
}

Result<Prefer> parse_prefer(std::string_view text) {
    if (text != "kind" && text != "front") return wrong_command("expected kind or front");
    return text == "kind" ? Prefer::kind : Prefer::front;
}

Result<PictureFormat> parse_format(std::string_view text) {
    if (text != "png" && text != "jpeg" && text != "jpg") return wrong_command("expected png or jpeg");
    return text == "png" ? PictureFormat::png : PictureFormat::jpeg;
}

/// Appends what `parse` makes of a value to `places`, or for "-" a blank that stands for standard input.
template <class Place>
app::Take add_place(std::vector<std::optional<Place>>& places, Result<Place> (*parse)(std::string_view)) {
    return [&places, parse](std::string_view text) {
        std::optional<Place>& place = places.emplace_back();
        return text == "-" ? Result<>{} : store(place, parse)(text);
    };
}

Flag off_switch(std::string name, std::string help, bool& target) {
    return {std::move(name), "", std::move(help), [&target](std::string_view) {
                target = false;
                return Result<>{};
            }};
}

Flag required(Flag flag) {
    flag.required = true;
    flag.help += " (required)";
    return flag;
}

Flag excluding(Flag flag, std::vector<std::string> others) {
    flag.excludes = std::move(others);
    return flag;
}

Flag at_flag(Options& options) {
    return {.names = "--at",
            .value = "X,Y",
            .help = "A cursor, or - for standard input; may be repeated",
            .take = add_place(options.cursors, app::parse_vec2),
            .repeats = true};
}

Flag radius_flag(Options& options, std::string help) {
    return {"--radius", "PX", std::move(help), store(options.radius, app::parse_not_negative)};
}

Flag bias_flag(Options& options) {
    return {"--bias", "UNITS", "Count as visible what is this far behind a surface",
            store(options.bias, app::parse_not_negative)};
}

Flag prefer_flag(Options& options) {
    return {"--prefer", "kind|front", "Within the radius, the nearest to the cursor or in depth",
            store(options.prefer, parse_prefer)};
}

/// `own`, followed by the flags that ask for lists.
std::vector<Flag> with_lists(Options& options, std::vector<Flag> own) {
    SelectOptions& select = options.select;
    own.push_back(switch_flag("--primitives", "List triangles, segments and points", select.primitives));
    own.push_back(switch_flag("--vertices", "List vertices", select.vertices));
    own.push_back(switch_flag("--edges", "List the edges of the file's polygons", select.edges));
    own.push_back(switch_flag("--faces", "List the file's polygons", select.faces));
    return own;
}

app::FlagGroup drawing_flags(Drawing& drawing) {
    const auto add_occluder = [&drawing](std::string_view name) {
        drawing.occluders.emplace_back(name);
        return Result<>{};
    };
    return {"Drawing",
            {switch_flag("--caps", "Close the solids that --clip cuts open", drawing.caps),
             {"--point-width", "PX", "Points are discs this wide, which a plain pick hits",
              store(drawing.point_width, app::parse_not_negative)},
             {"--line-width", "PX", "Lines are strokes this wide, likewise",
              store(drawing.line_width, app::parse_not_negative)},
             {.names = "--occluder",
              .value = "NAME",
              .help = "An object that only hides others; may be repeated",
              .take = add_occluder,
              .repeats = true},
             switch_flag("--occlude-unselectable", "So does what its file marks as not selectable",
                         drawing.unselectable_occlude)}};
}

/// A command with its `own` flags, followed by those that every command takes.
Command command(Options& options, std::string name, std::string summary, std::vector<Flag> own, std::string footer) {
    own.push_back(switch_flag("--json", "Print JSON Lines instead of text", options.json));
    app::FlagGroup camera = app::camera_flags(options.camera);
    std::vector<std::string> camera_names;
    for (const Flag& flag : camera.flags) camera_names.push_back(flag.names);
    camera.flags.push_back(excluding({"--camera", "FILE", "An engine's own camera as JSON, instead of all these",
                                      store(options.camera_file, parse_path)},
                                     camera_names));
    return {std::move(name),
            std::move(summary),
            {{"Options", std::move(own)},
             camera,
             app::scene_flags(options.scene),
             drawing_flags(options.drawing),
             app::limit_flags(options.limits)},
            std::move(footer)};
}

Command info_command(Options& options) {
    return command(options, "info", "Count what the models hold, and give their bounds, animations and names", {},
                   "Examples:\n"
                   "  pickray info engine.glb\n"
                   "  pickray info fox.glb --animation Walk --time 0.3 --json");
}

Command pick_command(Options& options) {
    return command(options, "pick", "Name the object, triangle and point under each cursor",
                   {required(at_flag(options)), switch_flag("--all", "Give every hit, nearest first", options.all),
                    radius_flag(options, "Also find points, lines and surfaces this near"), bias_flag(options),
                    prefer_flag(options),
                    excluding(switch_flag("--bounds", "Use bounding boxes alone, the classic method", options.bounds),
                              {"--radius"})},
                   "Examples:\n"
                   "  pickray pick --at 640,360            The pearl, through the demo's ring\n"
                   "  pickray pick --at 640,360 --bounds   The ring, whose box has no hole\n"
                   "  pickray pick level.glb --camera camera.json --at 440.5,380.5 --json\n"
                   "  pickray pick scan.ply --radius 4 --at - < cursors.txt");
}

Command snap_command(Options& options) {
    return command(
        options, "snap", "Find the visible vertex, else edge, else surface near each cursor",
        {required(at_flag(options)),
         required(radius_flag(options, "How near is near enough")),
         switch_flag("--midpoints", "Snap to the midpoints of edges too", options.snap.midpoints),
         switch_flag("--intersections", "And to where edges or lines meet in space", options.snap.intersections),
         off_switch("--no-vertices", "Do not snap to vertices", options.snap.vertices),
         off_switch("--no-edges", "Do not snap to edges", options.snap.edges),
         off_switch("--no-surfaces", "Do not snap to surfaces", options.snap.surfaces),
         {"--crease", "DEGREES", "Only boundaries, and edges that bend more than this",
          store(options.snap.crease_angle, parse_crease)},
         switch_flag("--corners", "With --crease, only vertices where edges end or turn", options.snap.corners_only),
         switch_flag("--polygons", "Not the edges inside the file's polygons", options.polygons),
         bias_flag(options),
         prefer_flag(options)},
        "Examples:\n"
        "  pickray snap part.stl --at 512,300 --radius 8\n"
        "  pickray snap part.stl --at 512,300 --radius 8 --crease 30 --midpoints");
}

Command select_command(Options& options) {
    return command(
        options, "select", "List what lies in a box, a lasso or a circle",
        with_lists(options,
                   {{"--box", "X0,Y0,X1,Y1", "Two opposite corners", store(options.region, parse_box)},
                    excluding({"--lasso", "X,Y,X,Y,X,Y...", "An outline, instead", store(options.region, parse_lasso)},
                              {"--box"}),
                    excluding({"--circle", "X,Y,RADIUS", "A round brush, instead", store(options.region, parse_circle)},
                              {"--box", "--lasso"}),
                    switch_flag("--enclosed", "Only what lies wholly inside", options.select.enclosed),
                    switch_flag("--visible", "Only what can be seen", options.select.visible_only),
                    switch_flag("--pixels-only", "Only what a pixel centre shows, which is quicker",
                                options.select.pixels_only),
                    bias_flag(options)}),
        "Examples:\n"
        "  pickray select --box 500,200,780,480 --enclosed\n"
        "  pickray select scan.ply --lasso 100,100,600,80,400,500 --visible --primitives\n"
        "  pickray select head.obj --circle 640,360,40 --visible --vertices");
}

Command explain_command(Options& options) {
    const auto any_text = [](std::string_view text) { return Result<std::string>(std::string(text)); };
    Subject& subject = options.subject;
    return command(options, "explain", "Say why an object is or is not picked at a cursor",
                   {required(at_flag(options)),
                    required({"--object", "NAME", "The object's whole name", store(subject.name, any_text)}),
                    {"--node", "N", "Which node, if names repeat", store(subject.node, app::parse_whole_number)},
                    {"--instance", "N", "Which of its instances", store(subject.instance, app::parse_whole_number)}},
                   "Examples:\n"
                   "  pickray explain --at 640,360 --object ring\n"
                   "  pickray explain level.glb --camera camera.json --at 440,380 --object Door");
}

Command render_command(Options& options) {
    return command(options, "render", "Draw what each pixel picks, to see where to point",
                   {required({"-o,--output", "PICTURE.png", "The file to write, or - for standard output",
                              store(options.output, parse_path)}),
                    {"--format", "png|jpeg", "Left out, JPEG for a .jpg or .jpeg file, else PNG",
                     store(options.format, parse_format)},
                    at_flag(options)},
                   "Examples:\n"
                   "  pickray render -o demo.png --at 640,360\n"
                   "  pickray render building.obj --up 0,0,1 --clip 0,0,-1,2.5 --caps -o floor.jpg");
}

Command closest_command(Options& options) {
    return command(options, "closest", "Find the place of the models that is nearest to each point",
                   {required({.names = "--point",
                              .value = "X,Y,Z",
                              .help = "A point, or - for standard input; may be repeated",
                              .take = add_place(options.points, app::parse_world_point),
                              .repeats = true}),
                    {"--max-distance", "UNITS", "Look no farther than this",
                     store(options.max_distance, app::parse_not_negative)}},
                   "Examples:\n"
                   "  pickray closest --point 0,3,0\n"
                   "  pickray closest part.stl --max-distance 0.5 --point - --json < probes.txt");
}

Command overlap_command(Options& options) {
    return command(
        options, "overlap", "List what lies in a ball",
        with_lists(options, {required({"--sphere", "X,Y,Z,RADIUS", "The ball, in the models' coordinates",
                                       store(options.ball, parse_sphere)}),
                             switch_flag("--enclosed", "Only what lies wholly inside", options.select.enclosed)}),
        "Examples:\n"
        "  pickray overlap --sphere 0,0,0,2\n"
        "  pickray overlap head.obj --sphere 0,1.6,0.1,0.05 --vertices --json");
}

Command program() {
    return {program_name,
            "pickray tells what is under the cursor in a 3D model.",
            {},
            "Each command takes any number of models, or with none a built-in demo scene.\n"
            "A cursor counts pixels from the top left; the first pixel's centre is 0.5,0.5.\n"
            "`pickray COMMAND --help` lists a command's flags.\n"
            "\n"
            "Examples:\n"
            "  pickray render model.glb -o model.png\n"
            "  pickray pick model.glb --at 640,360\n"
            "  pickray select model.glb --box 200,100,900,600 --visible --json\n"
            "\n"
            "Exit status: 0 for an answer, a miss included; 1 for a file that cannot be\n"
            "used; 2 for a wrong command."};
}

/// What no single flag can tell.
Result<> check_together(const Options& options) {
    if (options.action == Action::select && !options.region) {
        return wrong_command("--box or --lasso or --circle is required");
    }
    const SnapOptions& snap = options.snap;
    if (snap.corners_only && !snap.crease_angle)
        return wrong_command("--corners needs --crease, to tell what a turn is");
    if (!snap.vertices && !snap.edges && !snap.surfaces && !snap.midpoints && !snap.intersections) {
        return wrong_command("--no-vertices, --no-edges and --no-surfaces leave nothing to snap to");
    }
    if (options.output == "-" && app::is_terminal(app::Stream::out)) {
        return wrong_command("--output -: a picture is not written to a terminal; redirect it, or name a file");
    }
    return {};
}

} // namespace

Result<Options> parse_options(const std::vector<std::string>& arguments) {
    Options options;
    // In the order of Action.
    const std::vector<Command> commands{info_command(options),    pick_command(options),    snap_command(options),
                                        select_command(options),  explain_command(options), render_command(options),
                                        closest_command(options), overlap_command(options)};
    const Result<app::Invocation> invocation = app::parse_command_line(arguments, program(), commands);
    if (!invocation) return invocation.error();
    if (invocation->answered) return options;

    options.action = static_cast<Action>(invocation->command);
    options.models = invocation->models;
    options.polygons = options.polygons || options.select.edges || options.select.faces;
    if (const Result<> checked = check_together(options); !checked) return checked.error();
    return options;
}

} // namespace pickray::cli
