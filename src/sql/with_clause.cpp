#include "sql/with_clause.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <span>

namespace ddfconv::sql {
namespace {

constexpr size_t kMostInOneClause = 200;
constexpr size_t kMostInBlock = 50;

std::string PrintPlainly(std::span<const WithItem> items, const Dialect& dialect) {
  const std::string_view with = std::ranges::any_of(items, &WithItem::recursive) ? "WITH RECURSIVE " : "WITH ";
  std::string text;
  for (const WithItem& item : items) {
    const bool first = &item == items.data();
    text.append(first ? "" : ",\n\n").append(item.comment).append(first ? with : "");
    const size_t body = text.size() + item.definition.find('(', item.name.size());
    text.append(item.definition);
    if (item.is_cheap && item.readers > 1 && dialect.stores_shared_ctes) text.insert(body, "NOT MATERIALIZED ");
  }
  return text;
}

}  // namespace

WithClause PrintWith(const std::vector<WithItem>& items, const Dialect& dialect) {
  if (items.size() <= kMostInOneClause || dialect.fence.empty()) return {PrintPlainly(items, dialect)};
  if (items.size() > dialect.most.ctes) return {PrintPlainly(items, dialect), true};
  std::deque<std::string> texts;
  std::vector<WithItem> blocks;
  for (size_t end = items.size(), first = 0; end > 0; end = first) {
    // A block has the name of its last item, and nothing after it may read the others.
    first = end - 1;
    WithItem& block = blocks.emplace_back(items[first]);
    while (first > 0 && end - first < kMostInBlock && items[first - 1].last_reader < end && !block.recursive) --first;
    if (first == end - 1) continue;
    block.comment = {};
    block.is_cheap = false;
    block.definition =
        texts.emplace_back(fmt::format("{0} AS MATERIALIZED (\n{1}\n\nSELECT * FROM {0}\n)", block.name,
                                       PrintPlainly(std::span(items).subspan(first, end - first), dialect)));
  }
  std::ranges::reverse(blocks);
  return {PrintPlainly(blocks, dialect), blocks.size() > dialect.most.ctes_in_clause};
}

}  // namespace ddfconv::sql
