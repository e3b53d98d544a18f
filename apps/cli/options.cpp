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
    return command(options, "info", "Count what the models hold, and give their bounds and animations", {},
                   "Examples:\n"
                   "  pickray info engine.glb\n"
                   "  pickray info fox.glb --animation Walk --time 0.3 --json");
}

Command pick_command(Options& options) {
    return command(options, "pick", "Name the object, triangle and point under each cursor",
                   {required(at_flag(options)), switch_flag("--all", "Give every hit, nearest first", options.all),
                    switch_flag("--bounds", "Use bounding boxes alone, the classic method", options.bounds)},
                   "Examples:\n"
                   "  pickray pick --at 640,360            The pearl, through the demo's ring\n"
                   "  pickray pick --at 640,360 --bounds   The ring, whose box has no hole\n"
                   "  pickray pick level.glb --camera camera.json --at 440.5,380.5 --json\n"
                   "  pickray pick scan.ply --radius 4 --at - < cursors.txt");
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
    const std::vector<Command> commands{info_command(options), pick_command(options), render_command(options)};
    const Result<app::Invocation> invocation = app::parse_command_line(arguments, program(), commands);
    if (!invocation) return invocation.error();
    if (invocation->answered) return options;

    options.action = static_cast<Action>(invocation->command);
    options.models = invocation->models;
    return options;
}

} // namespace pickray::cli
