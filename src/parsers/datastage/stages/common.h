#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/datastage/stage.h"
#include "support/tables.h"

// What several kinds of stage do alike. Everything here may throw Fault.
namespace ddfconv::datastage {

using Keys = std::vector<OrderKey>;

/// A setting's value, trimmed and with its parameters replaced.
std::string TextOf(const StageReader& stage, const Property& setting);
int64_t NumberOf(const StageReader& stage, const Property& setting, int64_t otherwise);
[[noreturn]] void RefuseValue(const Property& setting);
void RequireInputs(const StageReader& stage, size_t least, size_t most = SIZE_MAX);
/// The first input that is no reference.
const Stream& PrimaryInput(const StageReader& stage);

/// The columns that the stage's repeated setting names, with their directions and their case.
Keys KeysOf(const StageReader& stage, const Stream& stream, std::string_view setting = "key");
Exprs ValuesOf(const Design& design, const Keys& keys);
Keys Reversed(Keys keys);
/// Sorted by `keys`, and within them as before.
Order Refine(const Keys& keys, const Order& before);
/// The row's place among those with its keys, from 1, in the stream's order or against it.
ExprPtr PositionWithin(StageReader& stage, const Stream& stream, const Keys& keys = {}, bool from_end = false);
/// The first or the last row of each key.
Rows OnePerKey(StageReader& stage, const Stream& stream, const Keys& keys, bool last);

/// Equal, or with `nulls_match` both null.
ExprPtr Matches(const ExprPtr& a, const ExprPtr& b, bool nulls_match = true);
/// False or null.
ExprPtr Unless(const ExprPtr& condition);
ExprPtr NeverNull(const ExprPtr& value);

/// Evaluates a derivation over the offers and the job's parameters. `next_key` is NextSurrogateKey().
ExprPtr Derive(const StageReader& stage, std::string_view formula, const Offers& offers,
               const std::optional<Type>& target = std::nullopt, const ExprPtr& next_key = nullptr);

/// Sends the same rows to every output link.
void SendToAll(StageReader& stage, Rows rows, const Offers& offers);

}  // namespace ddfconv::datastage
