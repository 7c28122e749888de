#include "graph/container_builder.h"

#include <fmt/core.h>

#include "support/text.h"

namespace ddfconv {
namespace {

constexpr ColumnId kGap{UINT32_MAX};

}  // namespace

ContainerBuilder::ContainerBuilder(Design& design, NodeId input)
    : design_(design), container_{.input = input}, slots_(design[input].columns), positions_(slots_.size()) {
  for (size_t i = 0; i < slots_.size(); ++i) positions_.Add(design[slots_[i]].key, i);
}

std::optional<size_t> ContainerBuilder::PositionOf(std::string_view name) const {
  return positions_.Find(
      name, [&](size_t position) { return slots_[position] != kGap && design_[slots_[position]].name == name; });
}

void ContainerBuilder::Place(ColumnId column, size_t position) {
  slots_[position] = column;
  positions_.Add(design_[column].key, position);
}

std::optional<ColumnId> ContainerBuilder::Find(std::string_view name) const {
  const std::optional<size_t> position = PositionOf(name);
  return position ? std::optional(slots_[*position]) : std::nullopt;
}

ColumnId ContainerBuilder::Get(std::string_view name) const {
  if (const auto column = Find(name)) return *column;
  std::vector<std::string_view> names;
  for (const ColumnId column : CurrentColumns()) names.push_back(design_[column].name);
  throw Fault("unknown-column", fmt::format("there is no column \"{}\" here{}", name, SuggestNames(name, names)));
}

Columns ContainerBuilder::CurrentColumns() const {
  Columns columns = slots_;
  std::erase(columns, kGap);
  return columns;
}

ColumnId ContainerBuilder::Compute(std::string name, ExprPtr value) {
  const ColumnId column = design_.AddColumn({.name = std::move(name), .type = value->type});
  container_.operations.emplace_back(Computed{column, std::move(value)});
  return column;
}

ColumnId ContainerBuilder::Set(std::string name, ExprPtr value) {
  const auto* same = std::get_if<ColumnRef>(&value->node);
  if (same != nullptr && Find(name) == same->id && design_[same->id].type == value->type) return same->id;
  const std::optional<size_t> position = PositionOf(name);
  const ColumnId column = Compute(std::move(name), std::move(value));
  if (position) return slots_[*position] = column;
  slots_.emplace_back();
  Place(column, slots_.size() - 1);
  return column;
}

void ContainerBuilder::Rename(const std::vector<std::pair<ColumnId, std::string>>& renames) {
  std::vector<size_t> positions;
  for (const auto& [column, name] : renames) {
    positions.push_back(PositionOf(design_[column].name).value());
    Remove(column);
  }
  std::optional<std::string> clash;
  for (size_t i = 0; i < renames.size(); ++i) {
    const auto& [column, name] = renames[i];
    if (PositionOf(name)) {
      clash = fmt::format("cannot rename \"{}\" to \"{}\": that name is in use", design_[column].name, name);
      continue;
    }
    Place(design_[column].name == name ? column : Compute(name, design_.Read(column)), positions[i]);
  }
  if (clash) throw Fault("duplicate-column", *clash);
}

void ContainerBuilder::Remove(ColumnId column) {
  if (const std::optional<size_t> position = PositionOf(design_[column].name)) slots_[*position] = kGap;
}

void ContainerBuilder::Keep(ExprPtr condition) {
  const bool* always = LiteralValue<bool>(*condition);
  if (always == nullptr || !*always) container_.operations.emplace_back(Filter{std::move(condition)});
}

NodeId ContainerBuilder::Finish(StepId step, std::string label) {
  Columns columns = CurrentColumns();
  if (container_.operations.empty() && columns == design_[container_.input].columns) return container_.input;
  container_ = {.input = design_.AddNode({step, std::move(label), std::move(columns), std::move(container_)})};
  return container_.input;
}

bool ContainerBuilder::CanGoOnFrom(NodeId node) const {
  // Gaps and former names must not pile up.
  return node == container_.input && positions_.Size() <= 2 * design_[node].columns.size();
}

}  // namespace ddfconv
