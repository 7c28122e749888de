#include "transformers/windows/sorted_rows.h"

#include <algorithm>

#include "expr/build.h"
#include "expr/core_functions.h"
#include "expr/walk.h"
#include "transformers/windows/common.h"

namespace ddfconv {
namespace {

bool IsWholeLag(const Expr& expr) {
  return IsWindowOf(expr, "lag") && LiteralNumber(*expr.operands[1]) == 1 && SpecOf(expr).partition.empty();
}

}  // namespace

SortedRows::SortedRows(std::span<const Container::Operation> operations) {
  for (size_t i = 0; i < operations.size(); ++i) {
    const auto* computed = std::get_if<Computed>(&operations[i]);
    if (computed == nullptr) continue;
    const bool follows = befores_.empty() || end_ == i;
    std::optional<Before> before = follows ? AsBefore(*computed->value) : std::nullopt;
    if (before && befores_.empty()) {
      first_ = i;
      order_ = before->order;
    }
    if (before && SameOrder(before->order, order_)) {
      befores_.emplace(computed->column, std::move(*before));
    } else {
      definitions_.emplace(computed->column, computed->value);
    }
    if (follows && !befores_.empty()) end_ = i + 1;
  }
  const ExprPtr position = order_.size() == 1 ? Defined(order_[0].value) : nullptr;
  keys_ = position && IsPosition(*position) ? SpecOf(*position).order : order_;
  initials_.resize(keys_.size());
  for (size_t i = first_; i < end_; ++i) {
    const Before* before = BeforeOf(std::get<Computed>(operations[i]).column);
    if (before == nullptr || before->value->type.nullable || before->initial->type.nullable) continue;
    for (size_t key = 0; key < keys_.size(); ++key) {
      if (!initials_[key] && SameExpr(*Defined(before->value), *Defined(Key(key)))) initials_[key] = before->initial;
    }
  }
}

ExprPtr SortedRows::Key(size_t index) const { return Uncollated(keys_[index].value); }

ExprPtr SortedRows::Defined(const ExprPtr& expr) const {
  const auto* column = std::get_if<ColumnRef>(&expr->node);
  const auto found = column != nullptr ? definitions_.find(column->id) : definitions_.end();
  return found != definitions_.end() ? Defined(found->second) : expr;
}

const Before* SortedRows::BeforeOf(ColumnId column) const {
  const auto found = befores_.find(column);
  return found != befores_.end() ? &found->second : nullptr;
}

std::optional<Before> SortedRows::AsBefore(const Expr& value) const {
  const Exprs& parts = value.operands;
  const auto from = [](const Expr& lag, const ExprPtr& initial) -> std::optional<Before> {
    if (!IsWholeLag(lag) || !IsLiteral(*initial) || !IsLeaf(*lag.operands[0])) return std::nullopt;
    return Before{lag.operands[0], initial, SpecOf(lag).order};
  };
  if (!value.has_window) return std::nullopt;
  if (IsCall(value, "coalesce") && parts.size() == 2 && !parts[0]->operands.empty() &&
      !parts[0]->operands[0]->type.nullable) {
    return from(*parts[0], parts[1]);
  }
  const bool asks_if_first = std::holds_alternative<Case>(value.node) && parts.size() == 3 && IsCall(*parts[0], "eq") &&
                             LiteralNumber(*parts[0]->operands[1]) == 1;
  std::optional<Before> before = asks_if_first ? from(*parts[2], parts[1]) : from(value, NullOf(value.type));
  if (!before || !asks_if_first) return before;
  const ExprPtr position = Defined(parts[0]->operands[0]);
  const bool is_its_position =
      IsPosition(*position) && (SameOrder(SpecOf(*position).order, before->order) ||
                                SameOrder(std::vector<SortKey>{{parts[0]->operands[0]}}, before->order));
  return is_its_position ? before : std::nullopt;
}

std::optional<size_t> SortedRows::KeyComparedBy(const Expr& expr) const {
  if (!IsCall(expr, "eq") && !IsCall(expr, "ne")) return std::nullopt;
  for (const size_t side : {0, 1}) {
    const ExprPtr carried = Defined(expr.operands[side]), now = Defined(expr.operands[1 - side]);
    const auto* column = std::get_if<ColumnRef>(&carried->node);
    const Before* before = column != nullptr ? BeforeOf(column->id) : nullptr;
    if (before == nullptr || now->is_volatile || !SameExpr(*Defined(before->value), *now)) continue;
    for (size_t key = 0; key < keys_.size(); ++key) {
      if (initials_[key] && SameExpr(*initials_[key], *before->initial) && SameExpr(*now, *Defined(Key(key))))
        return key;
    }
  }
  return std::nullopt;
}

Assumption::Assumption(const SortedRows& rows, std::span<const Container::Operation> operations, std::vector<bool> same)
    : rows_(rows), same_(std::move(same)) {
  for (const Container::Operation& operation : operations) {
    const auto* computed = std::get_if<Computed>(&operation);
    if (computed == nullptr) continue;
    if (const ExprPtr value = Of(computed->value); IsLiteral(*value)) constants_.emplace(computed->column, value);
  }
}

ExprPtr Assumption::Of(const ExprPtr& value) const {
  return Walk<ExprPtr>(value, [&](const ExprPtr& part, const auto& walk) -> ExprPtr {
    if (const auto* column = std::get_if<ColumnRef>(&part->node)) {
      const auto constant = constants_.find(column->id);
      return constant != constants_.end() ? constant->second : part;
    }
    if (const auto key = rows_.KeyComparedBy(*part); key && *key < same_.size())
      return Boolean(same_[*key] == IsCall(*part, "eq"));
    ExprPtr mapped = MapOperands(part, walk);
    if (mapped == part || std::holds_alternative<Window>(part->node)) return mapped;
    const CoreFunction* function = FunctionOf(*part);
    return function != nullptr ? Apply(function->name, mapped->operands) : Choose(mapped->operands);
  });
}

}  // namespace ddfconv
