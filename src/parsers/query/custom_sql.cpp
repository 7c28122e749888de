#include "parsers/query/custom_sql.h"

#include <fmt/core.h>

#include <algorithm>

#include "graph/splice.h"
#include "parsers/query/lowering.h"
#include "sql/dialect.h"
#include "support/text.h"

namespace ddfconv::query {
namespace {

const Language& LanguageIn(const Setting* entry, const QueryOrigin& origin) {
  const std::string named = entry != nullptr ? entry->TextOf("language") : "";
  if (!named.empty()) return LanguageOf(named);
  return entry != nullptr && entry->Find("sql") != nullptr ? kDuckDbSql : LanguageOf(origin.connection.product);
}

void Check(const Setting& entry) {
  entry.AllowOnly({"accept", "sql", "language"});
  if (const Setting* accept = entry.Find("accept"); accept != nullptr && accept->Flag() && entry.Entries().size() > 1)
    accept->Refuse("a query that is accepted as it stands takes no other key");
  const Language& language = LanguageIn(&entry, {});
  if (const Setting* named = entry.Find("language"); named != nullptr && &language == &kStandardSql)
    named->Refuse("the languages are oracle, sqlserver, db2, postgres, mysql and duckdb");
  if (const Setting* sql = entry.Find("sql"))
    Blame(*sql, [&] { CheckVocabulary(ParseQuery(sql->Text(), language.grammar), sql->Text(), language); });
}

/// The values of the design's columns: by name, and by position where the names do not fit. Null for one that has none.
Exprs ValuesFor(const std::vector<std::string>& names, const Rows& rows, Lowering& lowering, const Design& design) {
  Exprs values;
  for (const std::string& name : names) {
    const auto namesakes =
        std::ranges::count(rows.fields.Like(name), Lower(name), [](const Field* one) { return Lower(one->name); });
    values.push_back(namesakes > 1 ? nullptr : lowering.Column(rows, "", name));
  }
  if (std::ranges::count(values, nullptr) > 0 && rows.open.empty() && rows.fields.size() == names.size())
    std::ranges::transform(rows.fields, values.begin(), [&](const Field& field) { return design.Read(field.column); });
  return values;
}

/// Designs often list a whole table's columns for a query that gives a few of them.
void CheckUnread(const Columns& missing, NodeId node, Design& design) {
  if (missing.empty()) return;
  const Columns needed = ColumnsThatMatter(design, node);
  std::vector<std::string> names;
  for (const ColumnId column : missing) {
    names.push_back('"' + design[column].name + '"');
    if (std::ranges::count(needed, column) > 0)
      throw Fault("unknown-column",
                  fmt::format("it does not give the one column {} that the design reads", names.back()));
  }
  design.Report(
      design[node].step, Severity::kWarning,
      {"unfilled-columns", fmt::format("its SQL does not give {}, which no output depends on", JoinText(names, ", "))});
}

/// Adds nodes that end in one with the Input's columns. Throws Fault.
void Translate(NodeId node, const std::string& sql, const Environment& environment, Algebra& algebra) {
  Design& design = algebra.design;
  const Input input = std::get<Input>(design[node].kind);
  const std::vector<TableColumn> columns = design[input.table].columns;
  const Node tree = ParseQuery(sql, environment.language.grammar);
  Lowering lowering(algebra, environment, sql);
  Selection selection = lowering.Query(tree);

  std::vector<std::string> names;
  for (const TableColumn& column : columns) {
    if (column.role != TableColumn::Role::kRowNumber) names.push_back(column.name);
  }
  // Without ORDER BY any order is right, and that of the values is repeatable.
  for (size_t i = 0, keys = selection.order.size(); keys == 0 && i < selection.items.size(); ++i)
    selection.order.push_back({selection.items[i].value});
  const ExprPtr number =
      algebra.Compute(selection.rows, {"row number", Over(Apply("row_number", {}), {.order = selection.order})});
  Rows rows = lowering.AsTable(std::move(selection), "");
  const Exprs values = ValuesFor(names, rows, lowering, design);

  const Binder binder = lowering.BinderFor(rows);
  std::vector<Computed> results;
  Columns missing;
  for (size_t i = 0, next = 0; i < columns.size(); ++i) {
    const ExprPtr value = columns[i].role == TableColumn::Role::kRowNumber ? number : values[next++];
    if (!value) missing.push_back(input.columns[i]);
    results.push_back({input.columns[i], binder.Assign(value ? value : NullOf(), design[input.columns[i]].type)});
  }
  CheckUnread(missing, node, design);
  algebra.Define(rows, results);
}

/// A file that the user supplies for the query's result, unless it may be that of one of its tables.
bool HasStandIn(const Table& table, const std::string& step, std::span<const Table> read, const Package& package,
                const ParseContext& context) {
  const auto is_namesake = [&](const Table& other) { return Lower(other.title) == Lower(step); };
  return context.describe && std::ranges::none_of(read, is_namesake) &&
         context.describe({.title = table.title, .origin = QueryOrigin{}}, step, package);
}

void TranslateNode(NodeId node, Design& design, Schema& schema, const Package& package, const ParseContext& context) {
  const Table table = design[std::get<Input>(design[node].kind).table];
  const auto& origin = std::get<QueryOrigin>(table.origin);
  const StepId step = design[node].step;
  const Config* config = context.options.config.get();
  const Setting* entry =
      config != nullptr ? config->EntryFor(kQueries, design.name, design[step].id, design[step].name) : nullptr;
  if (entry != nullptr && entry->Find("accept") != nullptr && entry->Get("accept").Flag()) return;
  const Setting* replacement = entry != nullptr ? entry->Find("sql") : nullptr;
  const Language& language = LanguageIn(entry, origin);

  // It runs as it stands on the database that it was written for.
  const bool is_at_home = origin.connection.product == sql::DialectNamed(context.options.dialect).product;
  if (is_at_home && &language == &kStandardSql) return;

  const Checkpoint checkpoint(design);
  const auto translate = [&] {
    Algebra algebra(design, step, schema);
    schema.TakeNotes();
    Translate(node, replacement != nullptr ? replacement->Text() : origin.sql,
              {language, origin.connection, context.now}, algebra);
    const Schema::Notes notes = schema.TakeNotes();
    if (!notes.doubt.empty()) throw Fault("unknown-columns", notes.doubt);
    if (!notes.compares_text || schema.KnowsCollations()) return;
    design.Report(
        step, Severity::kWarning,
        {"assumed-collation",
         fmt::format("its SQL compares text, which is taken to {} case; collation_name in --catalog settles that",
                     language.collation == Collation::kIgnoreCase ? "ignore" : "keep")});
  };
  try {
    replacement != nullptr ? Blame(*replacement, translate) : translate();
    if (!HasStandIn(table, design[step].name, checkpoint.NewTables(), package, context))
      return checkpoint.Replace(node);
    checkpoint.Undo();
    design.Report(step, Severity::kWarning,
                  {"stand-in", "a file stands in for the result of its SQL, so that is left as it is"});
  } catch (const Fault& fault) {
    checkpoint.Undo();
    if (is_at_home) return;
    design.Report(
        step, Severity::kError,
        {"source-sql",
         fmt::format(
             "its SQL for {} is under inputs/ as it stands, since {}. [queries] in the config can accept or replace it",
             origin.connection.product, fault.what()),
         fault.Excerpt()});
  }
}

}  // namespace

const Section kQueries{"queries", Section::Shape::kByStep, Check};

void Blame(const Setting& setting, const std::function<void()>& action) {
  try {
    action();
  } catch (const Fault& fault) {
    const std::string excerpt = fault.Excerpt().empty() ? "" : ReplaceAll('\n' + fault.Excerpt(), "\n", "\n    ");
    setting.Refuse(fmt::format("\"{}\": {}{}", setting.key, fault.what(), excerpt));
  }
}

void TranslateQueries(Design& design, Schema& schema, const Package& package, const ParseContext& context) {
  // From the end, so that the places of the others stay as they are.
  const std::vector<NodeId> inputs = LiveInputs(design);
  for (auto node = inputs.rbegin(); node != inputs.rend(); ++node) {
    if (std::holds_alternative<QueryOrigin>(design[std::get<Input>(design[*node].kind).table].origin))
      TranslateNode(*node, design, schema, package, context);
  }
}

std::optional<std::vector<TableColumn>> DescribeByCatalog(const Table& table, const Catalog& catalog) {
  if (const auto* origin = std::get_if<DatabaseOrigin>(&table.origin))
    return ColumnsInCatalog(catalog, *origin, LanguageOf(origin->connection.product));
  const auto* origin = std::get_if<QueryOrigin>(&table.origin);
  if (origin == nullptr) return std::nullopt;
  const Environment environment{LanguageOf(origin->connection.product), origin->connection};
  std::optional<std::vector<TableColumn>> columns;
  Design scratch{.steps = {Step{}}};
  Schema::Settle(scratch, catalog, [&](Design& design, Schema& schema) {
    columns.reset();
    Algebra algebra(design, StepId{}, schema);
    try {
      const Node tree = ParseQuery(origin->sql, environment.language.grammar);
      const Selection selection = Lowering(algebra, environment, origin->sql).Query(tree);
      if (!selection.open.empty()) return;
      columns.emplace();
      for (const auto& [name, value] : selection.items) {
        const Type& type = value->type;
        schema.RequireType(*value, name);
        columns->push_back(
            {name, {.kind = type.kind, .precision = type.precision, .scale = type.scale, .collation = type.collation}});
      }
      if (!schema.TakeNotes().doubt.empty()) columns.reset();
    } catch (const Fault&) {
      // Translating it will report this.
    }
  });
  return columns;
}

}  // namespace ddfconv::query
