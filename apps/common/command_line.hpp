#pragma once

#include <pickray/result.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// A program describes its flags as data, so that CLI11, which is slow to compile, stays in one source file.
namespace pickray::app {

/// An error in the command itself, as opposed to a file that it names.
[[nodiscard]] Error wrong_command(std::string message);

/// 2 for a `wrong_command`, and 1 for any other error.
[[nodiscard]] int exit_status(const Error& error);

/// Checks and stores a flag's value. An error gives the cause alone; the parser adds the flag and the value.
using Take = std::function<Result<>(std::string_view value)>;

struct Flag {
    std::string names; ///< Such as "--eye" or "-o,--output".
    std::string value; ///< How the help shows the value, such as "X,Y,Z". Empty for a switch, which has none.
    std::string help;
    Take take;
    bool repeats = false;
    bool required = false;
    std::vector<std::string> excludes; ///< Earlier flags of the command that may not be given with this one.
};

/// A flag without a value, which sets `target`.
[[nodiscard]] Flag switch_flag(std::string name, std::string help, bool& target);

struct FlagGroup {
    std::string heading;
    std::vector<Flag> flags;
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<FlagGroup> groups;
    std::string footer; ///< The end of the help: notes and examples.
};

struct Invocation {
    bool answered = false;   ///< The help or the version was asked for and printed; nothing is left to do.
    std::size_t command = 0; ///< Which of the subcommands was given.
    std::vector<std::filesystem::path> models;
};

/// Parses `arguments` for `program`, which also gets --help and --version. Models are arguments of the subcommands,
/// or of the program if it has none. Every error is a `wrong_command`.
Result<Invocation> parse_command_line(const std::vector<std::string>& arguments, const Command& program,
                                      const std::vector<Command>& subcommands = {});

} // namespace pickray::app
