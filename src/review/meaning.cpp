#include "review/meaning.h"

#include <algorithm>
#include <unordered_map>

#include "expr/core_functions.h"
#include "graph/parts.h"
#include "support/fingerprint.h"
#include "support/overloaded.h"

namespace ddfconv::review {
namespace {

std::string TextOf(const Literal& literal) {
  return std::visit(Overloaded{[](std::monostate) { return std::string("null"); },
                               [](const auto& value) { return fmt::format("={}", value); }},
                    literal.value);
}

std::string TextOf(const Variable& variable) { return '=' + variable.value; }

std::string TextOf(const Window& window) {
  const auto end = [](const std::optional<int64_t>& offset) { return offset ? std::to_string(*offset) : ""; };
  std::string text = fmt::format("{}/{} over {}..{} {}", window.function->name, window.arguments,
                                 end(window.frame.first), end(window.frame.last), window.frame.with_ties);
  for (const Direction& key : window.directions) text += fmt::format(", {} {}", key.descending, key.nulls_first);
  return text;
}

/// A column stands for what it is made of, so one that nothing uses leaves no trace.
class Meaning : private PartVisitor {
 public:
  Meaning(const Design& design, StepId step) : design_(design), step_(step) {}

  void AddNode(Node node) { VisitParts(design_, node, *this); }

  void AddResult(NodeId result) {
    Setting("result");
    for (const ColumnId column : design_[result].columns) {
      if (!design_[column].on_demand) whole_.Add(Declared(column)).Add(Of(column));
    }
  }

  void Setting(std::string_view text) override { whole_.Add(text); }
  std::string Text() const { return whole_.Text(); }

 private:
  void Port(NodeId& input) override {
    ++ports_seen_;
    values_.clear();
    if (design_[input].step == step_) return;
    if (std::ranges::find(inputs_, input) == inputs_.end()) inputs_.push_back(input);
    const std::string origin =
        fmt::format("{} {} ", std::ranges::find(inputs_, input) - inputs_.begin(), design_[input].label);
    for (const ColumnId column : design_[input].columns) columns_[column] = origin + Declared(column);
  }

  void Decides(ExprPtr& value) override { whole_.Add(Of(value)); }

  void Defines(ColumnId column, ExprPtr& value) override {
    // A window sees the rows that the parts before it have left.
    const std::string place = value->has_window ? whole_.Text() : std::to_string(ports_seen_);
    const std::string made_of = Of(value);
    std::string& meaning = columns_[column];
    meaning = Fingerprint().Add(meaning).Add(place).Add(made_of).Text();
  }

  std::string Declared(ColumnId column) const { return design_[column].name + ':' + TypeName(design_[column].type); }

  std::string Of(ColumnId column) const {
    const auto found = columns_.find(column);
    return found != columns_.end() ? found->second : Declared(column);
  }

  std::string Of(const ExprPtr& expr) {
    if (IsCall(*expr, "shortcut")) return Of(expr->operands[0]);
    if (const auto found = values_.find(expr); found != values_.end()) return found->second;
    Fingerprint value;
    value.Add(std::visit(
        Overloaded{[&](const ColumnRef& column) { return Of(column.id); },
                   [](const Call& call) { return std::string(call.function->name); },
                   [](const Case&) { return std::string("case"); }, [](const auto& other) { return TextOf(other); }},
        expr->node));
    value.Add(TypeName(expr->type)).Add(expr->type.collation == Collation::kIgnoreCase ? "any case" : "");
    for (const ExprPtr& operand : expr->operands) value.Add(Of(operand));
    return values_[expr] = value.Text();
  }

  const Design& design_;
  StepId step_;
  Fingerprint whole_;
  std::vector<NodeId> inputs_;
  size_t ports_seen_ = 0;
  std::unordered_map<ColumnId, std::string> columns_;
  std::unordered_map<ExprPtr, std::string> values_;  // subtrees are shared
};

}  // namespace

std::vector<std::string> MeaningsOf(const Design& design) {
  // Where a parser gives no gist, what it says of a step is the best there is, although a release may reword it.
  std::vector<std::string> faults(design.steps.size());
  for (const auto& [step, diagnostic] : design.findings) {
    if (step && diagnostic.severity == Severity::kError)
      faults[IndexOf(*step)] += diagnostic.message + diagnostic.excerpt;
  }
  std::vector<std::string> meanings;
  for (const StepNodes& nodes : NodesOfSteps(design)) {
    const auto step = static_cast<StepId>(meanings.size());
    Meaning meaning(design, step);
    for (const NodeId node : nodes.own) meaning.AddNode(design[node]);
    for (const NodeId result : nodes.results) meaning.AddResult(result);
    meaning.Setting(design[step].gist.empty() ? faults[IndexOf(step)] : design[step].gist);
    meanings.push_back(meaning.Text());
  }
  return meanings;
}

}  // namespace ddfconv::review
