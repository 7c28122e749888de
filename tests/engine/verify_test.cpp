#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/verify/comparison_sql.h"
#include "engine/verify/row_matching.h"
#include "engine/workbooks.h"
#include "harness/scratch.h"
#include "harness/tables.h"

namespace ddfconv::engine {
namespace {

CompiledOutput Orders() {
  return {.step = {"id", "Orders"},
          .sql = "FROM (VALUES (DATE '2024-03-01', 'a ', 1.5), (DATE '2024-03-02', 'b', 2.5))",
          .converted = true,
          .columns = {{"day", {"Day", {.kind = TypeKind::kDate}}},
                      {"item_name", {"Item Name", {.kind = TypeKind::kString}}},
                      {"price", {"Price", {.kind = TypeKind::kReal}}}}};
}

TEST(Verify, FindsExactlyTheRowsThatWereSpoiltAmongShuffledNoisyOnes) {
  std::mt19937 random(6);
  std::vector<Row> expected, actual;
  size_t missing = 0, extra = 0, changed = 0;
  for (int id = 0; id < 3000; ++id) {
    const double share = static_cast<double>(random() % 1000) / 1000;
    const auto row = [&](double error) -> Row {
      return {std::to_string(id), fmt::format("{}", share + error), fmt::format("{}", 1 - share), std::nullopt};
    };
    const auto fate = random() % 20;
    if (fate != 0) expected.push_back(row(0));
    if (fate != 1) actual.push_back(row(fate == 2 ? 0.01 : 1e-8));
    extra += fate == 0 ? 1 : 0;
    missing += fate == 1 ? 1 : 0;
    changed += fate == 2 ? 1 : 0;
  }
  std::ranges::shuffle(actual, random);
  const RowDifferences found = MatchRows(expected, actual, {{false, true, true, false}, 1e-6, {0}});
  EXPECT_EQ(found.missing.size(), missing);
  EXPECT_EQ(found.extra.size(), extra);
  ASSERT_EQ(found.changed.size(), changed);
  for (const ChangedRow& row : found.changed) EXPECT_EQ(row.columns, std::vector<size_t>{1});
}

TEST(Verify, ReadsTheSheetThatIsNamedOrHasTheStepsName) {
  const test::Scratch scratch;
  const std::string book = scratch.Path("answer.xlsx");
  WriteWorkbook(book, {{"Other", "Day|Item Name|Price\n@45352|a|1.5"},
                       {"Orders", "Day|Item Name|Price\n@45353|b|2.5\n@45352|a|1.5"}});
  const CompiledDesign design{.package = {book}, .outputs = {Orders()}};
  const Verification found = Verify(design, {{0, book}, {0, book + "#Other"}}, {}, {});
  ASSERT_EQ(found.comparisons.size(), 2);
  EXPECT_TRUE(found.comparisons[0].Matches());
  EXPECT_EQ(found.comparisons[1].rows.extra, (std::vector<Row>{{"2024-03-02", "b", "2.5"}}));
}

TEST(Verify, TellsWholeNumbersApartHoweverLongAndKeepsWhatIsNone) {
  const test::Scratch scratch;
  // The short line comes too late to be seen before DuckDB reads the file.
  std::string csv =
      "N,Note\n\"9,007,199,254,740,993\",a\n9007199254740992,b\n100000000000000000001,c\n2.5,d\nx,e\n2.9999999999999,"
      "f\n";
  for (int row = 0; row < 300; ++row) csv += "7,g\n";
  const std::string file = scratch.Write("answer.csv", csv + "8\n");
  const CompiledOutput output{
      .step = {"id", "Numbers"},
      .sql =
          "FROM (VALUES (9007199254740993, 'a'), (9007199254740993, 'b'), (100000000000000000001, 'c'), (2, 'd'), "
          "(NULL, 'e'), (3, 'f'), (8, '')) UNION ALL SELECT 7, 'g' FROM range(302)",
      .converted = true,
      .columns = {{"n", {"N", {.kind = TypeKind::kInteger}}}, {"note", {"Note", {.kind = TypeKind::kString}}}}};
  const Comparison found = Verify({.package = {file}, .outputs = {output}}, {{0, file}}, {}, {}).comparisons.at(0);
  EXPECT_EQ(found.expected_rows, 307);
  EXPECT_EQ(found.actual_rows, 309);
  std::vector<Row> changed;
  for (const ChangedRow& row : found.rows.changed) changed.push_back({row.expected[0], row.actual[0]});
  EXPECT_EQ(changed, (std::vector<Row>{{"9007199254740992", "9007199254740993"}, {"2.5", "2"}, {"x", std::nullopt}}));
  EXPECT_EQ(found.rows.extra, (std::vector<Row>{{"7", "g"}, {"7", "g"}}));
  EXPECT_TRUE(found.rows.missing.empty());
}

TEST(Verify, WritesSqlThatFindsTheRowsWhichTwoTablesDoNotShare) {
  const CompiledOutput output = Orders();
  std::vector<CompiledColumn> old_columns = output.columns;
  for (CompiledColumn& column : old_columns) column.name = column.source.name;
  const Row same = {"2024-03-01", std::nullopt, "1.5"};
  const Row twice = {"2024-03-02", "b", "2"};
  for (test::Engine* engine : test::Engines()) {
    engine->Reset();
    test::CreateTable(*engine, {"old_orders"}, old_columns, {same, twice, twice});
    test::CreateTable(*engine, {"new_orders"}, output.columns, {{"2024-03-01", std::nullopt, "1.50000001"}, twice});
    const Rows rows =
        engine->Query(ComparisonSql(output, "old_orders", "new_orders", {}, sql::DialectNamed(engine->Dialect())));
    ASSERT_EQ(rows.rows.size(), 1) << engine->Dialect();
    EXPECT_EQ((Row{rows.rows[0][1], rows.rows[0][3], rows.rows[0][4]}), (Row{"b", "2", "1"}));
  }
}

}  // namespace
}  // namespace ddfconv::engine
