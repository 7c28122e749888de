#pragma once

#include "expr/expr.h"

// The rules for the result types of core functions. Apply() settles whether a result can be null.
namespace ddfconv::result {

template <TypeKind Kind>
Type Plain(const Exprs& /*arguments*/) {
  return {.kind = Kind};
}

/// An integer within bounds. Engines may hold it in 32 bits.
template <int Low, int High>
Type Small(const Exprs& /*arguments*/) {
  return {.kind = TypeKind::kInteger, .bits = 32, .low = Low, .high = High};
}

/// A 64-bit integer of at least `Low`.
template <int Low>
Type Count(const Exprs& /*arguments*/) {
  return {.kind = TypeKind::kInteger, .low = Low};
}

Type First(const Exprs& arguments);
Type Common(const Exprs& arguments);
/// A string that compares as its arguments do.
Type String(const Exprs& arguments);
Type Floating(const Exprs& arguments);
Type NotNegative(const Exprs& arguments);

Type Sum(const Exprs& arguments);
Type Difference(const Exprs& arguments);
Type Product(const Exprs& arguments);
Type Quotient(const Exprs& arguments);
Type Remainder(const Exprs& arguments);
Type Negated(const Exprs& arguments);
Type Absolute(const Exprs& arguments);
/// With the precision and the scale that the last two arguments give.
Type Decimal(const Exprs& arguments);
/// With the scale that the last argument gives.
Type WidestDecimal(const Exprs& arguments);
Type FewerPlaces(const Exprs& arguments);
/// The type that the last argument names.
Type Named(const Exprs& arguments);
Type Greatest(const Exprs& arguments);
Type Ratio(const Exprs& arguments);
Type Mean(const Exprs& arguments);
Type Total(const Exprs& arguments);
/// A count of the units that the third argument names.
Type UnitCount(const Exprs& arguments);

}  // namespace ddfconv::result
