#include "sql/column_finder.h"

#include <stdexcept>

namespace ddfconv::sql {

void ColumnFinder::Enter(const Select& select) {
  added_.Clear();
  from_ = select.from.relation;
  if (from_ != nullptr) {
    Places& places = from_places_[from_->columns];
    for (const size_t place : from_->columns.PlacesApartFrom(places.columns)) {
      if (const ColumnId* column = from_->columns.Find(place)) places.by_column.Set(*column, place);
    }
    places.columns = from_->columns;
    AddAliases(select.from, kFrom);
  }
  if (!select.join) return;
  const Relation& joined = *select.join->source.relation;
  for (const size_t place : joined.columns.Places())
    Add(joined.columns.At(place), {joined.column_names.At(place), kJoined, place});
  AddAliases(select.join->source, kJoined);
}

Whereabouts ColumnFinder::Find(ColumnId column) const {
  const std::optional<Whereabouts> where = Seek(column);
  if (!where) throw std::logic_error("a SELECT reads a column that it lacks");
  return *where;
}

std::optional<Whereabouts> ColumnFinder::Seek(ColumnId column) const {
  if (const Whereabouts* where = added_.Find(column)) return *where;
  if (from_ == nullptr) return std::nullopt;
  const size_t place = from_places_[from_->columns].by_column[column];
  const ColumnId* there = from_->columns.Find(place);
  if (there == nullptr || *there != column) return std::nullopt;
  return Whereabouts{from_->column_names.At(place), kFrom, place};
}

void ColumnFinder::AddAliases(const Source& source, SourceIndex index) {
  for (const Alias& alias : source.aliases) {
    const std::optional<Whereabouts> original = Seek(alias.original);
    if (original && original->source == index) Add(alias.column, *original);
  }
}

}  // namespace ddfconv::sql
