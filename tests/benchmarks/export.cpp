#include <fmt/core.h>

#include "benchmarks/inputs.h"
#include "benchmarks/suites.h"

namespace ddfconv::test {

void TimeExport(const Settings& settings) {
  PrintHeadings("Converting one DataStage export", {"CPU ms", "wall ms", "MB a second", "memory MB"});
  for (const int megabytes : {settings.Scaled(50), settings.Scaled(500)}) {
    const Scratch scratch;
    const Export dsx = WriteExport(scratch, megabytes);
    const Cost cost = CostOfWriting({dsx.path});
    PrintRow(fmt::format("{} MB, {} jobs", megabytes, dsx.jobs),
             {cost.cpu_ms, cost.wall_ms, megabytes * 1e3 / cost.wall_ms, cost.megabytes});
  }
}

}  // namespace ddfconv::test
