#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ddfconv/options.h"
#include "graph/design.h"
#include "sql/by_width.h"
#include "sql/dialect.h"

namespace ddfconv::sql {

/// "Order ID" and "OrderID" as order_id. Text without letters or digits gives `fallback`.
std::string SnakeCase(std::string_view text, std::string_view fallback);

/// The name, cut and cleaned so that the dialect can hold it.
std::string LegalName(std::string_view name, const Dialect& dialect, std::string_view suffix = {});

/// The same for a table or its schema.
std::string LegalTableName(std::string_view name, const Dialect& dialect);

/// Whether the dialect reserves this word, which is in lower case.
bool IsReserved(std::string_view word, const Dialect& dialect);

/// In quotes only where it needs them.
std::string QuoteName(std::string_view name, const Dialect& dialect);
std::string QuoteName(const std::vector<std::string>& parts, const Dialect& dialect);

/// Hands out legal names that differ by more than case, by numbering those that would not.
class UniqueNames {
 public:
  explicit UniqueNames(const Dialect& dialect) : dialect_(dialect) {}

  bool Has(std::string_view name) const;
  void Reserve(std::string_view name);
  std::string Take(std::string_view wish);

 private:
  const Dialect& dialect_;
  std::unordered_map<std::string, int> last_numbers_;
};

struct ColumnName {
  std::string text;
  std::string quoted;
  size_t key = 0;  ///< The same for names that the dialect cannot tell apart.
};
using ColumnNames = SharedList<const ColumnName*>;

/// Names the columns of each table and CTE. The names live as long as it does.
class ColumnNamer {
 public:
  ColumnNamer(const Design& design, const Dialect& dialect, NameStyle style)
      : design_(design), dialect_(dialect), style_(style) {}

  /// Each name has the place of its column.
  ColumnNames NameColumns(const ColumnList& columns);
  /// A table's columns keep their names in any style.
  ColumnNames NameColumns(const std::vector<TableColumn>& columns);
  /// Whether it has given any column this name, which is in lower case, where the dialect ignores case.
  bool HasGiven(const std::string& name) const { return keys_.contains(name); }

 private:
  /// The names that a list's columns would have alone.
  struct Wishes {
    ColumnList columns;
    ColumnNames names;
    std::vector<int> counts;  // by key
    size_t repeats = 0;
  };

  const ColumnName* Intern(std::string text);
  const ColumnName* WishOf(ColumnId column);
  ColumnNames MadeUnique(ColumnNames names);

  const Design& design_;
  const Dialect& dialect_;
  NameStyle style_;
  std::unordered_map<std::string, ColumnName> interned_;
  std::unordered_map<std::string, size_t> keys_;
  std::unordered_map<std::string_view, const ColumnName*> by_design_name_;
  std::vector<const ColumnName*> by_column_;
  std::vector<size_t> seen_in_round_;  // by key
  size_t round_ = 0;
  ByWidth<Wishes> wishes_;
};

}  // namespace ddfconv::sql
