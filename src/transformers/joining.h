#pragma once

#include "transformers/transform.h"

// What the transformers that join have in common.
namespace ddfconv {

bool HasEquality(const ExprPtr& condition);

/// The condition in a form that the dialect can join on by hashing, even where nulls match.
ExprPtr JoinCondition(const ExprPtr& condition, const Scope& scope);

/// A SELECT of the side's columns under their new identities, for a node to add to.
sql::Select SelectSide(const Join::Side& side, Scope& scope);

/// Adds a column to the SELECT for each key, and gives the condition on which its rows join those that have its keys.
ExprPtr SelectKeys(const Exprs& keys, sql::Select& select, Design& design);

}  // namespace ddfconv
