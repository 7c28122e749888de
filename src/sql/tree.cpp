#include "sql/tree.h"

#include <algorithm>

#include "support/sorting.h"

namespace ddfconv::sql {

const ExprPtr* Items::FormulaAt(size_t place) const {
  const auto found = std::ranges::lower_bound(formulas, place, {}, &Formula::place);
  return found != formulas.end() && found->place == place ? &found->value : nullptr;
}

std::vector<size_t> Items::PlacesApartFrom(const ColumnList& list) const {
  if (formulas.empty()) return columns.PlacesApartFrom(list);
  std::vector<size_t> with_formulas;
  with_formulas.reserve(formulas.size());
  for (const Formula& formula : formulas) with_formulas.push_back(formula.place);
  return Merged(columns.PlacesApartFrom(list), with_formulas);
}

}  // namespace ddfconv::sql
