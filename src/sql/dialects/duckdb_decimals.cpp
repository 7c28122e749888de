#include "sql/dialects/duckdb_decimals.h"

#include <fmt/core.h>

#include <algorithm>

#include "expr/decimals.h"

namespace ddfconv::sql {
namespace {

constexpr int kNarrowDigits = 18;

std::string TimesTenTo(int exponent) { return exponent == 0 ? "" : " * 1" + std::string(exponent, '0'); }

}  // namespace

bool OutgrowsNarrowDecimals(const Expr& call) {
  return call.type.kind == TypeKind::kDecimal && call.type.precision > kNarrowDigits &&
         std::ranges::none_of(call.operands, [](const ExprPtr& operand) {
           return !IsLiteral(*operand) && operand->type.precision > kNarrowDigits;
         });
}

bool MayFitNarrowDecimal(const Expr& call) {
  return call.type.precision > kNarrowDigits && call.type.scale < kNarrowDigits;
}

std::string WidenedArithmetic(const Expr& call) {
  const std::string_view sign = IsCall(call, "add") ? "+" : IsCall(call, "subtract") ? "-" : "*";
  return fmt::format("CAST($0 AS DECIMAL({}, {})) {} $1", kMostDigits, call.operands[0]->type.scale, sign);
}

std::string DivideThroughIntegers(const Expr& call) {
  const int dividend_scale = call.operands[0]->type.scale, divisor_scale = call.operands[1]->type.scale;
  // One place more than is kept settles the rounding.
  const int places = std::max(call.type.scale + 1, dividend_scale - divisor_scale);
  return fmt::format(
      "CAST(CAST(CAST($0{} AS HUGEINT){} // CAST($1{} AS HUGEINT) AS DECIMAL(38, 0)) * 0.{}1 AS DECIMAL(38, $2))",
      TimesTenTo(dividend_scale), TimesTenTo(places + divisor_scale - dividend_scale), TimesTenTo(divisor_scale),
      std::string(places - 1, '0'));
}

}  // namespace ddfconv::sql
