#include "parsers/datastage/expression/null_uses.h"

#include <algorithm>

#include "expr/build.h"

namespace ddfconv::datastage {
namespace {

ExprPtr Reached(const Expr& value, std::span<const ChainPart> parts) {
  Exprs branches;
  size_t needed = 0;
  for (const ChainPart& part : parts) {
    Exprs ways;
    for (const NullUse& use : part.uses) {
      if (SameExpr(*use.value, value)) ways.push_back(use.reached);
    }
    const ExprPtr within = Apply("or", ways);
    branches.insert(branches.end(), {part.gate ? part.gate : within, part.gate ? within : Boolean(true)});
    if (!ways.empty()) needed = branches.size();
  }
  branches.resize(needed);
  branches.push_back(Boolean(false));
  return Choose(std::move(branches));
}

}  // namespace

std::vector<NullUse> UsesOfChain(std::span<const ChainPart> parts) {
  std::vector<NullUse> uses;
  for (const ChainPart& part : parts) {
    for (const NullUse& use : part.uses) {
      const auto same = [&](const NullUse& known) { return SameExpr(*known.value, *use.value); };
      if (std::ranges::none_of(uses, same)) uses.push_back({use.value, Reached(*use.value, parts)});
    }
  }
  return uses;
}

}  // namespace ddfconv::datastage
