#include "graph/container_builder.h"

#include <fmt/core.h>

#include "support/text.h"

namespace ddfconv {

void ContainerBuilder::GoOnFrom(NodeId input) {
  const ColumnList& columns = design_[input].columns;
  // Former names must not pile up.
  if (places_.Size() > 2 * columns.size() || columns_.empty()) {
    places_ = NameIndex(columns.size());
    columns_ = {};
  }
  columns.ForEachDifference(columns_, [&](size_t place, const ColumnId* column, const ColumnId*) {
    if (column != nullptr) places_.Add(design_[*column].key, place);
  });
  columns_ = columns;
  container_ = {.input = input};
  misses_ = 0;
}

std::optional<size_t> ContainerBuilder::PlaceOf(std::string_view name) const {
  return places_.Find(name, [&](size_t place) {
    const ColumnId* column = columns_.Find(place);
    return column != nullptr && design_[*column].name == name;
  });
}

void ContainerBuilder::Put(ColumnId column, size_t place) {
  columns_.Set(place, column);
  places_.Add(design_[column].key, place);
}

std::optional<ColumnId> ContainerBuilder::Find(std::string_view name) const {
  const std::optional<size_t> place = PlaceOf(name);
  return place ? std::optional(columns_.At(*place)) : std::nullopt;
}

ColumnId ContainerBuilder::Get(std::string_view name) {
  if (const auto column = Find(name)) return *column;
  std::vector<std::string_view> names;
  // Each suggestion reads all names.
  constexpr int kMostMissesWithSuggestions = 20;
  if (++misses_ <= kMostMissesWithSuggestions) {
    for (const ColumnId column : columns_) names.push_back(design_[column].name);
  }
  throw Fault("unknown-column", fmt::format("there is no column \"{}\" here{}", name, SuggestNames(name, names)));
}

ColumnId ContainerBuilder::Compute(std::string name, ExprPtr value) {
  const ColumnId column = design_.AddColumn({.name = std::move(name), .type = value->type});
  container_.operations.emplace_back(Computed{column, std::move(value)});
  return column;
}

ColumnId ContainerBuilder::Set(std::string name, ExprPtr value) {
  const auto* same = std::get_if<ColumnRef>(&value->node);
  if (same != nullptr && Find(name) == same->id && design_[same->id].type == value->type) return same->id;
  const std::optional<size_t> place = PlaceOf(name);
  const ColumnId column = Compute(std::move(name), std::move(value));
  place ? columns_.Set(*place, column) : Put(column, columns_.NextPlace());
  return column;
}

void ContainerBuilder::Rename(const std::vector<std::pair<ColumnId, std::string>>& renames) {
  std::vector<size_t> places;
  for (const auto& [column, name] : renames) {
    places.push_back(PlaceOf(design_[column].name).value());
    Remove(column);
  }
  std::optional<std::string> clash;
  for (size_t i = 0; i < renames.size(); ++i) {
    const auto& [column, name] = renames[i];
    if (PlaceOf(name)) {
      clash = fmt::format("cannot rename \"{}\" to \"{}\": that name is in use", design_[column].name, name);
      continue;
    }
    Put(design_[column].name == name ? column : Compute(name, design_.Read(column)), places[i]);
  }
  if (clash) throw Fault("duplicate-column", *clash);
}

void ContainerBuilder::Remove(ColumnId column) {
  const std::optional<size_t> place = PlaceOf(design_[column].name);
  if (!place) return;
  columns_.Erase(*place);
  places_.Remove(design_[column].key, *place);
}

void ContainerBuilder::Keep(ExprPtr condition) {
  const bool* always = LiteralValue<bool>(*condition);
  if (always == nullptr || !*always) container_.operations.emplace_back(Filter{std::move(condition)});
}

NodeId ContainerBuilder::Finish(StepId step, std::string label) {
  if (container_.operations.empty() && columns_.size() == design_[container_.input].columns.size())
    return container_.input;
  container_ = {.input = design_.AddNode({step, std::move(label), columns_, std::move(container_)})};
  return container_.input;
}

}  // namespace ddfconv
