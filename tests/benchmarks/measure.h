#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ddfconv::test {

struct Cost {
  double cpu_ms = 0;
  double wall_ms = 0;
  double megabytes = 0;  ///< The most memory at any time. A process starts at its parent's, so keep this one small.
};

using Words = std::vector<std::string>;

Words Joined(Words first, const Words& second);

/// Of a whole process, whose output is dropped. Throws, with its messages, if it exits with more than `worst_status`.
Cost CostOfProcess(Words words, int worst_status = 0);

/// Of ddfconv with these arguments, and an empty folder to write into.
Cost CostOfWriting(const Words& arguments, int worst_status = 0);

/// Of work in this process, on all its threads.
Cost CostOfCall(const std::function<void()>& work);

double Median(std::vector<double> values);

/// The median cost of each side. They take turns, so that a busy machine slows them all.
std::vector<Cost> TakeTurns(int runs, const std::vector<std::function<Cost()>>& sides);

void PrintHeadings(const std::string& title, const Words& headings);
/// NAN leaves a gap.
void PrintRow(const std::string& title, const std::vector<double>& figures);

}  // namespace ddfconv::test
