#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "expr/build.h"
#include "sql/dialect.h"
#include "sql/template.h"

namespace ddfconv::sql {

/// What follows a sort key, such as " DESC NULLS LAST".
std::string DirectionOf(const SortKey& key);

/// Writes expressions in one dialect. Throws Fault for what the dialect cannot express.
class ExprPrinter {
 public:
  using ColumnWriter = std::function<void(ColumnId column, std::string& out)>;

  explicit ExprPrinter(const Dialect& dialect) : dialect_(dialect) {}

  /// Appends the expression with the marks of layout.h, in brackets if it binds more loosely than `needs`.
  void Print(const Expr& expr, const ColumnWriter& columns, std::string& marked, Binding needs = Binding::kAny);

  /// How many times each operand's text stands in the expression's.
  std::vector<int> CopiesOfOperands(const Expr& expr);

 private:
  class Writer;

  const Template& TemplateOf(const Expr& call);

  const Dialect& dialect_;
  std::unordered_map<std::string, Template> written_;  // by their text
};

}  // namespace ddfconv::sql
