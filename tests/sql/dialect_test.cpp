#include "sql/dialect.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "ddfconv/convert.h"
#include "expr/core_functions.h"

namespace ddfconv::sql {
namespace {

bool Decides(std::span<const Spelling> spellings, std::string_view function) {
  return std::ranges::any_of(spellings, [&](const Spelling& row) { return row.function == function && !row.when; });
}

TEST(Dialects, SpellOrRefuseEveryCoreFunction) {
  for (const Dialect* dialect : Dialects()) {
    for (const CoreFunction& function : CoreFunctions()) {
      EXPECT_TRUE(Decides(dialect->spellings, function.name) || Decides(StandardSpellings(), function.name))
          << dialect->name << " leaves " << function.name << " undecided";
    }
  }
}

TEST(Dialects, HaveNoRowThatIsNeverUsed) {
  for (const Dialect* dialect : Dialects()) {
    for (size_t i = 0; i < dialect->spellings.size(); ++i) {
      const std::string_view function = dialect->spellings[i].function;
      EXPECT_NO_THROW(CoreFunctionNamed(function)) << dialect->name;
      EXPECT_FALSE(Decides(dialect->spellings.first(i), function)) << dialect->name << " hides a row of " << function;
    }
  }
}

// No engine at hand tells these from a spelling that the vendor's reference leaves open, or from a longer one.
TEST(Dialects, SpellAsTheirReferencesDo) {
  const struct {
    const char* dialect;
    const char* language;
    const char* formula;
    const char* part;
  } rows[] = {
      {"snowflake", "tableau", "r % 2", "r - 2 * TRUNC(r / 2)"},
      {"snowflake", "tableau", "REPLACE(s, t, 'x')", "WHEN t = ''"},
      {"snowflake", "tableau", R"(REGEXP_MATCH(s, '[\x01-\x08\x7F]'))", R"([\u0001-\u0008\u007F])"},
      {"snowflake", "tableau", R"(REGEXP_MATCH(s, '\\x41'))", R"(\\\\x41)"},
      {"snowflake", "datastage", "TimestampOffsetBySeconds(at, r)", "ROUND("},
      {"snowflake", "tableau", "[desc] + [current_role]", R"("DESC" || "CURRENT_ROLE")"},
      {"bigquery", "tableau", "DATEPART('weekday', at)", "EXTRACT(DAYOFWEEK FROM `at`)"},
      {"bigquery", "tableau", "FINDNTH(s, 'ab', 2)", "INSTR(s, 'ab', 1, 2)"},
      {"bigquery", "datastage", "NumToStrFixed(d, 1)", "ROUND(d, 1)"},
  };
  const std::vector<std::string> columns = {
      "s:string", "t:string", "r:real", "at:timestamp", "desc:string", "current_role:string", "d:decimal(9,3)"};
  for (const auto& row : rows) {
    EXPECT_THAT(Translate({row.language, row.formula, columns}, {.dialect = row.dialect}).sql,
                testing::HasSubstr(row.part));
  }
}

}  // namespace
}  // namespace ddfconv::sql
