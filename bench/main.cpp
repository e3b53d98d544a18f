#include "support/harness.hpp"

#include <pickray/version.hpp>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <set>

int main(int argc, char** argv) try {
    std::vector<bench::Section> sections = bench::Section::all();
    std::sort(sections.begin(), sections.end(), [](const auto& a, const auto& b) { return a.order < b.order; });

    const std::set<std::string> wanted(argv + 1, argv + argc);
    const auto is_wanted = [&wanted](const bench::Section& section) { return wanted.contains(section.name); };
    if (static_cast<std::size_t>(std::count_if(sections.begin(), sections.end(), is_wanted)) != wanted.size()) {
        std::fputs("usage: pickray_bench [SECTION...]\nThe sections are:", stderr);
        for (const bench::Section& section : sections) std::fprintf(stderr, " %s", section.name);
        std::fputs("\n", stderr);
        return 2;
    }

    std::printf("pickray %s on %s. Processor time of one thread; medians of rounds taken in turn with the peer.\n",
                pickray::version(), pickray::instruction_set());
    bench::Report report;
    for (const bench::Section& section : sections) {
        if (!wanted.empty() && !is_wanted(section)) continue;
        std::printf("\n### %s\n\n", section.name);
        std::puts("| Work | pickray | Against | Peer | Ratio | Goal |\n|---|---|---|---|---|---|");
        section.run(report);
    }
    return report.finish();
} catch (const std::exception& error) {
    std::fprintf(stderr, "pickray_bench: %s\n", error.what());
    return 1;
}
