#include <algorithm>
#include <utility>

#include "expr/build.h"
#include "expr/core_functions.h"
#include "expr/substitute.h"
#include "graph/column_map.h"
#include "graph/marks.h"
#include "sql/rewrites.h"
#include "transformers/hoisting.h"
#include "transformers/transform.h"
#include "transformers/windows/common.h"
#include "transformers/windows/first_rows.h"
#include "transformers/windows/key_breaks.h"
#include "transformers/windows/positions.h"
#include "transformers/windows/totals.h"

// A container's operations share one SELECT where they can. Where they cannot, each goes to the lowest layer of a
// stack of SELECTs at which all that it reads is there.
namespace ddfconv {
namespace {

/// A chain of formulas that each read the one before is cut at this depth, well within what engines accept.
constexpr uint32_t kDeepestInlining = 200;

/// A column that the stack computes or that has a formula in its base, or a filter.
struct Value {
  std::optional<ColumnId> column;
  ExprPtr expr;  // null for a column of the base
  int copies = 0;
  bool read_by_formula = false;
  bool inlined = false;
  int layer = 0;
};

/// What a stack knows of a column that it does more with than to hand it on.
struct Use {
  int value = -1;  // which of its values, if any
  int last_read = 0;
};

bool IsPassedOn(const Computed& item) {
  const auto* column = std::get_if<ColumnRef>(&item.value->node);
  return column != nullptr && column->id == item.column;
}

/// DuckDB's planner compares every two alternatives of a filter that have an AND, unless they are within a call.
ExprPtr AsFilter(const ExprPtr& condition) {
  constexpr ptrdiff_t kMostCompared = 200;
  const auto has_and = [](const ExprPtr& alternative) { return IsCall(*alternative, "and"); };
  if (has_and(condition)) return MapOperands(condition, AsFilter);
  if (!IsCall(*condition, "or") || std::ranges::count_if(condition->operands, has_and) <= kMostCompared)
    return condition;
  return NewExpr(Call{&CoreFunctionNamed("coalesce")}, {condition, Boolean(false)}, condition->type);
}

/// Nothing but names can change in a query that groups, expands or stacks rows, or that makes columns of its own.
bool IsSealed(const sql::Query& query) {
  const sql::Select& first = query.front();
  return query.size() > 1 || first.aggregates || first.expansion ||
         !std::ranges::all_of(first.items.formulas, IsPassedOn);
}

std::vector<const Container::Operation*> LiveOperations(const Container& node, const ColumnList& wanted,
                                                        const ColumnList& given) {
  thread_local Marks live;
  live.Clear();
  live.Add(wanted.Beyond(given));
  std::vector<const Container::Operation*> operations;
  for (auto operation = node.operations.rbegin(); operation != node.operations.rend(); ++operation) {
    const auto* computed = std::get_if<Computed>(&*operation);
    if (computed != nullptr && !live.Has(computed->column)) continue;
    live.Add(*ValueOf(*operation));
    operations.push_back(&*operation);
  }
  std::reverse(operations.begin(), operations.end());
  return operations;
}

class Stack {
 public:
  /// `uses` is only lent, for the room that it has.
  Stack(sql::Query base, Scope& scope, ColumnMap<Use>& uses)
      : base_(std::move(base)), sealed_(IsSealed(base_)), scope_(scope), uses_(uses) {
    uses_.Clear();
    values_.reserve(base_.front().items.formulas.size());
    for (const Computed& item : base_.front().items.formulas) AddValue(item.column, nullptr);
  }

  void Add(const Container::Operation& operation) {
    const auto* computed = std::get_if<Computed>(&operation);
    ExprPtr expr =
        Substitute(computed != nullptr ? computed->value : AsFilter(std::get<Filter>(operation).condition), aliases_);
    expr = HoistParts(sql::RewriteFor(scope_.Dialect(), expr), computed == nullptr, scope_, [&](const ExprPtr& part) {
      const std::string name = computed != nullptr ? scope_.Graph()[computed->column].name : "filter";
      const ColumnId column = scope_.Graph().AddColumn({.name = name + " part", .type = part->type});
      AddValue(column, part);
      values_.back().copies = 1;  // keeps it from being put back where it was
      return scope_.Graph().Read(column);
    });
    if (computed != nullptr && IsLeaf(*expr)) {
      aliases_.emplace(computed->column, expr);
      uses_.Set(computed->column, {});
    } else {
      AddValue(computed != nullptr ? std::optional(computed->column) : std::nullopt, expr);
    }
  }

  sql::Query Finish(const ColumnList& wanted) {
    // At all other places, a column of the base goes through every layer.
    const std::vector<size_t> changed = base_.front().items.PlacesApartFrom(wanted);
    sql::Items results{wanted};
    for (const size_t place : changed) {
      const ColumnId* column = wanted.Find(place);
      if (column == nullptr || uses_.Find(*column) == nullptr) continue;
      const auto alias = aliases_.find(*column);
      results.Put({{*column, alias != aliases_.end() ? alias->second : scope_.Graph().Read(*column)}, place});
      if (Value* value = ValueOf(*results.formulas.back().value)) ++value->copies;
    }
    const int top = AssignLayers();
    for (const Computed& result : results.formulas) {
      Value* value = ValueOf(*result.value);
      if (value != nullptr && value->expr && !value->read_by_formula && !value->expr->has_window && value->copies == 1)
        value->layer = top;
    }
    std::vector<Layer> layers(top + 1);
    for (const Value& value : values_) {
      if (!value.column) layers[value.layer].filters.push_back(value.expr);
    }
    if (top > 0) PlaceColumns(results, changed, layers);

    sql::Query query = std::move(base_);
    ColumnList handed_on = query.front().items.columns;
    for (int layer = 0; layer < top; ++layer) {
      Fill(query, layer, ItemsOf(layers[layer], handed_on), layers[layer].filters);
      query = {sql::Select{.from = scope_.AddCte(JoinTotals(std::move(query), scope_))}};
    }
    Fill(query, top, std::move(results), layers[top].filters);
    return JoinTotals(std::move(query), scope_);
  }

 private:
  struct Layer {
    Exprs filters;
    std::vector<sql::Formula> made;  // and handed on
    std::vector<size_t> dropped;     // the places of columns that no later layer reads
  };

  void AddValue(std::optional<ColumnId> column, const ExprPtr& expr) {
    if (expr) CountCopies(*expr, 1);
    if (column) uses_.Set(*column, {.value = static_cast<int>(values_.size())});
    values_.push_back({.column = column, .expr = expr});
  }

  Value* ValueOf(const Expr& expr) {
    const auto* column = std::get_if<ColumnRef>(&expr.node);
    const int value = column != nullptr ? uses_[column->id].value : -1;
    return value >= 0 ? &values_[value] : nullptr;
  }

  void CountCopies(const Expr& expr, int copies) {
    if (Value* value = ValueOf(expr)) {
      value->copies += copies;
      value->read_by_formula = true;
    }
    if (IsLeaf(expr)) return;
    const std::vector<int> operand_copies = scope_.CopiesOfOperands(expr);
    for (size_t i = 0; i < expr.operands.size(); ++i)
      CountCopies(*expr.operands[i], std::min(2, copies * operand_copies[i]));
  }

  /// Puts each formula that is read only once into its reader, and raises `layer` above all others that it reads.
  ExprPtr Inline(const ExprPtr& expr, int& layer) {
    if (const Value* value = ValueOf(*expr)) {
      if (value->expr) layer = std::max(layer, value->layer + (value->inlined ? 0 : 1));
      return value->inlined ? value->expr : expr;
    }
    return MapOperands(expr, [&](const ExprPtr& operand) { return Inline(operand, layer); });
  }

  /// Returns the top layer.
  int AssignLayers() {
    int top = 0, last_filter = 0, last_window = -1;
    for (Value& value : values_) {
      if (!value.expr) continue;
      value.layer = sealed_ ? 1 : 0;
      value.expr = Inline(value.expr, value.layer);
      // WHERE acts before the windows of its own SELECT.
      if (!value.column) {
        value.layer = std::max(value.layer, last_window + 1);
        last_filter = std::max(last_filter, value.layer);
      } else if (value.expr->has_window) {
        value.layer = std::max(value.layer, last_filter);
        last_window = std::max(last_window, value.layer);
      } else {
        value.inlined = value.read_by_formula && value.copies <= 1 && value.expr->depth <= kDeepestInlining;
      }
      top = std::max(top, value.layer);
    }
    return top;
  }

  void MarkRead(ColumnId column, int layer) {
    const Use use = uses_[column];
    uses_.Set(column, {use.value, std::max(use.last_read, layer)});
  }

  void MarkReads(const Expr& expr, int layer) {
    if (const auto* column = std::get_if<ColumnRef>(&expr.node)) MarkRead(column->id, layer);
    for (const ExprPtr& operand : expr.operands) MarkReads(*operand, layer);
  }

  /// Says where each column starts and ends. The computed ones stand after those of the base.
  void PlaceColumns(const sql::Items& results, const std::vector<size_t>& changed, std::vector<Layer>& layers) {
    const int top = static_cast<int>(layers.size()) - 1;
    for (const size_t place : changed) {
      const ExprPtr* formula = results.FormulaAt(place);
      const ColumnId* column = results.columns.Find(place);
      if (column != nullptr) formula != nullptr ? MarkReads(**formula, top) : MarkRead(*column, top);
    }
    for (const Value& value : values_) {
      if (value.expr && !value.inlined) MarkReads(*value.expr, value.layer);
    }
    const auto place_column = [&](ColumnId column, size_t place, int first) {
      const auto [value, last] = uses_[column];
      if (value >= 0 && last > first) layers[first].made.push_back({{column, scope_.Graph().Read(column)}, place});
      layers[last].dropped.push_back(place);
    };
    const ColumnList& base = base_.front().items.columns;
    for (const size_t place : changed) {
      if (const ColumnId* column = base.Find(place)) place_column(*column, place, 0);
    }
    size_t place = base.NextPlace();
    for (const Value& value : values_) {
      if (value.column && value.expr && !value.inlined) place_column(*value.column, place++, value.layer);
    }
  }

  /// `handed_on` holds the columns of the layer below, and then this one's.
  sql::Items ItemsOf(const Layer& layer, ColumnList& handed_on) {
    sql::Items items{std::move(handed_on)};
    for (const size_t place : layer.dropped) items.columns.Erase(place);
    for (const sql::Formula& formula : layer.made) items.Put(formula);
    handed_on = items.columns;
    // The rows still count where none of their columns does, and a SELECT needs a column.
    if (items.columns.empty())
      items.Add(scope_.Graph().AddColumn({.name = "one", .type = Integer(1)->type}), Integer(1));
    return items;
  }

  /// Gives the layer its filters and its items, whose formulas so far only name what they hold.
  void Fill(sql::Query& query, int layer, sql::Items items, const Exprs& filters) {
    query.front().where.insert(query.front().where.end(), filters.begin(), filters.end());
    for (sql::Select& select : query) {
      sql::Items filled = &select == &query.back() ? std::exchange(items, {}) : items;
      for (Computed& item : filled.formulas) {
        const Value* value = ValueOf(*item.value);
        if (value == nullptr || value->layer != layer) continue;
        item.value = value->expr ? value->expr : select.items.formulas[value - values_.data()].value;
      }
      select.items = std::move(filled);
    }
  }

  sql::Query base_;
  bool sealed_;
  Scope& scope_;
  std::vector<Value> values_;  // those of the base first, in the order of its formulas
  ColumnMap<Use>& uses_;
  Substitutes aliases_;  // renamed columns and constants, which cost nothing to repeat
};

}  // namespace

sql::Query Transform(const Container& node, const ColumnList& wanted, Scope& scope) {
  thread_local ColumnMap<Use> uses;
  Stack stack(scope.QueryOf(node.input), scope, uses);
  const ColumnList& given = scope.Graph()[node.input].columns;
  const std::optional<Container> keyed = PartitionByKeys(node, wanted, scope.Graph());
  std::vector<const Container::Operation*> operations = LiveOperations(keyed ? *keyed : node, wanted, given);
  const std::optional<Container> unnumbered = WithoutPosition(operations, wanted, scope.Graph());
  if (unnumbered) operations = LiveOperations(*unnumbered, wanted, given);
  for (size_t i = 0; i < operations.size(); ++i) {
    const bool may_pick = scope.Dialect().picks_first_rows && i + 1 < operations.size();
    const auto picking = may_pick ? ByOneKey(*operations[i], *operations[i + 1]) : std::nullopt;
    stack.Add(picking ? *picking : *operations[i]);
  }
  return stack.Finish(wanted);
}

}  // namespace ddfconv
