#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/nodes.h"
#include "sql/names.h"

// The SQL tree: SELECTs over typed expressions, in no dialect.
namespace ddfconv::sql {

/// A table or a CTE, once it has its names.
struct Relation {
  std::string name;  ///< As SQL, quoted where it must be.
  ColumnList columns;
  ColumnNames column_names;   ///< At the same places.
  bool is_table = false;      ///< It may have more columns than those listed.
  bool is_combined = false;   ///< Its rows come from a join, a union or an expansion, and have not been grouped since.
  std::optional<size_t> cte;  ///< Its place among the design's CTEs.
};

struct Source {
  const Relation* relation = nullptr;
  std::vector<Alias> aliases;  ///< Where there are any, the SELECT knows the columns by these identities.
};

struct Joined {
  Join::Kind kind = Join::Kind::kInner;
  Source source;
  ExprPtr condition;
};

/// Makes several rows of each: one for each list of values, or for each integer of a range.
struct Expansion {
  struct Range {
    ExprPtr first;
    ExprPtr last;
  };

  Columns columns;
  std::variant<std::vector<Exprs>, Range> rows;
  bool is_join = false;  ///< Even where the dialect could expand among the columns.
};

struct Formula : Computed {
  size_t place = 0;  ///< Of its column.
};

/// A SELECT's list. Most of a wide one is handed on as it is, and that takes nothing but its place in `columns`.
struct Items {
  ColumnList columns;
  std::vector<Formula> formulas;  ///< For the other columns, in their order. A formula may be just a column too.

  void Add(ColumnId column, ExprPtr value) { Put({{column, std::move(value)}, columns.NextPlace()}); }

  /// At a place after those of the other formulas.
  void Put(Formula formula) {
    columns.Set(formula.place, formula.column);
    formulas.push_back(std::move(formula));
  }

  /// Null where the column has none.
  const ExprPtr* FormulaAt(size_t place) const;
  /// In order, the places that have a formula, or another column than in the list.
  std::vector<size_t> PlacesApartFrom(const ColumnList& list) const;
};

struct Select {
  Items items;
  bool distinct = false;
  Source from;  ///< Without a relation, one row of no columns.
  std::optional<Joined> join;
  std::optional<Expansion> expansion;
  Exprs where;
  bool aggregates = false;
  Exprs group_by;
  ExprPtr having;
  std::vector<SortKey> order_by;
};

/// Whether the SELECT's rows come from a join, a union or an expansion.
inline bool ReadsCombined(const Select& select) {
  return select.join || select.expansion || (select.from.relation != nullptr && select.from.relation->is_combined);
}

/// One SELECT, or the UNION ALL of several. All have formulas for the same columns.
using Query = std::vector<Select>;

}  // namespace ddfconv::sql
