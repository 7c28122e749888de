#include "sql/column_finder.h"

#include <algorithm>
#include <stdexcept>

namespace ddfconv::sql {

void ColumnFinder::Places::MoveTo(const ColumnList& list) {
  list.ForEachDifference(columns, [&](size_t place, const ColumnId* come, const ColumnId* gone) {
    if (gone != nullptr) by_column.Set(*gone, {by_column[*gone].count - 1, by_column[*gone].last_place});
    if (come != nullptr) by_column.Set(*come, {by_column[*come].count + 1, static_cast<uint32_t>(place)});
  });
  columns = list;
}

std::optional<size_t> ColumnFinder::Places::Of(ColumnId column) const {
  const auto [count, last_place] = by_column[column];
  if (count == 0) return std::nullopt;
  const ColumnId* there = columns.Find(last_place);
  return count == 1 && there != nullptr && *there == column ? last_place : std::ranges::find(columns, column).Place();
}

void ColumnFinder::Enter(const Select& select) {
  added_.Clear();
  from_ = select.from.relation;
  if (from_ != nullptr) {
    from_places_ = &places_[from_->columns];
    from_places_->MoveTo(from_->columns);
    AddAliases(select.from, kFrom);
  }
  if (!select.join) return;
  const Relation& joined = *select.join->source.relation;
  for (auto column = joined.columns.begin(); column != joined.columns.end(); ++column)
    Add(*column, {joined.column_names.At(column.Place()), kJoined, column.Place()});
  AddAliases(select.join->source, kJoined);
}

Whereabouts ColumnFinder::Find(ColumnId column) const {
  const std::optional<Whereabouts> where = Seek(column);
  if (!where) throw std::logic_error("a SELECT reads a column that it lacks");
  return *where;
}

std::optional<Whereabouts> ColumnFinder::Seek(ColumnId column) const {
  if (const Whereabouts* where = added_.Find(column)) return *where;
  const std::optional<size_t> place = from_ != nullptr ? from_places_->Of(column) : std::nullopt;
  if (!place) return std::nullopt;
  return Whereabouts{from_->column_names.At(*place), kFrom, *place};
}

void ColumnFinder::AddAliases(const Source& source, SourceIndex index) {
  for (const Alias& alias : source.aliases) {
    const std::optional<Whereabouts> original = Seek(alias.original);
    if (original && original->source == index) Add(alias.column, *original);
  }
}

}  // namespace ddfconv::sql
