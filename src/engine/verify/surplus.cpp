#include "engine/verify/surplus.h"

#include <fmt/core.h>

#include "engine/values/column_parser.h"
#include "support/text.h"

namespace ddfconv::engine {
namespace {

std::string Spelt(const ComparedColumn& column, size_t misfit) {
  const auto [index, kind, trims] = column;
  if (!IsParsed(kind)) return fmt::format("c{}", index);
  // Adding 0 drops the sign of a zero.
  std::string text = fmt::format("CAST(c{}{} AS VARCHAR)", index, IsNumber(kind) ? " + 0" : "");
  if (IsNumber(kind) || IsMoment(kind)) text = fmt::format(R"(regexp_replace({}, '(\.0| 00:00:00)$', ''))", text);
  return fmt::format("coalesce({}, misfits[{}])", text, misfit);
}

/// Each row that is left, then one for all rows. They end in how many more the first side has, and how many both have.
/// Values become text only after cancelling, since that costs more than all the rest.
std::string SurplusSql(const std::string& first, const std::string& second,
                       const std::vector<ComparedColumn>& columns) {
  std::vector<std::string> keys, values, texts, misfits{"CAST(NULL AS VARCHAR)"};
  for (const ComparedColumn& column : columns) {
    const std::string name = keys.emplace_back(fmt::format("c{}", column.index));
    const bool is_text = !IsParsed(column.kind);
    values.push_back(is_text && column.trims ? fmt::format("NULLIF(rtrim({0}, ' '), '') AS {0}", name) : name);
    if (!is_text) misfits.push_back(fmt::format("misfit{}", column.index));
    texts.push_back(Spelt(column, misfits.size()));
  }
  // Few rows have any, so they share one column, which keeps the others narrow.
  values.push_back(
      fmt::format("CASE WHEN coalesce({0}) IS NOT NULL THEN [{0}] END AS misfits", JoinText(misfits, ", ")));
  keys.emplace_back("misfits");
  return fmt::format(
      "SELECT {0}, sum(side), count(*) FROM (SELECT {1}, 1 AS side FROM {2} UNION ALL SELECT {1}, -1 FROM {3}) "
      "GROUP BY GROUPING SETS (({4}), ()) HAVING sum(side) <> 0 OR GROUPING({5}) = 1 ORDER BY GROUPING({5}), {4}",
      JoinText(texts, ", "), JoinText(values, ", "), first, second, JoinText(keys, ", "), keys.front());
}

int64_t TakeNumber(Row& row) {
  const int64_t number = ParseInteger(row.back().value_or("")).value_or(0);
  row.pop_back();
  return number;
}

}  // namespace

std::pair<Surplus, Surplus> FindSurplus(Database& database, const std::string& first, const std::string& second,
                                        const std::vector<ComparedColumn>& columns) {
  std::vector<Row> rows = database.Query(SurplusSql(first, second, columns)).rows;
  std::pair<Surplus, Surplus> sides;
  for (Row& row : rows) {
    const int64_t both = TakeNumber(row), more = TakeNumber(row);
    if (&row == &rows.back()) {
      sides.first.total = (both + more) / 2;
      sides.second.total = (both - more) / 2;
    } else {
      std::vector<Row>& left = (more > 0 ? sides.first : sides.second).rows;
      left.insert(left.end(), std::abs(more) - 1, row);
      left.push_back(std::move(row));
    }
  }
  return sides;
}

}  // namespace ddfconv::engine
