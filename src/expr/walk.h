#pragma once

#include <unordered_map>

#include "expr/expr.h"

namespace ddfconv {

template <class Result, class Visit>
struct Walker {
  Result operator()(const ExprPtr& part) const {
    constexpr uint32_t kShallow = 4;
    if (part->depth <= kShallow) return visit(part, *this);
    if (const auto found = known.find(part.get()); found != known.end()) return found->second;
    return known[part.get()] = visit(part, *this);
  }

  const Visit& visit;
  std::unordered_map<const Expr*, Result>& known;
};

/// `visit(part, walk)` gives a part's result, and calls `walk` for that of an operand. Shared parts can stand for
/// exponentially many, so all but the shallowest are visited once.
template <class Result, class Visit>
Result Walk(const ExprPtr& root, const Visit& visit) {
  std::unordered_map<const Expr*, Result> known;
  return Walker<Result, Visit>{visit, known}(root);
}

/// As Walk, where `visit` gives what takes each part's place. What the expression shares stays shared.
template <class Visit>
ExprPtr Rebuild(const ExprPtr& root, const Visit& visit) {
  std::unordered_map<const Expr*, ExprPtr> changed;
  return Walk<ExprPtr>(root, [&](const ExprPtr& part, const auto& walk) -> ExprPtr {
    ExprPtr result = visit(part, walk);
    return result == part || IsLeaf(*part) ? result : changed.try_emplace(part.get(), std::move(result)).first->second;
  });
}

/// Passes each part through `rewrite`, once its operands have been.
template <class Rewrite>
ExprPtr RewriteParts(const ExprPtr& root, const Rewrite& rewrite) {
  return Rebuild(root,
                 [&](const ExprPtr& part, const auto& walk) -> ExprPtr { return rewrite(MapOperands(part, walk)); });
}

}  // namespace ddfconv
