#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "graph/nodes.h"

namespace ddfconv {

/// A column that holds a value of the row before, and `initial` on the first row.
struct Before {
  ExprPtr value;
  ExprPtr initial;
  std::vector<SortKey> order;
};

/// The order in which a container carries values from row to row, and the columns that hold them.
class SortedRows {
 public:
  /// It looks at the values that are carried in the first order, up to the next filter, which changes the rows.
  explicit SortedRows(std::span<const Container::Operation> operations);

  /// The places of the operations whose windows see those rows. The first carries a value; none if nothing does.
  size_t First() const { return first_; }
  size_t End() const { return end_; }

  /// What the windows are ordered by: the keys, or the rows' positions by them.
  const std::vector<SortKey>& Order() const { return order_; }
  const std::vector<SortKey>& Keys() const { return keys_; }
  /// Without its collation.
  ExprPtr Key(size_t index) const;
  /// What the first row's key is compared with. Null unless the key is carried, and is never null.
  ExprPtr Initial(size_t index) const { return initials_[index]; }

  /// Through columns that only name another.
  ExprPtr Defined(const ExprPtr& expr) const;
  const Before* BeforeOf(ColumnId column) const;
  /// Which key an `eq` or a `ne` compares with that of the row before.
  std::optional<size_t> KeyComparedBy(const Expr& expr) const;

 private:
  std::optional<Before> AsBefore(const Expr& value) const;

  std::unordered_map<ColumnId, ExprPtr> definitions_;
  std::unordered_map<ColumnId, Before> befores_;
  size_t first_ = 0;
  size_t end_ = 0;
  std::vector<SortKey> order_;
  std::vector<SortKey> keys_;
  Exprs initials_;
};

/// The rows on which each of the first keys is, or is not, the `same` as on the row before.
class Assumption {
 public:
  Assumption(const SortedRows& rows, std::span<const Container::Operation> operations, std::vector<bool> same);

  /// The value, worked out as far as that follows.
  ExprPtr Of(const ExprPtr& value) const;

 private:
  const SortedRows& rows_;
  std::vector<bool> same_;
  std::unordered_map<ColumnId, ExprPtr> constants_;
};

}  // namespace ddfconv
