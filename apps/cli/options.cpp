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

Result<> add_cursor(std::vector<CursorArgument>& cursors, std::string_view text) {
    if (text == "-") {
        cursors.emplace_back();
        return {};
    }
    const Result<Vec2> cursor = app::parse_vec2(text);
    if (!cursor) return cursor.error();
    cursors.emplace_back(*cursor);
    return {};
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
            .take = [&options](std::string_view text) { return add_cursor(options.cursors, text); },
            .repeats = true};
}

Flag radius_flag(Options& options, std::string help) {
    return {"--radius", "PX", std::move(help), store(options.radius, app::parse_not_negative)};
}

Flag bias_flag(Options& options) {
    return {"--bias", "UNITS", "Count as visible what is this far behind a surface",
            store(options.bias, app::parse_not_negative)};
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
            {{"Options", std::move(own)}, camera, app::scene_flags(options.scene), app::limit_flags(options.limits)},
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
                    excluding(switch_flag("--bounds", "Use bounding boxes alone, the classic method", options.bounds),
                              {"--radius"})},
                   "Examples:\n"
                   "  pickray pick --at 640,360            The pearl, through the demo's ring\n"
                   "  pickray pick --at 640,360 --bounds   The ring, whose box has no hole\n"
                   "  pickray pick level.glb --camera camera.json --at 440.5,380.5 --json\n"
                   "  pickray pick scan.ply --radius 4 --at - < cursors.txt");
}

Command snap_command(Options& options) {
    return command(options, "snap", "Find the visible vertex, else edge, else surface near each cursor",
                   {required(at_flag(options)),
                    required(radius_flag(options, "How near is near enough")),
                    switch_flag("--midpoints", "Snap to the midpoints of edges too", options.midpoints),
                    {"--crease", "DEGREES", "Only boundaries, and edges that bend more than this",
                     store(options.crease_angle, parse_crease)},
                    bias_flag(options)},
                   "Examples:\n"
                   "  pickray snap part.stl --at 512,300 --radius 8\n"
                   "  pickray snap part.stl --at 512,300 --radius 8 --crease 30 --midpoints");
}

Command select_command(Options& options) {
    return command(
        options, "select", "List what lies in a box or a lasso",
        {{"--box", "X0,Y0,X1,Y1", "Two opposite corners", store(options.region, parse_box)},
         excluding({"--lasso", "X,Y,X,Y,X,Y...", "An outline, instead", store(options.region, parse_lasso)}, {"--box"}),
         switch_flag("--enclosed", "Only what lies wholly inside", options.enclosed),
         switch_flag("--visible", "Only what can be seen", options.visible),
         switch_flag("--pixels-only", "Only what a pixel centre shows, which is quicker", options.pixels_only),
         switch_flag("--primitives", "List triangles, segments and points", options.primitives),
         bias_flag(options)},
        "Examples:\n"
        "  pickray select --box 500,200,780,480 --enclosed\n"
        "  pickray select scan.ply --lasso 100,100,600,80,400,500 --visible --primitives");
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
                   {required({"-o,--output", "PICTURE.png", "The file to write", store(options.output, parse_path)}),
                    at_flag(options)},
                   "Examples:\n"
                   "  pickray render -o demo.png --at 640,360\n"
                   "  pickray render building.obj --up 0,0,1 --clip 0,0,-1,2.5 -o floor.png");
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

} // namespace

Result<Options> parse_options(const std::vector<std::string>& arguments) {
    Options options;
    // In the order of Action.
    const std::vector<Command> commands{info_command(options),   pick_command(options),    snap_command(options),
                                        select_command(options), explain_command(options), render_command(options)};
    const Result<app::Invocation> invocation = app::parse_command_line(arguments, program(), commands);
    if (!invocation) return invocation.error();
    if (invocation->answered) return options;

    options.action = static_cast<Action>(invocation->command);
    options.models = invocation->models;
    if (options.action == Action::select && !options.region) return wrong_command("--box or --lasso is required");
    return options;
}

} // namespace pickray::cli
