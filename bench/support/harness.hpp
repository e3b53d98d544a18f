#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

// Every figure is a ratio to a peer, so the two must take turns: a shared machine's speed drifts by more than most
// of the differences. Google Benchmark runs one benchmark to its end before the next, hence this small harness.
namespace bench {

/// The processor time of the calling thread.
double cpu_seconds();

template <class Work> double seconds(Work&& work) {
    const double start = cpu_seconds();
    work();
    benchmark::ClobberMemory();
    return cpu_seconds() - start;
}

/// The mean for each of `items`.
template <class Item, class Work> double seconds_each(const std::vector<Item>& items, Work&& work) {
    return seconds([&] {
               for (const Item& item : items) work(item);
           }) /
           static_cast<double>(items.size());
}

double median(std::vector<double> values);

/// In seconds.
struct Times {
    double ours = 0;
    double peer = 0;
};

/// Runs the two in turn, `rounds` times, and gives the medians of the seconds that they return.
Times race(int rounds, const std::function<double()>& ours, const std::function<double()>& peer);

/// Such as "1.23 ms".
std::string duration_text(double seconds);

/// Three significant digits.
std::string number_text(double value);

/// Prints the table, a row at a time.
class Report {
public:
    /// The peer's time over ours, which is to be at least `goal` unless that is zero.
    void faster(const std::string& work, const std::string& against, Times times, double goal = 0);

    /// Our time over the peer's, which is to be at most `goal` unless that is zero.
    void within(const std::string& work, const std::string& against, Times times, double goal = 0);

    /// Any other row. `goal` is empty if there is none.
    void row(const std::string& work, const std::string& ours, const std::string& against, const std::string& peer,
             const std::string& ratio, const std::string& goal, bool reached);

    /// Records a comparison of answers. Any that fails makes the whole run fail.
    void expect(bool agreed, const std::string& what);

    /// Prints the totals and gives the exit status.
    [[nodiscard]] int finish() const;

private:
    int goals_ = 0;
    int missed_ = 0;
    int comparisons_ = 0;
    int disagreements_ = 0;
};

/// A group of rows that can be run alone by its name. Define one at namespace scope.
struct Section {
    Section(int place, const char* key, void (*rows)(Report&));

    int order;
    const char* name;
    void (*run)(Report&);

    static std::vector<Section>& all();
};

} // namespace bench
