#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "common/command_line.hpp"
#include "common/console.hpp"
#include "common/trial_load.hpp"

#include <cstdio>
#include <exception>
#include <new>

int main(int argc, char** argv) {
    using namespace pickray;
    try {
        app::enable_trial_loads(argc, argv);
        const Result<cli::Options> options = cli::parse_options(app::utf8_arguments(argc, argv));
        const Result<> outcome = options ? cli::run(*options) : options.error();
        if (outcome) return 0;
        app::report(cli::program_name, outcome.error().message);
        if (!options) app::print(app::Stream::error, "Add --help to see what can be given.\n");
        return app::exit_status(outcome.error());
    } catch (const std::bad_alloc&) {
        std::fprintf(stderr, "%s: out of memory\n", cli::program_name);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", cli::program_name, error.what());
    }
    return 1;
}
