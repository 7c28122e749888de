#include "transformers/windows/first_rows.h"

#include "transformers/windows/common.h"

namespace ddfconv {

std::optional<Container::Operation> ByOneKey(const Container::Operation& numbering,
                                             const Container::Operation& filter) {
  const auto* number = std::get_if<Computed>(&numbering);
  if (number == nullptr || !std::holds_alternative<Filter>(filter) || !IsWindowOf(*number->value, "row_number"))
    return std::nullopt;
  const ExprPtr is_first = Apply("eq", {Reference(number->column, number->value->type), Integer(1)});
  WindowSpec spec = SpecOf(*number->value);
  if (spec.partition.empty() || spec.order.size() < 2 || !SameExpr(*ValueOf(filter), *is_first)) return std::nullopt;

  const bool descends = spec.order.front().direction.descending;
  Exprs keys;
  for (const SortKey& key : spec.order) {
    const bool places_nulls = !key.value->type.nullable || key.direction.nulls_first == descends;
    if (key.direction.descending != descends || !places_nulls || IsCall(*key.value, "alphabetic_order"))
      return std::nullopt;
    keys.push_back(key.value);
  }
  spec.order = {{Apply("tuple", keys), {.descending = descends}}};
  return Computed{number->column, Over(WithoutWindow(*number->value), spec)};
}

}  // namespace ddfconv
