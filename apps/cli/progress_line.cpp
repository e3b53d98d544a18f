#include "cli/progress_line.hpp"

#include "common/console.hpp"

#include <utility>

namespace pickray::cli {

ProgressLine::ProgressLine(std::string label)
    : label_(std::move(label)), eraser_('\r' + std::string((label_ + " 100%").size(), ' ') + '\r'),
      on_terminal_(app::is_terminal(app::Stream::error)) {}

ProgressLine::~ProgressLine() {
    if (percent_ >= 0) app::print(app::Stream::error, eraser_);
}

void ProgressLine::show(double fraction) {
    const int percent = static_cast<int>(100 * fraction);
    if (!on_terminal_ || percent <= percent_) return;
    percent_ = percent;
    app::print(app::Stream::error, '\r' + label_ + ' ' + std::to_string(percent) + '%');
}

} // namespace pickray::cli
