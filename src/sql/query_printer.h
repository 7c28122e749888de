#pragma once

#include <string>

#include "graph/column_map.h"
#include "sql/by_width.h"
#include "sql/expr_printer.h"
#include "sql/names.h"
#include "sql/tree.h"

namespace ddfconv::sql {

/// Writes the SQL tree in one dialect. Throws Fault for what the dialect cannot express.
class QueryPrinter {
 public:
  QueryPrinter(const Dialect& dialect, ColumnNamer& namer) : dialect_(dialect), namer_(namer), expressions_(dialect) {}

  /// The query in brackets, as it follows `name AS`.
  std::string PrintCte(const Query& query, const ColumnNames& names);

  /// A query's last SELECT, which lists every column, with its semicolon.
  std::string PrintResult(const Select& select, const ColumnNames& names);

  ExprPrinter& Expressions() { return expressions_; }

 private:
  class Writer;

  /// Where the SELECT being written finds a column.
  struct Binding {
    const ColumnName* name = nullptr;
    int source = 0;
    uint32_t place = 0;  // among the source's columns
  };

  struct Places {
    ColumnList columns;
    ColumnMap<uint32_t> by_column;  // and those that columns had in earlier lists
  };

  const Dialect& dialect_;
  ColumnNamer& namer_;
  ExprPrinter expressions_;
  ColumnMap<Binding> bindings_;  // but for the columns of its FROM
  ByWidth<Places> from_places_;
};

}  // namespace ddfconv::sql
