#include "support/harness.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

namespace bench {

double cpu_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

Times race(int rounds, const std::function<double()>& ours, const std::function<double()>& peer) {
    std::vector<double> our_times;
    std::vector<double> peer_times;
    for (int round = 0; round < rounds; ++round) {
        our_times.push_back(ours());
        peer_times.push_back(peer());
    }
    return {median(our_times), median(peer_times)};
}

std::string number_text(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), value >= 100 ? "%.0f" : "%.3g", value);
    return text.data();
}

std::string duration_text(double seconds) {
    if (seconds < 1e-6) return number_text(seconds * 1e9) + " ns";
    if (seconds < 1e-3) return number_text(seconds * 1e6) + " us";
    return seconds < 1 ? number_text(seconds * 1e3) + " ms" : number_text(seconds) + " s";
}

void Report::faster(const std::string& work, const std::string& against, Times times, double goal) {
    const double ratio = times.peer / times.ours;
    row(work, duration_text(times.ours), against, duration_text(times.peer), number_text(ratio) + "x as fast",
        goal > 0 ? "at least " + number_text(goal) + "x" : "", ratio >= goal);
}

void Report::within(const std::string& work, const std::string& against, Times times, double goal) {
    const double ratio = times.ours / times.peer;
    row(work, duration_text(times.ours), against, duration_text(times.peer), number_text(ratio) + "x its time",
        goal > 0 ? "at most " + number_text(goal) + "x" : "", ratio <= goal);
}

void Report::row(const std::string& work, const std::string& ours, const std::string& against, const std::string& peer,
                 const std::string& ratio, const std::string& goal, bool reached) {
    const bool missed = !goal.empty() && !reached;
    goals_ += goal.empty() ? 0 : 1;
    missed_ += missed ? 1 : 0;
    std::printf("| %-52s | %9s | %-36s | %9s | %-16s | %s%s |\n", work.c_str(), ours.c_str(), against.c_str(),
                peer.c_str(), ratio.c_str(), goal.c_str(), missed ? " MISSED" : "");
    std::fflush(stdout);
}

void Report::expect(bool agreed, const std::string& what) {
    ++comparisons_;
    if (agreed) return;
    ++disagreements_;
    std::fprintf(stderr, "The answers differ: %s\n", what.c_str());
}

int Report::finish() const {
    std::printf("\n%d of %d goals reached; the answers agree in %d of %d comparisons.\n", goals_ - missed_, goals_,
                comparisons_ - disagreements_, comparisons_);
    return disagreements_ == 0 ? 0 : 1;
}

Section::Section(int place, const char* key, void (*rows)(Report&)) : order(place), name(key), run(rows) {
    all().push_back(*this);
}

std::vector<Section>& Section::all() {
    static std::vector<Section> sections;
    return sections;
}

} // namespace bench
