// A damaged file can crash assimp, and with it a user's unsaved edits. So the program first has a copy of itself load
// such a file.
#pragma once

#include <pickray/io/load.hpp>
#include <pickray/result.hpp>

#include <filesystem>

namespace pickray::app {

/// For the start of `main`. In a copy that `try_loading` started, this loads the file and exits.
void enable_trial_loads(int argc, const char* const* argv);

/// Fails if the file crashes the copy, or if `options.on_progress` cancels. Where no copy can be started, it passes.
Result<> try_loading(const std::filesystem::path& file, const io::LoadOptions& options);

} // namespace pickray::app
