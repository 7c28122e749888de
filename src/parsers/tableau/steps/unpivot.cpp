#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "expr/build.h"
#include "parsers/tableau/steps/steps.h"
#include "support/text.h"

namespace ddfconv::tableau {
namespace {

/// Collects the new columns, each with one value for each row that an input row becomes.
class Rows {
 public:
  Rows(const Streams& inputs, StepReader& step) : editor(step, OnlyInput(inputs)) {}

  void Put(const std::string& name, size_t row, ExprPtr value) {
    const size_t position = positions_.try_emplace(name, names_.size()).first->second;
    if (position == names_.size()) {
      names_.push_back(name);
      values_.emplace_back();
    }
    count_ = std::max(count_, row + 1);
    values_[position].resize(count_, NullOf());
    values_[position][row] = std::move(value);
  }

  void PutColumn(const std::string& name, size_t row, const std::string& source) {
    Put(name, row, source.empty() ? NullOf() : editor.Value(source));
    consumed_.insert(source);
  }

  Stream Finish() {
    if (count_ == 0) throw Fault("broken-design", "it pivots no column");
    Design& design = editor.step.design;
    Stream result = editor.Finish();
    NameSet taken;
    Columns columns;
    for (const ColumnId column : design[result.node].columns) {
      if (!consumed_.contains(design[column].name) && taken.Claim(design[column].name)) columns.push_back(column);
    }
    Unpivot unpivot{.input = result.node, .rows = std::vector<Exprs>(count_)};
    for (size_t i = 0; i < names_.size(); ++i) {
      values_[i].resize(count_, NullOf());
      columns.push_back(design.AddColumn({taken.Take(names_[i]), Reconcile(values_[i])}));
      unpivot.columns.push_back(columns.back());
      for (size_t row = 0; row < count_; ++row) unpivot.rows[row].push_back(values_[i][row]);
    }
    result.node = editor.step.Add(columns, std::move(unpivot), "unpivoted");
    return result;
  }

  Editor editor;

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> positions_;
  std::vector<Exprs> values_;
  size_t count_ = 0;
  std::unordered_set<std::string> consumed_;
};

bool Matches(std::string_view name, const std::string& how, const std::string& text) {
  if (text.empty()) return false;
  if (how == "Contains") return Contains(name, text);
  if (how == "Starts with") return name.starts_with(text);
  if (how == "Ends with") return name.ends_with(text);
  throw Fault("unsupported-setting", fmt::format("ddfconv does not know the wildcard \"{}\"", how));
}

std::vector<std::string> WildcardColumns(const Json& wildcard, Editor& editor) {
  std::unordered_set<std::string_view> additional;
  for (const Json& name : wildcard["additionalColumns"].Items()) {
    editor.Column(name.Text());
    additional.insert(name.Text());
  }
  editor.stream.guessed |= editor.stream.open_at.has_value();
  std::vector<std::string> matched;
  for (const ColumnId column : editor.columns.CurrentColumns()) {
    const std::string& name = editor.step.design[column].name;
    if (additional.contains(name) ||
        Matches(name, wildcard["wildcardType"].Text(), wildcard["wildcardExpression"].Text())) {
      matched.push_back(name);
    }
  }
  return matched;
}

}  // namespace

Stream ReadUnpivot(const Json& node, const Streams& inputs, StepReader& step) {
  const std::vector<Json>& groups = node["unpivotGroups"].Items();
  if (groups.size() > 1) throw Fault("unsupported-setting", "ddfconv does not know how several unpivotGroups combine");
  Rows rows(inputs, step);
  size_t row = 0;
  for (const Json& group : groups) {
    for (const Json& expression : group["expressions"].Items()) {
      for (const Json& binding : expression["bindings"].Items()) {
        const std::string &type = binding["bindingType"].Text(), &name = binding["newColumnName"].Text();
        if (type == "literal") {
          rows.Put(name, row, Text(binding["groupName"].Text()));
        } else if (type == "column") {
          rows.PutColumn(name, row, binding["columnName"].Text());
        } else {
          throw Fault("unsupported-setting", fmt::format("ddfconv does not know the binding \"{}\"", type));
        }
      }
      ++row;
    }
  }
  return rows.Finish();
}

Stream ReadExtendedUnpivot(const Json& node, const Streams& inputs, StepReader& step) {
  const Json& group = node["unpivotGroup"];
  const std::string& label_name = group["literalColumn"]["literalColumnName"].Text();
  const std::vector<Json>& value_columns = group["unpivotColumns"].Items();
  Rows rows(inputs, step);
  std::vector<std::string> labels;
  for (const Json& label : group["literalColumn"]["literals"].Items()) labels.push_back(label.Text());
  const bool labels_stored = !labels.empty();
  rows.Put(label_name, 0, NullOf());

  for (const Json& value_column : value_columns) {
    const std::string& name = value_column["unpivotColumnName"].Text();
    const Json& information = value_column["columnInformation"];
    const std::string& type = information["bindingsType"].Text();
    size_t row = 0;
    if (type == "manual") {
      for (const Json& source : information["manualBindings"].Items()) rows.PutColumn(name, row++, source.Text());
      continue;
    }
    if (type != "wildcard")
      throw Fault("unsupported-setting", fmt::format("ddfconv does not know the binding \"{}\"", type));
    if (value_columns.size() == 1) labels.clear();
    for (const std::string& source : WildcardColumns(information, rows.editor)) {
      if (labels_stored && value_columns.size() > 1) {
        rows.PutColumn(name, row++, source);
        continue;
      }
      // Several wildcards meet on what their columns' names have beside the pattern, as "Sales 2020" and "Cost 2020"
      // do.
      const std::string label(
          value_columns.size() == 1 ? source : Trim(ReplaceAll(source, information["wildcardExpression"].Text(), "")));
      row = value_columns.size() == 1 ? labels.size() : std::find(labels.begin(), labels.end(), label) - labels.begin();
      if (row == labels.size()) labels.push_back(label);
      rows.PutColumn(name, row, source);
    }
  }
  if (labels.empty()) throw Fault("broken-design", "it pivots no column");
  if (!labels_stored && value_columns.size() > 1) step.uncertain_label = label_name;
  for (size_t row = 0; row < labels.size(); ++row) rows.Put(label_name, row, Text(labels[row]));
  return rows.Finish();
}

}  // namespace ddfconv::tableau
