#pragma once

#include <string>

#include "expr/expr.h"

// Decimal arithmetic on DuckDB, which divides decimals as reals and keeps narrow ones to 18 digits.
namespace ddfconv::sql {

/// Whether an addition, subtraction or multiplication can need more digits than DuckDB would give it.
bool OutgrowsNarrowDecimals(const Expr& call);
std::string WidenedArithmetic(const Expr& call);

/// Whether the call gives a wide decimal, with few enough places for a narrow one to hold most of its values.
bool MayFitNarrowDecimal(const Expr& call);

/// `divide_decimal`, by dividing integers of 128 bits.
std::string DivideThroughIntegers(const Expr& call);

}  // namespace ddfconv::sql
