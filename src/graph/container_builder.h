#pragma once

#include <string>
#include <string_view>

#include "graph/design.h"

namespace ddfconv {

/// Builds a Container from operations on named columns, which is how designs state them. Names are exact.
class ContainerBuilder {
 public:
  ContainerBuilder(Design& design, NodeId input) : design_(design) { GoOnFrom(input); }

  std::optional<ColumnId> Find(std::string_view name) const;
  /// Throws Fault, with the nearest names, where there is no such column.
  ColumnId Get(std::string_view name);
  ColumnList CurrentColumns() const { return columns_; }

  /// Adds a column at the end, or replaces the one of that name in its place.
  ColumnId Set(std::string name, ExprPtr value);
  /// Gives the column a new name, which must be free once all of `renames` are done.
  void Rename(const std::vector<std::pair<ColumnId, std::string>>& renames);
  void Remove(ColumnId column);
  void Keep(ExprPtr condition);

  /// The new node, or the input where nothing changed. Further operations are on that.
  NodeId Finish(StepId step, std::string label = {});
  /// Starts over on that node. That is quicker than a new builder, as far as the node has the same columns.
  void GoOnFrom(NodeId input);

 private:
  std::optional<size_t> PlaceOf(std::string_view name) const;
  ColumnId Compute(std::string name, ExprPtr value);
  void Put(ColumnId column, size_t place);

  Design& design_;
  Container container_;
  ColumnList columns_;
  NameIndex places_;  // with some that the columns no longer have
  int misses_ = 0;
};

}  // namespace ddfconv
