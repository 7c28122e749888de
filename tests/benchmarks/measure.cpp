#include "benchmarks/measure.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "harness/scratch.h"
#include "support/text.h"

namespace ddfconv::test {

Words Joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Cost CostOfCall(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  work();
  const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
  return {static_cast<double>(std::clock() - cpu_start) * 1e3 / CLOCKS_PER_SEC, wall.count()};
}

Cost CostOfProcess(Words words, int worst_status) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  const Scratch scratch;
  const std::string messages = scratch.Write("messages", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages.c_str(), O_WRONLY, 0);
  int status = -1;
  rusage usage{};
  const Cost waiting = CostOfCall([&] {
    pid_t child = 0;
    if (posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0) wait4(child, &status, 0, &usage);
  });
  posix_spawn_file_actions_destroy(&actions);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > worst_status)
    throw std::runtime_error(fmt::format("{:.200} failed\n{:.1000}", JoinText(words, " "), scratch.Read("messages")));
  const auto milliseconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
  };
  return {milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime), waiting.wall_ms,
          static_cast<double>(usage.ru_maxrss) / 1024};
}

Cost CostOfWriting(const Words& arguments, int worst_status) {
  const Scratch out;
  return CostOfProcess(Joined(Joined({DDFCONV_PROGRAM}, arguments), {"-o", out.Path()}), worst_status);
}

double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

std::vector<Cost> TakeTurns(int runs, const std::vector<std::function<Cost()>>& sides) {
  std::vector<std::vector<Cost>> costs(sides.size());
  for (int run = 0; run < runs; ++run) {
    for (size_t side = 0; side < sides.size(); ++side) costs[side].push_back(sides[side]());
  }
  std::vector<Cost> medians(sides.size());
  for (size_t side = 0; side < sides.size(); ++side) {
    for (const auto measure : {&Cost::cpu_ms, &Cost::wall_ms, &Cost::megabytes}) {
      std::vector<double> values;
      for (const Cost& cost : costs[side]) values.push_back(cost.*measure);
      medians[side].*measure = Median(values);
    }
  }
  return medians;
}

void PrintHeadings(const std::string& title, const Words& headings) {
  fmt::print("\n{:<60}", title);
  for (const std::string& heading : headings) fmt::print("{:>12}", heading);
  fmt::print("\n");
}

void PrintRow(const std::string& title, const std::vector<double>& figures) {
  fmt::print("  {:<58.57}", title);
  for (const double figure : figures)
    fmt::print("{:>12}", std::isnan(figure)
                             ? ""
                             : fmt::format("{:.{}f}", figure, figure < 100 && figure != std::floor(figure) ? 2 : 0));
  fmt::print("\n");
  std::fflush(stdout);
}

}  // namespace ddfconv::test
