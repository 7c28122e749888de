#include <gtest/gtest.h>

#include "harness/scratch.h"
#include "harness/transcript.h"

namespace ddfconv::test {
namespace {

TEST(Help, HasExamplesThatWorkForEveryCommandAndAction) {
  const Scratch scratch;
  const auto copy = [&](const std::string& from, const std::string& to) {
    scratch.Write(to, ReadFile("examples/sales/" + from, size_t{1} << 20));
  };
  for (const std::string folder : {"", "designs/", "flows/"}) copy("sales.tfl", folder + "Sales.tfl");
  for (const std::string folder : {"", "files/"}) {
    for (const char* table : {"orders.csv", "stores.csv"}) copy(table, folder + table);
  }
  CheckTranscript(R"($ ddfconv run Sales.tfl -o . 2>/dev/null && mv monthly_profit.csv profit.csv
$ ddfconv --help | sed -n '/^Other commands/,/^$/s/^  \([a-z]*\) .*/\1/p' > commands; wc -l < commands
11
$ for command in '' $(cat commands); do
>   ddfconv $command --help | sed -n '/^Example/,/^$/s/^  //p' > example
>   grep -q "^ddfconv $command" example && sh -e example > said 2>&1 || cat example said
> done
$ for action in list show generate edit approve report reset; do
>   ddfconv stage $action --help | grep -q "ddfconv stage $action Sales.tfl" || echo $action has none
> done
)",
                  scratch.Path());
}

}  // namespace
}  // namespace ddfconv::test
