#include "bench/measure/timing.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>
#include <vector>

namespace {

// Takes the figures, where Google Benchmark's own reporters would print them.
struct collector final : benchmark::BenchmarkReporter {
    double real_ns = 0, cpu_ns = 0;
    bool reported = false;

    bool ReportContext(const Context &) override { return true; }
    void ReportRuns(const std::vector<Run> &runs) override {
        real_ns = runs.front().GetAdjustedRealTime();
        cpu_ns = runs.front().GetAdjustedCPUTime();
        reported = true;
    }
};

// Google Benchmark's flags take their defaults from the environment, as BENCHMARK_FORMAT and V, and
// it exits with 0 on a value that it does not know. Those that the API cannot overrule are set
// here.
bool initialise() {
    std::string flags[] = {"hitbench",
                           "--benchmark_out=",
                           "--benchmark_out_format=json",
                           "--benchmark_format=console",
                           "--benchmark_color=auto",
                           "--benchmark_time_unit=ns",
                           "--benchmark_list_tests=false",
                           "--benchmark_min_warmup_time=0",
                           "--benchmark_perf_counters=",
                           "--v=0"};
    std::vector<char *> words;
    for (std::string &flag : flags) {
        words.push_back(flag.data());
    }
    int count = static_cast<int>(words.size());
    benchmark::Initialize(&count, words.data());
    return true;
}

bool loop(const timed_work &work, benchmark::State &state) {
    bool fine = true;
    while (state.KeepRunning()) {
        fine &= work.run(work.owner);
    }
    return fine;
}

// Pausing reads the CPU clock, a system call that a short run would notice, so real time is manual.
bool loop_with_preparation(const timed_work &work, benchmark::State &state) {
    using clock = std::chrono::steady_clock;
    bool fine = true;
    while (state.KeepRunning()) {
        state.PauseTiming();
        fine = fine && work.prepare(work.owner);
        state.ResumeTiming();
        const clock::time_point start = clock::now();
        fine = fine && work.run(work.owner);
        state.SetIterationTime(std::chrono::duration<double>(clock::now() - start).count());
    }
    return fine;
}

} // namespace

bool time_iterations(const timed_work *work, int64_t iterations, double *real_ns, double *cpu_ns) {
    static const bool initialised = initialise();
    bool fine = initialised;
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    auto *entry = benchmark::RegisterBenchmark("work", [&](benchmark::State &state) {
        fine = work->prepare ? loop_with_preparation(*work, state) : loop(*work, state);
    });
    entry->Iterations(iterations)->Repetitions(1)->Unit(benchmark::kNanosecond);
    if (work->prepare) {
        entry->UseManualTime();
    } else {
        entry->UseRealTime();
    }
    if (work->threaded) {
        entry->MeasureProcessCPUTime();
    }
    collector figures;
    benchmark::RunSpecifiedBenchmarks(&figures, "work");
    benchmark::ClearRegisteredBenchmarks();
    *real_ns = figures.real_ns;
    *cpu_ns = figures.cpu_ns;
    return fine && figures.reported;
}
