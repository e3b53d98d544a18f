#pragma once

#include <string>

namespace pickray::cli {

/// A percentage on standard error, if that is a terminal. It leaves no trace once it is destroyed.
class ProgressLine {
public:
    explicit ProgressLine(std::string label);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(double fraction);

private:
    std::string label_;
    std::string eraser_; ///< Made ahead, so that erasing needs no memory.
    bool on_terminal_;
    int percent_ = -1;
};

} // namespace pickray::cli
