#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "parsers/datastage/trial.h"
#include "support/text.h"

// Stage variables that start anew with the sort keys, whose SQL has to agree with evaluating them row by row. The keys'
// initial values come among the data: first, later or not at all.
namespace ddfconv::test {
namespace {

struct Reads {
  bool same;
  int self;
  int x;
  int x_before;
};

struct Shape {
  std::string_view formula;
  int (*evaluate)(const Reads& r);
};

// clang-format off
constexpr Shape kShapes[] = {
  {"If Same Then in.x - LastX Else 0", [](const Reads& r) { return r.same ? r.x - r.x_before : 0; }},
  {"If Same Then LastMaybe Else 9", [](const Reads& r) { return r.same ? r.x_before : 9; }},
  {"If Same Then 0 Else LastX", [](const Reads& r) { return r.same ? 0 : r.x_before; }},
  {"Same", [](const Reads& r) { return r.same ? 1 : 0; }},
  {"If Same Then {self} + in.x Else in.x", [](const Reads& r) { return r.same ? r.self + r.x : r.x; }},
  {"If Same Then {self} + 1 Else 1", [](const Reads& r) { return r.same ? r.self + 1 : 1; }},
  {"If Same Then {self} + LastX Else 0", [](const Reads& r) { return r.same ? r.self + r.x_before : 0; }},
  {"If Same Then {self} Else {self} + 1", [](const Reads& r) { return r.same ? r.self : r.self + 1; }},
  {"If Same Then {self} Else in.x", [](const Reads& r) { return r.same ? r.self : r.x; }},
  {"If Not(Same) Then in.x Else If in.x > {self} Then in.x Else {self}", [](const Reads& r) { return r.same ? std::max(r.x, r.self) : r.x; }},
  {"{self} + in.x", [](const Reads& r) { return r.self + r.x; }},
};
// clang-format on

Trial MakeTrial(uint32_t seed) {
  constexpr int kRows = 10, kInitialX = 5;
  std::mt19937 random(seed);
  const auto below = [&](size_t count) { return static_cast<int>(random() % count); };
  const bool uses_a = below(3) > 0, uses_b = !uses_a || below(2) == 0, descends = below(3) == 0;
  const auto letter = [](int a) { return std::string(1, static_cast<char>('p' + a)); };
  std::pair<int, int> last{below(3), below(3)};

  Trial trial{.input = "n:int,a,b:int,x:int,maybe:int?\n", .rows = "n,v0,v1\n"};
  const std::string direction = descends ? R"(; asc\desc=desc)" : "";
  trial.job = fmt::format("Sort: PxSort\n{}{}  key = n\n{}Carry: CTransformerStage\n  variable Same:int = {}\n",
                          uses_a ? "  key = a" + direction + '\n' : "", uses_b ? "  key = b" + direction + '\n' : "",
                          below(2) == 0 ? "  stable = stable\n" : "",
                          !uses_b   ? "in.a = LastA"
                          : !uses_a ? "Not(LastB <> in.b)"
                                    : "in.a = LastA And in.b = LastB");
  const Shape* shapes[] = {&kShapes[below(std::size(kShapes))], &kShapes[below(std::size(kShapes))]};
  int values[] = {2 * below(2), 2 * below(2)};
  for (const int i : {0, 1}) {
    trial.job += fmt::format("  variable v{}:bigint = {}; InitialValue={}\n", i,
                             ReplaceAll(shapes[i]->formula, "{self}", 'v' + std::to_string(i)), values[i]);
  }
  trial.job += fmt::format(
      "  variable LastA = in.a; InitialValue=\"{0}\"\n  variable LastB:int = in.b; InitialValue={1}\n"
      "  variable LastX:int = in.x; InitialValue={2}\n  variable LastMaybe:int = in.maybe; InitialValue={2}\n"
      "In -> Sort\nSort -> Carry as in\nCarry -> Out\n  n:int = in.n\n  v0:bigint? = v0\n  v1:bigint? = v1\n",
      letter(last.first), last.second, kInitialX);

  std::vector<std::tuple<std::pair<int, int>, int, int>> rows;
  for (int n = 0; n < kRows; ++n) {
    const int a = below(2), b = below(2), x = below(9) - 3;
    trial.input += fmt::format("{},{},{},{},{}\n", n, letter(a), b, x, x);
    rows.emplace_back(std::pair(uses_a ? a : last.first, uses_b ? b : last.second), n, x);
  }
  std::ranges::stable_sort(rows, [&](const auto& p, const auto& q) {
    return descends ? std::get<0>(q) < std::get<0>(p) : std::get<0>(p) < std::get<0>(q);
  });
  int x_before = kInitialX;
  for (const auto& [keys, n, x] : rows) {
    for (const int i : {0, 1}) values[i] = shapes[i]->evaluate({keys == last, values[i], x, x_before});
    trial.rows += fmt::format("{},{},{}\n", n, values[0], values[1]);
    last = keys;
    x_before = x;
  }
  return trial;
}

TEST(KeyBreaks, AgreeWithEvaluatingRowByRow) {
  constexpr int kTrials = 150;
  int partitioned = 0, runs = 0;
  for (uint32_t seed = 0; seed < kTrials && !HasFailure(); ++seed) {
    for (const std::string& sql : MakeTrial(seed).Check()) {
      partitioned += Contains(sql, "PARTITION BY") && !Contains(sql, "_run") ? 1 : 0;
      ++runs;
    }
  }
  EXPECT_GT(partitioned, runs / 2);
}

}  // namespace
}  // namespace ddfconv::test
