#include <algorithm>

#include "expr/collation.h"
#include "parsers/datastage/expression/calculation.h"
#include "parsers/datastage/stages/combining.h"
#include "parsers/datastage/stages/stages.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

enum Purpose { kSurrogateKey = 1, kBusinessKey, kType1, kType2, kCurrentFlag, kEffectiveDate, kExpiryDate, kKeyChain };

/// The Slowly Changing Dimension stage.
class DimensionReader {
 public:
  explicit DimensionReader(StageReader& stage)
      : stage_(stage),
        design_(stage.design),
        source_(PrimaryInput(stage)),
        dimension_(stage.inputs[&source_ == stage.inputs.data() ? 1 : 0]),
        update_output_(UpdateOutput()),
        fields_(stage.Output(update_output_).fields) {}

  void Read() {
    if (const Field* chain = WithPurpose(kKeyChain)) RefuseValue({"key chain", chain->name});
    names_ = OffersOf(design_, source_);
    std::vector<LookupKey> keys;
    for (const Field& field : dimension_.link->fields) {
      if (Trim(field.key_expression).empty()) continue;
      keys.push_back({stage_.Get(dimension_, field.name), Derive(stage_, field.key_expression, names_)});
      business_key_.push_back(keys.back().value);
    }
    if (keys.empty()) throw Fault("unsupported-setting", "its dimension has no business key");
    AssumeOneVersion();
    match_ = LookUp(stage_, source_, CurrentRows(), keys, Pick::kFirst);
    for (const Offer& offer : OffersOf(design_, match_.reference)) names_.push_back(offer);
    Classify();
    SendUpdates();
    for (size_t i = 0; i < stage_.outputs.size(); ++i) {
      if (i != update_output_) SendStream(i);
    }
  }

 private:
  size_t UpdateOutput() const {
    for (size_t i = 0; i < stage_.outputs.size(); ++i) {
      if (stage_.Output(i).source["outputlink"].value == "D") return i;
    }
    throw Fault("unsupported-setting", "it has no link for the dimension's updates");
  }

  int PurposeOf(const Field& field) const {
    const Field* stored = dimension_.link->fields.Find(field.name);
    return field.scd_purpose != 0 || stored == nullptr ? field.scd_purpose : stored->scd_purpose;
  }

  const Field* WithPurpose(int purpose) const {
    const auto found = std::ranges::find(fields_, purpose, [&](const Field& field) { return PurposeOf(field); });
    return found == fields_.end() ? nullptr : &*found;
  }

  /// For rows that found one.
  ExprPtr Stored(const Field& field) const {
    const Type& type = design_[stage_.Get(dimension_, field.name)].type;
    return Assign(Reference(stage_.Get(match_.reference, field.name), type), field.type);
  }

  ExprPtr Incoming(const Field& field) const { return Derive(stage_, field.derivation, names_, field.type, new_key_); }

  Stream CurrentRows() {
    const Field* mark = WithPurpose(WithPurpose(kCurrentFlag) != nullptr ? kCurrentFlag : kExpiryDate);
    if (WithPurpose(kType2) == nullptr || mark == nullptr) return dimension_;
    Rows rows(stage_, dimension_);
    const ExprPtr stored = design_.Read(stage_.Get(dimension_, mark->name));
    const ExprPtr current = Derive(stage_, mark->derivation, {}, stored->type);
    rows.Keep(IsNullLiteral(*current) ? Apply("is_null", {stored}) : Matches(stored, current));
    return rows.Finish("current");
  }

  /// The stage would make a version of each, one after the other.
  void AssumeOneVersion() {
    Exprs version = business_key_;
    for (const Field& field : fields_) {
      if (PurposeOf(field) == kType1 || PurposeOf(field) == kType2) version.push_back(Incoming(field));
    }
    if (version.size() == business_key_.size()) return;
    const auto rows_per = [](const Exprs& keys) { return Over(Apply("count_rows", {}), {keys}); };
    stage_.Assume(source_, Apply("ne", {rows_per(business_key_), rows_per(version)}), "versions",
                  "These rows bring several versions of one business key. The SQL takes one version a run, so load "
                  "them in turn.");
  }

  ExprPtr Changed(int purpose) const {
    Exprs differences{Boolean(false)};
    for (const Field& field : fields_) {
      if (PurposeOf(field) == purpose) differences.push_back(Unless(Matches(Stored(field), Incoming(field))));
    }
    return Apply("and", {match_.found, Apply("or", std::move(differences))});
  }

  ExprPtr LastKey() {
    const Field* key = WithPurpose(kSurrogateKey);
    if (ExprPtr given = GivenLastKey(stage_); given || key == nullptr) return given;
    const ExprPtr highest = JoinHighest(stage_, match_.stream, dimension_, stage_.Get(dimension_, key->name));
    return Apply("coalesce", {highest, Integer(NumberOf(stage_, stage_.stage.properties["seedvalue"], 1) - 1)});
  }

  void Classify() {
    const ExprPtr last_key = LastKey();
    Rows rows(stage_, match_.stream);
    expires_ = rows.Compute("expires", Changed(kType2));
    is_new_ = rows.Compute("is new", Apply("or", {Unless(match_.found), expires_}));
    std::vector<SortKey> arrival = SortKeys(design_, source_.order);
    is_first_ =
        rows.Compute("is first", Apply("eq", {Over(Apply("row_number", {}), {business_key_, arrival}), Integer(1)}));
    if (last_key) {
      for (const ExprPtr& part : business_key_) arrival.push_back({SortingValue(part)});
      const ExprPtr counted = If(Apply("and", {is_new_, is_first_}), Integer(1));
      const ExprPtr so_far =
          rows.Compute("new rows so far", Over(Apply("count", {counted}), {.order = arrival, .frame = {.last = 0}}));
      const ExprPtr number = Over(Apply("max", {If(is_first_, so_far)}), {business_key_});
      new_key_ = rows.Compute("new key", Apply("add", {last_key, NeverNull(number)}));
    }
    classified_ = rows.Finish("changes");
  }

  void SendUpdates() {
    History node{.input = classified_.node,
                 .closed = {Apply("and", {is_first_, expires_})},
                 .added = {Apply("and", {is_first_, is_new_})},
                 .overwritten = {Apply("and", {is_first_, Unless(is_new_), Changed(kType1)})}};
    Exprs values;
    for (const Field& field : fields_) {
      const ExprPtr kept = stage_.Find(dimension_, field.name) ? Stored(field) : Incoming(field);
      Exprs versions{field.expiry.empty() ? kept : Derive(stage_, field.expiry, names_, field.type), Incoming(field),
                     PurposeOf(field) == kType1 ? Incoming(field) : kept};
      values.push_back(design_.Read(node.columns.emplace_back(design_.AddColumn({field.name, Unify(versions)}))));
      node.closed.values.push_back(versions[0]);
      node.added.values.push_back(versions[1]);
      node.overwritten.values.push_back(versions[2]);
    }
    Rows(stage_, {stage_.Add(node.columns, node, "versions"), dimension_.link, node.columns})
        .Send(update_output_, values);
  }

  /// The stream sees the dimension as it is after the update.
  void SendStream(size_t output) {
    Offers names = names_;
    for (Offer& offer : names.Edit()) {
      const Field* field = stage_.Output(update_output_).fields.Find(offer.name);
      if (field == nullptr || offer.origin != dimension_.link->name) continue;
      offer.value = PurposeOf(*field) == kType1 ? Incoming(*field) : If(is_new_, Incoming(*field), Stored(*field));
    }
    Exprs values;
    for (const Field& field : stage_.Output(output).fields)
      values.push_back(Derive(stage_, field.derivation.empty() ? field.name : field.derivation, names, field.type));
    Rows(stage_, classified_).Send(output, values);
  }

  StageReader& stage_;
  Design& design_;
  const Stream& source_;
  const Stream& dimension_;
  size_t update_output_;
  const std::vector<Field>& fields_;
  Exprs business_key_;
  Match match_;
  Offers names_;
  Stream classified_;
  ExprPtr expires_;
  ExprPtr is_new_;
  ExprPtr is_first_;  // of its business key, so that a key that repeats changes the dimension once
  ExprPtr new_key_;
};

}  // namespace

void ReadDimension(StageReader& stage) {
  RequireInputs(stage, 2, 2);
  DimensionReader(stage).Read();
}

}  // namespace ddfconv::datastage
