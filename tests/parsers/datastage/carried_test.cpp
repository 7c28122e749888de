#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "parsers/datastage/trial.h"
#include "support/text.h"

// Random stage variables, whose SQL has to agree with evaluating them row by row.
namespace ddfconv::test {
namespace {

using Value = std::optional<int64_t>;

/// What a variable reads: itself, another variable, and the columns.
struct Reads {
  Value self;
  Value other;
  Value x;
  int64_t k;
};

struct Shape {
  std::string_view formula;
  Value (*evaluate)(const Reads& r);
};

Value Plus(Value a, Value b) { return a && b ? Value(*a + *b) : std::nullopt; }
bool Above(Value a, Value b) { return a && b && *a > *b; }

// clang-format off
constexpr Shape kShapes[] = {
  {"in.k", [](const Reads& r) { return Value(r.k); }},
  {"{other}", [](const Reads& r) { return r.other; }},
  {"{self} + in.x", [](const Reads& r) { return Plus(r.self, r.x); }},
  {"{other} + in.k", [](const Reads& r) { return Plus(r.other, r.k); }},
  {"{other} + {self}", [](const Reads& r) { return Plus(r.other, r.self); }},
  {"If {other} > in.k Then in.x Else {self} + in.x", [](const Reads& r) { return Above(r.other, r.k) ? r.x : Plus(r.self, r.x); }},
  {"If in.x > 0 Then {self} - in.k Else 0", [](const Reads& r) { return Above(r.x, 0) ? Plus(r.self, -r.k) : 0; }},
  {"(If in.k = 1 Then 0 Else {self}) + 1", [](const Reads& r) { return Plus(r.k == 1 ? 0 : r.self, 1); }},
  {"If IsNull(in.x) Then {self} Else in.x", [](const Reads& r) { return r.x ? r.x : r.self; }},
  {"If in.k = 1 Then in.x Else {self}", [](const Reads& r) { return r.k == 1 ? r.x : r.self; }},
  {"If in.k = 2 Then in.k Else {self}", [](const Reads& r) { return r.k == 2 ? r.k : r.self; }},
  {"If in.x > {self} Then in.x Else {self}", [](const Reads& r) { return Above(r.x, r.self) ? r.x : r.self; }},
  {"If in.k = 0 Then 3 Else If {self} > in.x Then in.x Else {self}", [](const Reads& r) { return r.k == 0 ? 3 : Above(r.self, r.x) ? r.x : r.self; }},
  {"Max({self}, in.k)", [](const Reads& r) { return r.self ? Value(std::max(*r.self, r.k)) : std::nullopt; }},
  {"If {self} > 3 Then 0 Else {self} + in.k", [](const Reads& r) { return Above(r.self, 3) ? 0 : Plus(r.self, r.k); }},
};
// clang-format on

std::string Cell(Value value) { return value ? std::to_string(*value) : ""; }

Trial MakeTrial(uint32_t seed) {
  constexpr size_t kVariables = 3, kRows = 12;
  std::mt19937 random(seed);
  const auto below = [&](size_t count) { return static_cast<int64_t>(random() % count); };
  Trial trial{"Sort: PxSort\n  key = n\nCarry: CTransformerStage\n", "n:int,k:int,x:int?\n", "n,v0,v1,v2\n"};
  std::vector<std::pair<const Shape*, int64_t>> program;
  std::vector<Value> values;
  std::string link = "In -> Sort\nSort -> Carry as in\nCarry -> Out\n  n:int = in.n\n";
  for (size_t i = 0; i < kVariables; ++i) {
    const Shape& shape = kShapes[below(std::size(kShapes))];
    const int64_t other = program.emplace_back(&shape, below(kVariables)).second;
    const std::string formula = ReplaceAll(ReplaceAll(shape.formula, "{self}", 'v' + std::to_string(i)), "{other}",
                                           'v' + std::to_string(other));
    trial.job +=
        fmt::format("  variable v{}:bigint = {}; InitialValue={}\n", i, formula, Cell(values.emplace_back(below(2))));
    link += fmt::format("  v{0}:bigint? = v{0}\n", i);
  }
  trial.job += link;
  for (size_t row = 0; row < kRows; ++row) {
    const int64_t k = below(4);
    const Value x = below(6) == 0 ? std::nullopt : Value(below(9) - 3);
    trial.input += fmt::format("{},{},{}\n", row, k, Cell(x));
    trial.rows += std::to_string(row);
    for (size_t i = 0; i < kVariables; ++i) {
      values[i] = program[i].first->evaluate({values[i], values[program[i].second], x, k});
      trial.rows += ',' + Cell(values[i]);
    }
    trial.rows += '\n';
  }
  return trial;
}

TEST(CarriedValues, AgreeWithEvaluatingRowByRow) {
  constexpr int kTrials = 120;
  int recursive = 0, runs = 0;
  for (uint32_t seed = 0; seed < kTrials && !HasFailure(); ++seed) {
    for (const std::string& sql : MakeTrial(seed).Check()) {
      recursive += Contains(sql, "WITH RECURSIVE") ? 1 : 0;
      ++runs;
    }
  }
  EXPECT_GT(recursive, runs / 10);
  EXPECT_LT(recursive, runs / 2);
}

}  // namespace
}  // namespace ddfconv::test
