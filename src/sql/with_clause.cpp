#include "sql/with_clause.h"

#include <algorithm>
#include <deque>
#include <span>

namespace ddfconv::sql {
namespace {

constexpr size_t kMostInOneClause = 200;
constexpr size_t kMostInBlock = 50;
constexpr size_t kRoomForWords = 40;  // that stand between the items

std::string PrintPlainly(std::span<const WithItem> items, std::string_view select, const Dialect& dialect) {
  const std::string_view with = std::ranges::any_of(items, &WithItem::recursive) ? "WITH RECURSIVE " : "WITH ";
  size_t size = select.size() + kRoomForWords;
  for (const WithItem& item : items) size += item.comment.size() + item.definition.size() + kRoomForWords;
  std::string text;
  text.reserve(size);
  for (const WithItem& item : items) {
    const bool first = &item == items.data();
    text.append(first ? "" : ",\n\n").append(item.comment).append(first ? with : "");
    const size_t body = text.size() + item.definition.find('(', item.name.size());
    text.append(item.definition);
    if (item.is_cheap && item.readers > 1 && dialect.stores_shared_ctes) text.insert(body, "NOT MATERIALIZED ");
  }
  text.append("\n\n").append(select);
  return text;
}

}  // namespace

WithQuery PrintWith(const std::vector<WithItem>& items, std::string_view select, const Dialect& dialect) {
  if (items.size() <= kMostInOneClause || dialect.fence.empty()) return {PrintPlainly(items, select, dialect)};
  if (items.size() > dialect.most.ctes) return {PrintPlainly(items, select, dialect), true};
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
    const std::string name(block.name);
    const auto own = std::span(items).subspan(first, end - first);
    block.definition =
        texts.emplace_back(name + " AS MATERIALIZED (\n" + PrintPlainly(own, "SELECT * FROM " + name + "\n)", dialect));
  }
  std::ranges::reverse(blocks);
  return {PrintPlainly(blocks, select, dialect), blocks.size() > dialect.most.ctes_in_clause};
}

}  // namespace ddfconv::sql
