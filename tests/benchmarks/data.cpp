#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>

#include "benchmarks/inputs.h"
#include "benchmarks/suites.h"
#include "engine/workbooks.h"

namespace ddfconv::test {
namespace {

Cost CostOfShell(const std::string& sql, const Scratch& folder) {
  return CostOfProcess({"duckdb", "-bail", "-c", ReplaceAll(sql, "FOLDER", folder.Path())});
}

void TimeTextFile(const Case& design, const std::string& flow, const Scratch& folder) {
  const auto compare = [&](const std::string& command, const std::function<Cost()>& ours) {
    const std::string sql = design.All("views").at(0)->text + design.All(command).at(0)->text;
    const std::vector<Cost> costs = TakeTurns(1, {[&] { return CostOfShell(sql, folder); }, ours});
    PrintRow(
        fmt::format("{}, {} MB of CSV", command, std::filesystem::file_size(folder.Path("Orders.csv")) / 1'000'000),
        {costs[0].cpu_ms, costs[1].cpu_ms, costs[1].cpu_ms / costs[0].cpu_ms, costs[1].wall_ms / costs[0].wall_ms,
         costs[1].megabytes});
  };
  compare("extract", [&] { return CostOfWriting({"extract", flow}); });
  compare("run", [&] { return CostOfWriting({"run", flow}); });
  // It is compared with what the shell wrote for `run`, and fails if they differ.
  compare("verify", [&] {
    return CostOfProcess({DDFCONV_PROGRAM, "verify", flow, "--expected", folder.Path("result.csv")});
  });
}

void TimeWorkbook(const std::string& flow, const Scratch& folder, int rows) {
  // In a process of its own, whose memory does not count.
  if (fork() == 0) {
    engine::WriteWorkbook(folder.Path("Orders.xlsx"), {{"Orders", folder.Read("grid.txt")}});
    _exit(0);
  }
  wait(nullptr);
  const Cost cost = CostOfWriting({"run", flow});
  PrintRow(fmt::format("run, {} rows of .xlsx", rows), {NAN, cost.cpu_ms, NAN, NAN, cost.megabytes});
}

}  // namespace

void TimeData(const Settings& settings) {
  PrintHeadings("Reading data, in CPU time", {"shell ms", "ddfconv ms", "ratio", "wall ratio", "memory MB"});
  for (const Case& design : CasesOf("data", settings.words)) {
    const int rows = settings.Scaled(std::stoi(design.All("size").at(0)->argument));
    const Scratch folder;
    const std::string flow = WriteDesign(design, folder);
    CostOfShell(TablesSql(rows) + design.All("prepare").at(0)->text, folder);
    Contains(design.title, ".xlsx") ? TimeWorkbook(flow, folder, rows) : TimeTextFile(design, flow, folder);
  }
}

}  // namespace ddfconv::test
