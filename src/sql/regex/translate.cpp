#include "sql/regex/translate.h"

#include <fmt/core.h>

#include <algorithm>

#include "sql/regex/context.h"
#include "sql/regex/flavour.h"
#include "sql/regex/longest_match.h"
#include "sql/regex/neighbours.h"
#include "sql/regex/parser.h"
#include "sql/regex/printer.h"
#include "sql/regex/replace.h"
#include "support/fault.h"

namespace ddfconv::regex {
namespace {

// Every group that is not needed is one thing less to prove.
void KeepGroups(Node& root, std::vector<int> needed) {
  RewriteAll(root, [&](const Node& node) {
    if (node.kind == Kind::kReference) needed.push_back(node.group);
  });
  root = Group(0, std::move(root));
  RewriteAll(root, [&](Node& node) {
    if (node.kind == Kind::kGroup && std::ranges::count(needed, node.group) == 0) node = Node(std::move(node.Child()));
  });
  Simplify(root);
}

// Engines agree on a reference to a plain group that has certainly matched. To know which match comes first, the
// group must also lie at one place in every way of matching. A reference then holds a copy of its group.
void BindReferences(Node& root, bool keep_order, const Abilities& abilities) {
  if (!Holds(root, Kind::kReference)) return;
  if (!abilities.back_references) Refuse(fmt::format("{} has no back-references", abilities.engine));
  std::vector<Node> parts = Parts(std::move(root), Kind::kSequence);
  std::vector<Node> groups;
  bool at_one_place = true;
  for (Node& part : parts) {
    RewriteAll(part, [&](Node& node) {
      if (node.kind != Kind::kReference) return;
      const auto group = std::ranges::find(groups, node.group, &Node::group);
      if (group == groups.end())
        Refuse("a back-reference is supported only to a plain group of fixed place and length");
      node.children = {WithoutGroups(group->Child())};
    });
    at_one_place = at_one_place && WidthOf(part).Fixed();
    const bool plain = !Anywhere(part, IsAssertion) && !Holds(part, Kind::kReference) && WidthOf(part).min > 0;
    if (part.kind == Kind::kGroup && plain && (at_one_place || !keep_order)) groups.push_back(part);
  }
  root = Sequence(std::move(parts));
}

bool RepeatsEmptyText(const Node& node) {
  return node.kind == Kind::kRepeat && node.max > 1 && WidthOf(node.Child()).min == 0;
}

// The tree that the engine needs, but for look-around at its ends. Without `keep_order`, any match will do.
Node Prepare(Node root, const std::vector<int>& groups, bool keep_order, const Abilities& abilities) {
  KeepGroups(root, groups);
  BindReferences(root, keep_order, abilities);
  const bool order_shows = keep_order || Holds(root, Kind::kAtomic) || Anywhere(root, &Node::lazy);
  if (order_shows && Anywhere(root, RepeatsEmptyText)) {
    Refuse("it repeats a part that can match empty text, and engines differ on when that stops");
  }
  if (!abilities.look_around) {
    // In a search, an ending that cannot fail is only in the way of look-ahead.
    if (!keep_order && LooksAround(root)) root = WithoutOptionalEnding(std::move(root));
    ReduceLookAround(root);
    return root;
  }
  UseNeighbours(root, false);
  return keep_order && abilities.longest_match ? ForLongestMatch(root, abilities) : root;
}

// Without look-around, only the finished tree shows whether the longest match is the right one.
Node InOrder(Node root, const Abilities& abilities) {
  if (!abilities.longest_match || abilities.look_around) return root;
  const bool looked_around = LooksAround(root);
  root = ForLongestMatch(root, abilities);
  ReduceLookAround(root);
  if (!looked_around && LooksAround(root)) RefuseLongestMatch(abilities);
  return root;
}

bool KeepsOrder(const std::vector<Pass>& passes, const Abilities& abilities) {
  try {
    for (const Pass& pass : passes) Print(InOrder(pass.pattern, abilities), false, abilities);
    return true;
  } catch (const Fault&) {
    return false;
  }
}

// Whether every match gives the group at least one character.
bool Fills(const Node& node, int group) {
  if (node.kind == Kind::kGroup && node.group == group) return WidthOf(node).min > 0;
  if (node.kind == Kind::kChoice || node.negated || (node.kind == Kind::kRepeat && node.min == 0)) return false;
  return std::ranges::any_of(node.children, [&](const Node& child) { return Fills(child, group); });
}

std::string Search(const Pattern& pattern, const Abilities& abilities) {
  Node root = Prepare(pattern.root, {}, false, abilities);
  if (!abilities.look_around) {
    root = SplitAtBoundaries(root, false);
    TakeContext(root, Side::kBehind, false);
    TakeContext(root, Side::kAhead, false);
  }
  return Print(root, pattern.ignore_case, abilities).text;
}

Extraction Extract(const Pattern& pattern, int group, const Abilities& abilities) {
  if (group < 0 || group >= std::ssize(pattern.group_names)) return {.group = -1};
  Node root = Prepare(pattern.root, {group}, true, abilities);
  const bool may_be_empty = !Fills(root, group);
  if (!abilities.look_around) {
    TakeContext(root, Side::kBehind, true);
    TakeContext(root, Side::kAhead, true);
  }
  if (group == 0 && root.kind == Kind::kGroup) root = Node(std::move(root.Child()));
  Printed printed = Print(InOrder(root, abilities), pattern.ignore_case, abilities);
  if (group != 0 && printed.NumberOf(group) == 0) Refuse("the group can never match");
  const int number = printed.NumberOf(group);
  return {std::move(printed.text), number, may_be_empty};
}

std::vector<Pass> Passes(Node root, const Template& replacement, const Abilities& abilities) {
  std::vector<int> groups;
  for (const auto& piece : replacement) {
    if (const int* group = std::get_if<int>(&piece)) groups.push_back(*group);
  }
  const Pass exact = {Prepare(root, groups, true, abilities), replacement};
  if (abilities.look_around) return {exact};
  if (auto passes = WithoutLookAround(exact, abilities)) {
    if (!abilities.longest_match || KeepsOrder(*passes, abilities)) return std::move(*passes);
  }
  // The documented limit: here `$` does not hold before a text's final line break.
  RewriteAll(root, [](Node& node) {
    if (node.kind == Kind::kEnd) node = TextEdge(Side::kAhead);
  });
  const Pass at_very_end = {Prepare(std::move(root), groups, true, abilities), replacement};
  // Printing what is left names the construct that stands in the way.
  std::vector<Pass> passes = WithoutLookAround(at_very_end, abilities).value_or(std::vector{at_very_end});
  passes.front().misses_final_break = true;
  return passes;
}

std::vector<Replacement> Replace(const Pattern& pattern, std::string_view replacement, const Abilities& abilities) {
  if (pattern.continues) Refuse("\\G is not supported in a replacement");
  std::vector<Replacement> replacements;
  for (const Pass& pass : Passes(pattern.root, ParseReplacement(replacement, pattern), abilities)) {
    Printed printed = Print(InOrder(pass.pattern, abilities), pattern.ignore_case, abilities);
    if (!abilities.not_within_character.empty() && !replacement.empty() && WidthOf(pass.pattern).min == 0) {
      printed.text = fmt::format("(?:{}){}", printed.text, abilities.not_within_character);
    }
    replacements.push_back(
        {printed.text, PrintReplacement(pass.replacement, printed, abilities), pass.misses_final_break});
  }
  return replacements;
}

template <class Translate>
auto Translating(std::string_view pattern, Translate translate) {
  constexpr size_t kMostQuotedBytes = 200;
  try {
    return translate(ParsePattern(pattern));
  } catch (const Fault& fault) {
    const std::string name = pattern.size() > kMostQuotedBytes ? "" : fmt::format(" '{}'", pattern);
    throw Fault(fault.Code(), fmt::format("cannot convert the regular expression{}: {}", name, fault.what()));
  }
}

}  // namespace

std::string TranslateSearch(std::string_view pattern, Flavour flavour) {
  return Translating(pattern, [&](const Pattern& parsed) { return Search(parsed, AbilitiesOf(flavour)); });
}

Extraction TranslateExtraction(std::string_view pattern, int group, Flavour flavour) {
  return Translating(pattern, [&](const Pattern& parsed) { return Extract(parsed, group, AbilitiesOf(flavour)); });
}

std::vector<Replacement> TranslateReplacement(std::string_view pattern, std::string_view replacement, Flavour flavour) {
  return Translating(pattern,
                     [&](const Pattern& parsed) { return Replace(parsed, replacement, AbilitiesOf(flavour)); });
}

}  // namespace ddfconv::regex
