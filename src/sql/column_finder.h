#pragma once

#include <optional>

#include "graph/column_map.h"
#include "sql/by_width.h"
#include "sql/tree.h"

namespace ddfconv::sql {

enum SourceIndex { kFrom, kJoined, kExpansion };

/// Where a SELECT finds a column.
struct Whereabouts {
  const ColumnName* name = nullptr;
  SourceIndex source = kFrom;
  size_t place = 0;  ///< Among the source's columns.
};

/// Finds the columns of one SELECT after another.
class ColumnFinder {
 public:
  /// Starts over with the SELECT's FROM and JOIN. Their relations must last while it is asked.
  void Enter(const Select& select);
  void Add(ColumnId column, const Whereabouts& where) { added_.Set(column, where); }
  /// Throws std::logic_error where the SELECT has no such column.
  Whereabouts Find(ColumnId column) const;

 private:
  struct Sighting {
    int count = 0;  // a design may list a column twice
    uint32_t last_place = 0;
  };
  struct Places {
    ColumnList columns;
    ColumnMap<Sighting> by_column;

    void MoveTo(const ColumnList& list);
    std::optional<size_t> Of(ColumnId column) const;
  };

  std::optional<Whereabouts> Seek(ColumnId column) const;
  void AddAliases(const Source& source, SourceIndex index);

  const Relation* from_ = nullptr;
  Places* from_places_ = nullptr;
  ByWidth<Places> places_;
  ColumnMap<Whereabouts> added_;  // all but the columns of the FROM
};

}  // namespace ddfconv::sql
