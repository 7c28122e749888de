#include <fmt/core.h>

#include "parsers/datastage/parameters.h"
#include "parsers/datastage/stages/combining.h"
#include "parsers/datastage/stages/stages.h"
#include "parsers/datastage/stages/storage.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

/// Follows a column through the stages that only copy it, to the first table that takes it: that one column of it.
std::optional<Table> Destination(const StageReader& stage, const Link& start, std::string_view name) {
  const Job& job = stage.job;
  std::vector<bool> seen(job.links.size());
  std::vector<std::pair<const Link*, const Field*>> waiting{{&start, start.fields.Find(name)}};
  for (size_t i = 0; i < waiting.size(); ++i) {
    const auto [link, field] = waiting[i];
    if (field == nullptr) continue;
    const Stage& next = job.stages[link->to];
    if (const auto table = TableWrittenBy(stage, next)) return Table{table->name, *table, {{field->name, field->type}}};
    for (const size_t output : next.outputs) {
      for (const Field& copy : job.links[output].fields) {
        const std::string_view source = Trim(copy.derivation.empty() ? copy.name : copy.derivation);
        if (seen[output] || (source != field->name && source != link->name + '.' + field->name)) continue;
        seen[output] = true;
        waiting.emplace_back(&job.links[output], &copy);
      }
    }
  }
  return std::nullopt;
}

void SendWithKey(StageReader& stage, const Stream& stream, const std::string& name, const ExprPtr& last) {
  std::vector<Offer> offers = OffersOf(stage.design, stream);
  offers.insert(offers.begin(),
                {name, Apply("add", {PositionWithin(stage, stream), last}), "GenerateKey(" + name + ')'});
  SendToAll(stage, Rows(stage, stream), offers);
}

}  // namespace

ExprPtr GivenLastKey(const StageReader& stage) {
  const std::string name = stage.stage.name + ".LastKey";
  const std::optional<std::string> given = stage.parameters.Setting(name);
  return given ? Integer(NumberOf(stage, {name, *given}, 0)) : nullptr;
}

ExprPtr LastSurrogateKey(StageReader& stage, Stream& stream, size_t output, std::string_view field) {
  if (ExprPtr given = GivenLastKey(stage)) return given;
  const std::optional<Table> table = Destination(stage, stage.Output(output), field);
  if (!table) {
    throw Fault("surrogate-key",
                fmt::format("its keys go on from a state outside the job, and reach no table whose highest key could "
                            "stand for it; give the last key with --param '{}.LastKey=N'",
                            stage.stage.name));
  }
  const Stream stored = ReadTable(stage, *table, stage.Output(output), "stored keys");
  const ExprPtr highest = JoinHighest(stage, stream, stored, stored.columns.front());
  return Apply("coalesce", {highest, Integer(NumberOf(stage, stage.stage.properties["InitialValue"], 1) - 1)});
}

void ReadKeyCounter(StageReader& stage) {
  const Property& key = stage.stage.properties["key"];
  SendWithKey(stage, stage.OnlyInput(), TextOf(stage, key), Integer(NumberOf(stage, key["initial"], 0) - 1));
}

void ReadKeyGenerator(StageReader& stage) {
  const Property& settings = stage.stage.properties;
  Stream stream = stage.OnlyInput();
  // Without an output, the stage stores the highest key for later jobs.
  if (stage.outputs.empty()) {
    const ColumnId key = stage.Get(stream, TextOf(stage, settings["input_key"]));
    return WriteToFile(stage, Highest(stage, stream, key), settings["sk_id"], WriteMode::kReplace);
  }
  std::string name = TextOf(stage, settings["output_key"]);
  for (const Field& field : stage.Output(0).fields) {
    if (field.derivation.starts_with("Generate") && field.derivation.ends_with(')')) name = field.name;
  }
  const ExprPtr last = LastSurrogateKey(stage, stream, 0, name);
  SendWithKey(stage, stream, name, last);
}

}  // namespace ddfconv::datastage
