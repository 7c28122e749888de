#include "parsers/datastage/transformer/carried.h"

#include <algorithm>

namespace ddfconv::datastage {
namespace {

/// In nodes, as SQL would spell it. Variables that each read the one before twice double it every time.
constexpr size_t kLargestStep = 20'000;

bool FitsIn(const Expr& expr, size_t& nodes) {
  return nodes-- > 0 && std::ranges::all_of(expr.operands, [&](const ExprPtr& part) { return FitsIn(*part, nodes); });
}

class Solver {
 public:
  Solver(OrderedRows& rows, std::vector<Recurrence> variables) : rows_(rows), variables_(std::move(variables)) {
    ReadThroughCopies();
    waiting_ = CarriedOf(variables_);
    for (const Recurrence& variable : variables_) waiting_.insert(variable.current);
  }

  Substitutes Solve() {
    while (!waiting_.empty()) {
      if (!ComputeWhatIsReady() && !ComputeByWindows()) ComputeByScan();
    }
    for (const auto& [copy, original] : copies_) known_.emplace(copy, Substitute(original, known_));
    return std::move(known_);
  }

 private:
  /// `Last = Total` only gives another name to the total of the row before.
  void ReadThroughCopies() {
    for (const Recurrence& copy : variables_) {
      const auto* read = std::get_if<ColumnRef>(&copy.value->node);
      if (read == nullptr) continue;
      const auto original = std::ranges::find(variables_, read->id, &Recurrence::current);
      if (original == variables_.end() || !SameExpr(*original->initial, *copy.initial)) continue;
      const Type& type = rows_.Graph()[copy.previous].type;
      copies_[copy.previous] = Substitute(Reference(original->previous, type), copies_);
    }
    for (Recurrence& variable : variables_) variable.value = Substitute(variable.value, copies_);
  }

  bool IsReady(const Expr& value, std::optional<ColumnId> but = {}) const {
    Columns read;
    CollectColumns(value, read);
    return std::ranges::none_of(read, [&](ColumnId column) { return column != but && waiting_.contains(column); });
  }

  void Learn(ColumnId stand_in, std::string name, const ExprPtr& value) {
    known_[stand_in] = rows_.Compute(std::move(name), value);
    waiting_.erase(stand_in);
  }

  ExprPtr ValueBefore(const Recurrence& variable) {
    const ExprPtr& current = known_.at(variable.current);
    const ExprPtr before = Over(Apply("lag", {current, Integer(1)}), {.order = rows_.SoFar().order});
    if (!current->type.nullable || IsNullLiteral(*variable.initial))
      return Apply("coalesce", {before, variable.initial});
    return If(Apply("eq", {rows_.Position(), Integer(1)}), variable.initial, before);
  }

  bool ComputeWhatIsReady() {
    const size_t before = waiting_.size();
    for (const Recurrence& variable : variables_) {
      if (waiting_.contains(variable.current) && IsReady(*variable.value)) {
        Learn(variable.current, variable.name, Substitute(variable.value, known_));
      }
      if (waiting_.contains(variable.previous) && !waiting_.contains(variable.current)) {
        Learn(variable.previous, variable.name + " before", ValueBefore(variable));
      }
    }
    return waiting_.size() < before;
  }

  bool ComputeByWindows() {
    const Substitutes inlined = Inlined(variables_, known_);
    const size_t before = waiting_.size();
    for (const Recurrence& variable : variables_) {
      const ExprPtr& value = inlined.at(variable.current);
      if (!waiting_.contains(variable.previous) || !IsReady(*value, variable.previous)) continue;
      if (const ExprPtr windows = AsWindows(rows_, variable, value)) Learn(variable.current, variable.name, windows);
    }
    return waiting_.size() < before;
  }

  void ComputeByScan() {
    const std::vector<Carried> state = StateOf(variables_, known_);
    Columns columns;
    for (const Carried& carried : state) {
      columns.push_back(carried.column);
      waiting_.erase(carried.column);
    }
    const ExprPtr position = rows_.Position();
    rows_.Extend([&](NodeId input) { return Scan{input, position, state}; }, columns, "scan");
  }

  OrderedRows& rows_;
  std::vector<Recurrence> variables_;
  std::unordered_set<ColumnId> waiting_;
  Substitutes known_;
  Substitutes copies_;
};

}  // namespace

bool Reads(const ExprPtr& expr, ColumnId column) {
  Columns read;
  CollectColumns(*expr, read);
  return std::ranges::count(read, column) > 0;
}

std::unordered_set<ColumnId> CarriedOf(const std::vector<Recurrence>& variables) {
  Columns columns;
  for (const Recurrence& variable : variables) CollectColumns(*variable.value, columns);
  const std::unordered_set<ColumnId> read(columns.begin(), columns.end());
  std::unordered_set<ColumnId> carried;
  for (const Recurrence& variable : variables) {
    if (read.contains(variable.previous)) carried.insert(variable.previous);
  }
  return carried;
}

Substitutes Inlined(const std::vector<Recurrence>& variables, Substitutes known) {
  for (const Recurrence& variable : variables) {
    if (known.contains(variable.current)) continue;
    const ExprPtr& value = known[variable.current] = Substitute(variable.value, known);
    if (size_t nodes = kLargestStep; !FitsIn(*value, nodes)) {
      throw Fault("too-large",
                  "the variables that " + variable.name + " carries over are too large for one expression");
    }
  }
  return known;
}

std::vector<Carried> StateOf(const std::vector<Recurrence>& variables, const Substitutes& known) {
  const Substitutes inlined = Inlined(variables, known);
  const std::unordered_set<ColumnId> carried = CarriedOf(variables);
  std::vector<Carried> state;
  for (const Recurrence& variable : variables) {
    if (known.contains(variable.previous) || !carried.contains(variable.previous)) continue;
    const ExprPtr& next = inlined.at(variable.current);
    if (next->has_window || next->is_volatile) {
      throw Fault("unsupported-function", variable.name + " carries a new key or a random number through a recursion");
    }
    state.push_back({variable.previous, Substitute(variable.initial, known), next});
  }
  return state;
}

Substitutes Carry(OrderedRows& rows, std::vector<Recurrence> variables) {
  const std::unordered_set<ColumnId> carried = CarriedOf(variables);
  for (const Recurrence& variable : variables) {
    Columns read;
    if (carried.contains(variable.previous)) CollectColumns(*variable.initial, read);
    if (!read.empty()) throw Fault("unsupported-setting", "the initial value of " + variable.name + " reads a column");
  }
  return Solver(rows, std::move(variables)).Solve();
}

}  // namespace ddfconv::datastage
