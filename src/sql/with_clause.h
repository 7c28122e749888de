#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/dialect.h"

namespace ddfconv::sql {

struct WithItem {
  std::string_view name;
  std::string_view comment;
  std::string_view definition;  ///< From its name on.
  bool recursive = false;
  bool is_cheap = false;  ///< Working it out again costs less than storing its rows.
  size_t readers = 0;
  size_t last_reader = 0;

  /// By its place, which is past the end for the query itself. Readers come in order.
  void AddReader(size_t place) {
    ++readers;
    last_reader = place;
  }
};

struct WithQuery {
  std::string text;
  bool too_long = false;  ///< For the dialect's engine, even in blocks.
};

/// The WITH clause of the items, which read only earlier ones, and then `select`. DuckDB takes at most 1,000 CTEs in
/// one clause, and PostgreSQL's time to plan a chain of them is cubic, so a very long clause is written as blocks that
/// are kept apart.
WithQuery PrintWith(const std::vector<WithItem>& items, std::string_view select, const Dialect& dialect);

}  // namespace ddfconv::sql
