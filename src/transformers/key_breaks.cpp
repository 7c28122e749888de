#include "transformers/key_breaks.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "expr/build.h"
#include "expr/core_functions.h"
#include "transformers/windows.h"

namespace ddfconv {
namespace {

using Done = std::unordered_map<const Expr*, ExprPtr>;

bool IsWindowOf(const Expr& expr, std::string_view function) {
  return std::holds_alternative<Window>(expr.node) && FunctionOf(expr)->name == function;
}

bool SameOrder(std::span<const SortKey> a, std::span<const SortKey> b) {
  return std::ranges::equal(a, b, [](const SortKey& one, const SortKey& other) {
    return one.direction == other.direction && SameExpr(*one.value, *other.value);
  });
}

/// The value that all branches have, if they differ only in how wide a decimal holds it.
ExprPtr WithoutIdleChoice(const ExprPtr& value) {
  if (!std::holds_alternative<Case>(value->node) || value->operands.size() != 3) return value;
  const ExprPtr &then = value->operands[1], &otherwise = value->operands[2];
  const bool widens = IsCall(*then, "to_decimal") && SameExpr(*then->operands[0], *otherwise) &&
                      otherwise->type.kind == TypeKind::kDecimal && otherwise->type.scale == then->type.scale &&
                      otherwise->type.precision <= then->type.precision;
  return widens ? otherwise : value;
}

class Runs {
 public:
  void Define(const Computed& column) { definitions_[column.column] = column.value; }
  /// A filter changes which row is the one before.
  void Forget() { definitions_.clear(); }

  ExprPtr Rewrite(const ExprPtr& expr, Done& done) const {
    if (!expr->has_window) return expr;
    if (const auto found = done.find(expr.get()); found != done.end()) return found->second;
    const ExprPtr mapped = MapOperands(expr, [&](const ExprPtr& operand) { return Rewrite(operand, done); });
    return done[expr.get()] = std::holds_alternative<Window>(expr->node) ? Repartitioned(mapped) : mapped;
  }

 private:
  ExprPtr Defined(const ExprPtr& expr) const {
    const auto* column = std::get_if<ColumnRef>(&expr->node);
    const auto found = column != nullptr ? definitions_.find(column->id) : definitions_.end();
    return found != definitions_.end() ? Defined(found->second) : expr;
  }

  /// What the rows are sorted by, where a window may be ordered by their positions.
  std::vector<SortKey> KeysOf(const std::vector<SortKey>& order) const {
    const ExprPtr position = order.size() == 1 ? Defined(order[0].value) : nullptr;
    const bool is_position = position && IsWindowOf(*position, "row_number") && SpecOf(*position).partition.empty();
    return is_position ? SpecOf(*position).order : order;
  }

  /// Whether `before` is the key of the row before, on every row but the first.
  bool IsKeyBefore(const ExprPtr& before, const Expr& key, const std::vector<SortKey>& order) const {
    if (!IsCall(*before, "coalesce") || !IsWindowOf(*before->operands[0], "lag")) return false;
    const Expr& lag = *before->operands[0];
    return SameExpr(*Defined(lag.operands[0]), key) && LiteralNumber(*lag.operands[1]) == 1 &&
           SpecOf(lag).partition.empty() && SameOrder(SpecOf(lag).order, order);
  }

  /// The value, worked out as far as it follows from whether each of the first keys is the `same` as on the row before.
  ExprPtr Assuming(const ExprPtr& value, const std::vector<bool>& same, const std::vector<SortKey>& order,
                   Done& done) const {
    ExprPtr expr = Defined(value);
    if (IsLeaf(*expr) || expr->has_window) return expr;
    if (const auto found = done.find(expr.get()); found != done.end()) return found->second;
    for (size_t i = 0; i < same.size() && (IsCall(*expr, "eq") || IsCall(*expr, "ne")); ++i) {
      const ExprPtr key = Defined(KeysOf(order)[i].value), a = Defined(expr->operands[0]),
                    b = Defined(expr->operands[1]);
      const auto compares = [&](const ExprPtr& now, const ExprPtr& before) {
        return !key->type.nullable && !key->is_volatile && SameExpr(*now, *key) && IsKeyBefore(before, *key, order);
      };
      if (compares(a, b) || compares(b, a)) return Boolean(same[i] == IsCall(*expr, "eq"));
    }
    Exprs operands = expr->operands;
    for (ExprPtr& operand : operands) {
      if (const ExprPtr known = Assuming(operand, same, order, done); IsLiteral(*known)) operand = known;
    }
    const CoreFunction* function = FunctionOf(*expr);
    return done[expr.get()] = function != nullptr ? Apply(function->name, operands) : Choose(operands);
  }

  /// How many of the first sort keys the run's rows share, where it counts exactly the rows on which one of them
  /// changes.
  size_t SharedKeys(const Expr& run) const {
    if (!IsWindowOf(run, "count")) return 0;
    const WindowSpec spec = SpecOf(run);
    if (!spec.partition.empty() || spec.frame != Frame{.last = 0}) return 0;
    const auto counted = [&](const std::vector<bool>& same) {
      Done done;
      return Assuming(run.operands[0], same, spec.order, done);
    };
    for (std::vector<bool> same; same.size() < KeysOf(spec.order).size();) {
      same.push_back(false);
      if (const ExprPtr start = counted(same); !IsLiteral(*start) || IsNullLiteral(*start)) return 0;
      same.back() = true;
      if (IsNullLiteral(*counted(same))) return same.size();
    }
    return 0;
  }

  ExprPtr Repartitioned(const ExprPtr& window) const {
    WindowSpec spec = SpecOf(*window);
    const ExprPtr run = spec.partition.size() == 1 ? Defined(spec.partition[0]) : nullptr;
    const size_t shared = run ? SharedKeys(*run) : 0;
    if (shared == 0) return window;
    const std::vector<SortKey> keys = KeysOf(SpecOf(*run).order);
    spec.partition.clear();
    for (size_t i = 0; i < shared; ++i) spec.partition.push_back(keys[i].value);
    if (shared < keys.size() && SameOrder(spec.order, keys))
      spec.order.assign(keys.begin() + std::ssize(spec.partition), keys.end());
    const ExprPtr call = WithoutWindow(*window);
    return Over(IsCall(*call, "sum") ? MapOperands(call, WithoutIdleChoice) : call, spec);
  }

  std::unordered_map<ColumnId, ExprPtr> definitions_;
};

}  // namespace

std::optional<Container> PartitionByKeys(const Container& node) {
  const auto counts_rows = [](const Container::Operation& operation) {
    return std::holds_alternative<Computed>(operation) && IsWindowOf(*std::get<Computed>(operation).value, "count");
  };
  if (std::ranges::none_of(node.operations, counts_rows)) return std::nullopt;
  Container keyed = node;
  Runs runs;
  for (Container::Operation& operation : keyed.operations) {
    if (auto* computed = std::get_if<Computed>(&operation)) {
      Done done;
      computed->value = runs.Rewrite(computed->value, done);
      runs.Define(*computed);
    } else {
      runs.Forget();
    }
  }
  return keyed;
}

}  // namespace ddfconv
