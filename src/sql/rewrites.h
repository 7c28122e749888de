#pragma once

#include "expr/build.h"
#include "sql/dialect.h"

namespace ddfconv::sql {

/// The formula in the dialect's faster forms, and with each window that the dialect lacks replaced by windows that it
/// has. Those may nest, so the caller has to spread them over several SELECTs.
ExprPtr RewriteFor(const Dialect& dialect, const ExprPtr& formula);

/// The window's keys as the dialect takes them, and sorts by them with no more ties than their collation has.
WindowSpec UsableSpec(const Expr& window, const Dialect& dialect);

}  // namespace ddfconv::sql
