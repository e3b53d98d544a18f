#pragma once

#include "cli/options.hpp"

namespace pickray::cli {

/// Loads the models and prints the answers. Whatever can be refused is, before anything goes to standard output; only
/// a bad line of standard input comes later.
Result<> run(const Options& options);

} // namespace pickray::cli
