#include "common/command_line.hpp"

#include "common/console.hpp"
#include "common/quoting.hpp"

#include <pickray/version.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <memory>

namespace pickray::app {
namespace {

// Leaves out the lists of exclusions that CLI11 would print after a flag's value; the help texts say it in words.
class Formatter final : public CLI::Formatter {
public:
    std::string make_option_opts(const CLI::Option* option) const override {
        const std::string value = option->get_type_name();
        return value.empty() || option->get_positional() ? "" : " " + value;
    }
};

CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
    if (flag.value.empty()) return app.add_flag_callback(flag.names, [&] { *flag.take(""); })->disable_flag_override();
    const auto take = [&](std::string& value) {
        const Result<> taken = flag.take(value);
        return taken ? "" : in_quotes(value) + ": " + taken.error().message;
    };
    return app.add_option(flag.names)
        ->type_name(flag.value)
        ->expected(1)
        ->check(CLI::Validator(take, ""))
        ->multi_option_policy(flag.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw);
}

void declare(CLI::App& app, const Command& command) {
    // Otherwise /home/model.obj would be a flag on Windows.
    app.allow_windows_style_options(false);
    // Help is given whatever the other values are, which CLI11 would check first.
    app.set_help_flag("-h,--help", "Print this help")->group("Options")->each([](const std::string&) {
        throw CLI::CallForHelp();
    });
    for (const FlagGroup& group : command.groups) {
        for (const Flag& flag : group.flags) {
            CLI::Option* option = add_flag(app, flag);
            option->description(flag.help)->group(group.heading)->required(flag.required);
            for (const std::string& rival : flag.excludes) option->excludes(rival);
        }
    }
}

Error missing_command(const std::vector<std::string>& arguments, const std::vector<Command>& subcommands) {
    std::string message = arguments.empty() ? "a command is needed" : in_quotes(arguments[0]) + " is not a command";
    message += "; the commands are";
    for (const Command& command : subcommands) message += (&command == subcommands.data() ? " " : ", ") + command.name;
    return wrong_command(message);
}

} // namespace

Error wrong_command(std::string message) { return {ErrorCode::invalid_argument, std::move(message)}; }

int exit_status(const Error& error) { return error.code == ErrorCode::invalid_argument ? 2 : 1; }

Flag switch_flag(std::string name, std::string help, bool& target) {
    return {std::move(name), "", std::move(help), [&target](std::string_view) {
                target = true;
                return Result<>{};
            }};
}

Result<Invocation> parse_command_line(const std::vector<std::string>& arguments, const Command& program,
                                      const std::vector<Command>& subcommands) {
    CLI::App app(program.summary, program.name);
    app.formatter(std::make_shared<Formatter>());
    app.get_formatter()->column_width(32);
    app.set_version_flag("--version", program.name + " " + version(), "Print the version")->group("Options");
    app.require_subcommand(subcommands.empty() ? 0 : 1, 1);
    declare(app, program);

    Invocation invocation;
    std::vector<std::string> models;
    const std::string models_help = "glTF, GLB, OBJ, STL, PLY, FBX, PMX and more; with none, a demo scene";
    if (subcommands.empty()) app.add_option("MODEL", models, models_help);
    for (std::size_t i = 0; i < subcommands.size(); ++i) {
        CLI::App& subcommand = *app.add_subcommand(subcommands[i].name, subcommands[i].summary)->group("Commands");
        declare(subcommand, subcommands[i]);
        subcommand.add_option("MODEL", models, models_help);
        subcommand.callback([&invocation, i] { invocation.command = i; });
    }

    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForVersion& version_line) {
        print(Stream::out, std::string(version_line.what()) + "\n");
        return Invocation{.answered = true};
    } catch (const CLI::CallForHelp&) {
        // Newer versions of CLI11 would reflow a footer, and lose its columns.
        const auto chosen =
            std::ranges::find_if(subcommands, [&](const Command& c) { return app.got_subcommand(c.name); });
        std::string help = app.help();
        help.erase(help.find_last_not_of('\n') + 1);
        print(Stream::out, help + "\n\n" + (chosen == subcommands.end() ? program : *chosen).footer + "\n");
        return Invocation{.answered = true};
    } catch (const CLI::ParseError& error) {
        if (!subcommands.empty() && app.get_subcommands().empty()) return missing_command(arguments, subcommands);
        return wrong_command(shortened(error.what(), 300));
    }
    for (const std::string& model : models) invocation.models.push_back(path_from_utf8(model));
    return invocation;
}

} // namespace pickray::app
