#include "sql/regex/tree.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "sql/regex/names.h"
#include "support/fault.h"

namespace ddfconv::regex {
namespace {

Node Parent(Kind kind, Node child) {
  Node node{.kind = kind};
  node.children.push_back(std::move(child));
  return node;
}

int Capped(int64_t width) { return static_cast<int>(std::min<int64_t>(width, kUnbounded)); }

bool NeverMatches(const Node& node) { return node.kind == Kind::kSet && node.set.Empty(); }

CharSet NextAtLook(const Node& look, Side side, const CharSet& beyond) {
  if (look.side != side) return beyond;
  if (!look.negated) return beyond & Next(look.Child(), side, CharSet::AnyOrEdge());
  return look.Child().kind == Kind::kSet ? beyond - look.Child().set : beyond;
}

void SimplifyList(Node& node) {
  if (std::ranges::count(node.children, node.kind, &Node::kind) > 0) {
    for (Node& child : std::exchange(node.children, {}))
      std::ranges::move(Parts(std::move(child), node.kind), std::back_inserter(node.children));
  }
  if (node.kind == Kind::kChoice) {
    std::erase_if(node.children, NeverMatches);
    if (node.children.empty()) node = OneOf({});
  } else if (std::ranges::any_of(node.children, NeverMatches) && !Holds(node, Kind::kGroup)) {
    node = OneOf({});
  }
  if (node.children.size() == 1) node = Node(std::move(node.Child()));
}

}  // namespace

Node OneOf(CharSet set) { return {.kind = Kind::kSet, .set = std::move(set)}; }
Node Sequence(std::vector<Node> children) { return {.kind = Kind::kSequence, .children = std::move(children)}; }
Node Choice(std::vector<Node> children) { return {.kind = Kind::kChoice, .children = std::move(children)}; }

Node Beside(Node inner, Side side, Node outer) {
  Node both = Sequence({std::move(inner), std::move(outer)});
  if (side == Side::kBehind) std::ranges::reverse(both.children);
  return both;
}

Node Repeat(Node child, int min, int max) {
  Node node = Parent(Kind::kRepeat, std::move(child));
  node.min = min;
  node.max = max;
  return node;
}

Node Group(int group, Node child) {
  Node node = Parent(Kind::kGroup, std::move(child));
  node.group = group;
  return node;
}

Node Look(Side side, Node child) {
  Node node = Parent(Kind::kLook, std::move(child));
  node.side = side;
  return node;
}

Node LookNot(Side side, Node child) {
  Node node = Look(side, std::move(child));
  node.negated = true;
  return node;
}

Node TextEdge(Side side) { return LookNot(side, OneOf(CharSet::Any())); }

Node Implied(Node look) {
  look.implied = true;
  return look;
}

bool IsTextEdge(const Node& node) {
  return node.kind == Kind::kLook && node.negated && node.Child().kind == Kind::kSet &&
         CharSet::Any().Within(node.Child().set);
}

bool IsAssertion(const Node& node) {
  return node.kind == Kind::kLook || node.kind == Kind::kBoundary || node.kind == Kind::kEnd ||
         node.kind == Kind::kLineStart || node.kind == Kind::kLineEnd;
}

bool Anywhere(const Node& node, const std::function<bool(const Node&)>& test) {
  return test(node) || std::ranges::any_of(node.children, [&](const Node& child) { return Anywhere(child, test); });
}

bool Holds(const Node& node, Kind kind) {
  return Anywhere(node, [&](const Node& inner) { return inner.kind == kind; });
}

void RewriteAll(Node& node, const std::function<void(Node&)>& rewrite) {
  for (Node& child : node.children) RewriteAll(child, rewrite);
  rewrite(node);
}

Node WithoutGroups(Node node) {
  RewriteAll(node, [](Node& inner) {
    if (inner.kind == Kind::kGroup) inner.kind = Kind::kSequence;
  });
  Simplify(node);
  return node;
}

Width WidthOf(const Node& node) {
  if (IsAssertion(node)) return {};
  if (node.kind == Kind::kSet) return {1, 1};
  if (node.kind == Kind::kReference) return node.children.empty() ? Width{0, kUnbounded} : WidthOf(node.Child());
  Width total{node.kind == Kind::kChoice ? kUnbounded : 0, 0};
  for (const Node& child : node.children) {
    const Width width = WidthOf(child);
    total = node.kind == Kind::kChoice ? Width{std::min(total.min, width.min), std::max(total.max, width.max)}
                                       : Width{Capped(total.min + width.min), Capped(total.max + width.max)};
  }
  if (node.kind != Kind::kRepeat) return total;
  return {Capped(int64_t{total.min} * node.min), Capped(int64_t{total.max} * node.max)};
}

CharSet Next(const Node& node, Side side, const CharSet& beyond) {
  CharSet next;
  switch (node.kind) {
    case Kind::kSet:
      return node.set;
    case Kind::kSequence:
      next = beyond;
      for (size_t i = 0; i < node.children.size(); ++i) {
        next = Next(node.children[side == Side::kBehind ? i : node.children.size() - 1 - i], side, next);
      }
      return next;
    case Kind::kChoice:
      for (const Node& child : node.children) next = next | Next(child, side, beyond);
      return next;
    case Kind::kRepeat:
      return Next(node.Child(), side, beyond) | (node.min == 0 ? beyond : next);
    case Kind::kGroup:
    case Kind::kAtomic:
      return Next(node.Child(), side, beyond);
    case Kind::kLook:
      return NextAtLook(node, side, beyond);
    case Kind::kEnd:
    case Kind::kLineEnd:
      return side == Side::kAhead ? beyond & (LineBreaks() | CharSet::Edge()) : beyond;
    case Kind::kBoundary:
    case Kind::kLineStart:
      return beyond;
    case Kind::kReference:
      return CharSet::Any() | beyond;
  }
  return next;
}

CharSet Characters(const Node& node) {
  if (IsAssertion(node)) return {};
  CharSet all = node.set;
  for (const Node& child : node.children) all = all | Characters(child);
  return all;
}

std::vector<Node> Parts(Node node, Kind kind) {
  return node.kind == kind ? std::move(node.children) : std::move(Parent(kind, std::move(node)).children);
}

void Simplify(Node& node) {
  RewriteAll(node, [](Node& inner) {
    if (inner.kind == Kind::kSequence || inner.kind == Kind::kChoice) return SimplifyList(inner);
    if (inner.kind != Kind::kRepeat || inner.min != inner.max) return;
    inner.lazy = false;
    if (inner.max == 1) {
      inner = Node(std::move(inner.Child()));
    } else if (inner.max == 0) {
      inner = Node();
    }
  });
}

void Refuse(const std::string& reason) { throw Fault("unsupported-regex", reason); }

}  // namespace ddfconv::regex
