#include "common/command_line.hpp"

#include "common/console.hpp"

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

void declare(CLI::App& app, const Flag& flag, const std::string& heading) {
    CLI::Option* option = flag.value.empty() ? app.add_flag(flag.names)->disable_flag_override()
                                             : app.add_option(flag.names)->type_name(flag.value)->expected(1);
    option->description(flag.help)->group(heading)->required(flag.required);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

CLI::Option* option_of(CLI::App& app, const Flag& flag) {
    return app.get_option(flag.names.substr(0, flag.names.find(',')));
}

void declare(CLI::App& app, const Command& command) {
    app.footer(command.footer);
    // Otherwise /home/model.obj would be a flag on Windows.
    app.allow_windows_style_options(false);
    for (const FlagGroup& group : command.groups) {
        for (const Flag& flag : group.flags) declare(app, flag, group.heading);
    }
}

void declare_models(CLI::App& app, std::vector<std::string>& models) {
    app.add_option("MODEL", models, "glTF, GLB, OBJ, STL, PLY, FBX and more; with none, a demo scene");
}

Result<> take_values(CLI::App& app, const Flag& flag) {
    const CLI::Option& option = *option_of(app, flag);
    if (option.count() == 0) return {};
    const std::string name = option.get_name();
    if (option.count() > 1 && !flag.repeats && !flag.value.empty()) return wrong_command(name + " is given twice");
    const auto rival = std::find_if(flag.excludes.begin(), flag.excludes.end(),
                                    [&](const std::string& other) { return app.count(other) > 0; });
    if (rival != flag.excludes.end()) return wrong_command(name + " cannot be used with " + *rival);
    const auto refusal = [&](const std::string& value, const Error& cause) {
        return wrong_command(name + " '" + value + "': " + cause.message);
    };
    for (const std::string& value : option.results()) {
        if (const Result<> taken = flag.take(value); !taken) return refusal(value, taken.error());
    }
    return {};
}

Result<> take_values(CLI::App& app, const Command& command) {
    for (const FlagGroup& group : command.groups) {
        for (const Flag& flag : group.flags) {
            if (Result<> taken = take_values(app, flag); !taken) return taken;
        }
    }
    return {};
}

Error missing_command(const std::vector<std::string>& arguments, const std::vector<Command>& subcommands) {
    std::string message = arguments.empty() ? "a command is needed" : "'" + arguments[0] + "' is not a command";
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
    app.set_help_flag("-h,--help", "Print this help");
    app.set_version_flag("--version", program.name + " " + version(), "Print the version");
    app.require_subcommand(subcommands.empty() ? 0 : 1, 1);
    declare(app, program);

    std::vector<std::string> models;
    if (subcommands.empty()) declare_models(app, models);
    for (const Command& command : subcommands) {
        CLI::App& subcommand = *app.add_subcommand(command.name, command.summary)->group("Commands");
        declare(subcommand, command);
        declare_models(subcommand, models);
    }

    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForVersion& version_line) {
        print(Stream::out, std::string(version_line.what()) + "\n");
        return Invocation{.answered = true};
    } catch (const CLI::CallForHelp&) {
        print(Stream::out, app.help());
        return Invocation{.answered = true};
    } catch (const CLI::ParseError& error) {
        if (!subcommands.empty() && app.get_subcommands().empty()) return missing_command(arguments, subcommands);
        return wrong_command(error.what());
    }

    Invocation invocation;
    for (const std::string& model : models) invocation.models.push_back(path_from_utf8(model));
    if (const Result<> taken = take_values(app, program); !taken) return taken.error();
    for (std::size_t i = 0; i < subcommands.size(); ++i) {
        CLI::App& subcommand = *app.get_subcommand(subcommands[i].name);
        if (!subcommand.parsed()) continue;
        invocation.command = i;
        if (const Result<> taken = take_values(subcommand, subcommands[i]); !taken) return taken.error();
    }
    return invocation;
}

} // namespace pickray::app
