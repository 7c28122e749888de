#include "sql/regex/longest_match.h"

#include <fmt/core.h>

#include <algorithm>

#include "sql/regex/automaton.h"
#include "sql/regex/neighbours.h"

namespace ddfconv::regex {
namespace {

bool Takes(const Node& node, const std::function<bool(const Node&)>& test) {
  if (node.kind == Kind::kLook) return false;
  return test(node) || std::ranges::any_of(node.children, [&](const Node& child) { return Takes(child, test); });
}

// Adds the groups that every match passes once. False if there is another.
bool CollectPlainGroups(const Node& node, std::vector<int>& groups) {
  if (node.kind == Kind::kGroup) groups.push_back(node.group);
  if (node.kind != Kind::kGroup && node.kind != Kind::kSequence) return !Holds(node, Kind::kGroup);
  return std::ranges::all_of(node.children, [&](const Node& child) { return CollectPlainGroups(child, groups); });
}

// Engines differ on whether a group keeps its text from a round before the last.
bool CanSkipGroupInRound(const Node& node) {
  std::vector<int> groups;
  return node.kind == Kind::kRepeat && node.max > 1 && !CollectPlainGroups(node.Child(), groups);
}

bool Agrees(const Node& root, Preference preference) {
  // What follows a match is any text, so its end is one more border to prove.
  const Node whole = Sequence({Group(-1, WithoutGroups(root)), Repeat(OneOf(CharSet::Any()), 0, kUnbounded)});
  if (!WidthOf(root).Fixed() && !BacktrackingPrefers(whole, {.group = -1, .at_end = true}, preference)) return false;
  std::vector<int> groups;
  if (!CollectPlainGroups(root, groups)) {
    return !Anywhere(root, CanSkipGroupInRound) && BacktrackingPrefers(root, {}, Preference::kOnly);
  }
  return std::ranges::all_of(groups, [&](int group) {
    return BacktrackingPrefers(root, {.group = group}, preference) &&
           BacktrackingPrefers(root, {.group = group, .at_end = true}, preference);
  });
}

// The proofs hold only where every quantifier leans the same way.
Node Leaning(Node root, bool lazy) {
  RewriteAll(root, [&](Node& node) { node.lazy = lazy && node.kind == Kind::kRepeat && node.min != node.max; });
  RewriteAll(root, [](Node& node) {
    if (node.kind == Kind::kLook) RewriteAll(node, [](Node& inner) { inner.lazy = false; });
  });
  return root;
}

}  // namespace

Node ForLongestMatch(const Node& root, const Abilities& abilities) {
  if (Agrees(root, Preference::kLatest)) return Leaning(root, false);
  // A choice always prefers the longest.
  const bool has_choice = Takes(root, [](const Node& node) { return node.kind == Kind::kChoice; });
  if (!has_choice && !abilities.only_posix && Agrees(root, Preference::kEarliest)) return Leaning(root, true);
  Node spelled_out = root;
  SpellOutPreferences(spelled_out);
  if (Agrees(spelled_out, Preference::kLatest)) return Leaning(spelled_out, false);
  RefuseLongestMatch(abilities);
}

void RefuseLongestMatch(const Abilities& abilities) {
  Refuse(
      fmt::format("{} takes the longest match, which may differ from the first one that these alternatives or "
                  "quantifiers find by backtracking",
                  abilities.engine));
}

}  // namespace ddfconv::regex
