#pragma once

#include <unordered_map>
#include <unordered_set>

#include "expr/substitute.h"
#include "parsers/datastage/transformer/ordered_rows.h"

// Values that are carried from row to row. Expressions are first built over stand-ins, which are columns of no node,
// and get real columns once it is known how each value can be had.
namespace ddfconv::datastage {

/// A variable. Its value may read the input, any `previous`, and the `current` of those before it.
struct Recurrence {
  std::string name;
  ColumnId current;
  ColumnId previous;
  ExprPtr value;
  ExprPtr initial;
};

bool Reads(const ExprPtr& expr, ColumnId column);
/// Each `previous` that some variable reads.
std::unordered_set<ColumnId> CarriedOf(const std::vector<Recurrence>& variables);

/// Adds to `known` each `current` that it lacks, as one expression over the input and the `previous` values.
/// Throws Fault where that would be too large.
Substitutes Inlined(const std::vector<Recurrence>& variables, Substitutes known = {});

/// The state for a recursive query: each `previous` that is read and not yet known. Throws Fault.
std::vector<Carried> StateOf(const std::vector<Recurrence>& variables, const Substitutes& known);

/// Computes the variables on the rows, by windows where they fit and else by a Scan.
Substitutes Carry(OrderedRows& rows, std::vector<Recurrence> variables);

/// The variable as windows, where `value` reads no stand-in but its own `previous`, and only keeps it, replaces it,
/// adds to it, appends to it or takes the greater or the lesser. Null otherwise.
ExprPtr AsWindows(OrderedRows& rows, const Recurrence& variable, const ExprPtr& value);

}  // namespace ddfconv::datastage
