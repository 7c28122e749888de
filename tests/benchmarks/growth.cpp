#include <algorithm>

#include "benchmarks/inputs.h"
#include "benchmarks/suites.h"
#include "ddfconv/convert.h"
#include "support/text.h"

namespace ddfconv::test {
namespace {

/// Converts in this process, since starting another would hide what the smaller design costs.
class Converter {
 public:
  explicit Converter(const Case& design) : path_(WriteDesign(design, scratch_)) {}

  Cost operator()() {
    Conversion conversion;
    const Cost cost = CostOfCall([&] { conversion = Convert({path_}, {}); });
    if (conversion.report.ExitStatus() != 0) CostOfWriting({path_});  // Throws, with the messages.
    sql_bytes = 0;
    for (const GeneratedFile& file : conversion.files) {
      if (Extension(file.path) == ".sql") sql_bytes += static_cast<double>(file.text.size());
    }
    return cost;
  }

  double sql_bytes = 0;

 private:
  Scratch scratch_;
  std::string path_;
};

}  // namespace

void TimeGrowth(const Settings& settings) {
  PrintHeadings("Ten times the size, in CPU time", {"size", "ms", "ms at 10x", "time ratio", "SQL ratio"});
  for (const Case& design : CasesOf("growth", settings.words)) {
    const int size = std::max(1, settings.Scaled(std::stoi(design.All("size").at(0)->argument)));
    Converter small(AtSize(design, size)), large(AtSize(design, 10 * size));
    const std::vector<Cost> costs = TakeTurns(5, {std::ref(small), std::ref(large)});
    PrintRow(design.title, {static_cast<double>(size), costs[0].cpu_ms, costs[1].cpu_ms,
                            costs[1].cpu_ms / costs[0].cpu_ms, large.sql_bytes / small.sql_bytes});
  }
}

}  // namespace ddfconv::test
