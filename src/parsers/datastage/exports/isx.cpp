#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "parsers/datastage/exports/exports.h"
#include "parsers/datastage/exports/settings.h"
#include "support/encoding.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

using Element = pugi::xml_node;

std::string Text(Element element, const char* attribute) {
  return Unescape(element.attribute(attribute).value(), /*doubled=*/true);
}

bool IsA(Element element, std::string_view type) {
  return std::string_view(element.attribute("xsi:type").value()).ends_with(type);
}

/// An attribute such as `lookupFail` is a .dsx's key `LookupFail`.
void AddAttributes(Element element, Property& settings) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    AddAttribute(settings, Upper(name.substr(0, 1)).append(name.substr(1)), Text(element, attribute.name()));
  }
  for (const char* bag : {"has_DSMetaBag", "of_DSMetaBag"}) {
    for (const Element entry : element.child(bag).children("has_DSMetaData"))
      AddAttribute(settings, Text(entry, "name"), Text(entry, "value"));
  }
}

std::vector<Parameter> ParametersOf(Element root) {
  std::vector<Parameter> parameters;
  for (const Element parameter : root.children("has_ParameterDef")) {
    const Parameter::Kind extended = ParameterKindOf(Text(parameter, "extendedType"));
    parameters.push_back(
        {Text(parameter, "name"),
         extended != Parameter::Kind::kString ? extended : ParameterKindOf(Text(parameter, "typeCode")),
         Text(parameter, "defaultValue")});
  }
  return parameters;
}

Field FieldOf(Element column, bool is_variable) {
  const std::string derivation = Text(column.child("hasValue_Derivation"), "expression");
  Field field{.name = Text(column, "name"),
              .sql_type = SqlTypeNamed(column.attribute("oDBCType").as_string("Char")),
              .extended = column.attribute("isUString").as_bool() || Text(column, "typeCode").starts_with("Uint"),
              .is_key = column.attribute("isKey").as_bool(),
              .derivation = derivation.empty() && !is_variable ? Text(column, "sourceColumnID") : derivation,
              .key_expression = Text(column.child("hasLookup_Derivation"), "expression"),
              .scd_purpose = column.child("has_DSDataItemProps").attribute("sCDPurpose").as_int(),
              .format = Text(column, "aPTFieldProperties")};
  field.type = TypeOf(field.sql_type, column.attribute("maximumLength").as_llong(),
                      column.attribute("fractionDigits").as_llong(), field.extended,
                      is_variable || column.attribute("isNullable").as_bool());
  return field;
}

Stage StageOf(Element element) {
  const bool is_container = Text(element, "stageTypeClassName") == "ContainerStage";
  Stage stage{.id = Text(element, "internalID"),
              .name = Text(element, "name"),
              .type = is_container ? std::string(kContainerStage) : Text(element, "stageType"),
              .description = Text(element, "longDescription")};
  Property arguments{.name = "ParameterValues", .was_read = true};
  for (const Element setting : element.children("has_ParameterVal")) {
    AddSetting(Text(setting, "paramType") == "Supplied" ? arguments : stage.properties, Text(setting, "parameterName"),
               Text(setting, "valueExpression"));
  }
  stage.properties.children.push_back(std::move(arguments));
  AddAttributes(element, stage.properties);
  for (const Element stored : element.children("contains_FlowVariable")) {
    const Field field = FieldOf(stored, /*is_variable=*/true);
    const int group = stored.attribute("group").as_int();
    if (group == 2) {
      stage.loop_condition = Trim(field.derivation);
    } else {
      (group == 1 ? stage.loop_variables : stage.variables)
          .push_back({field.name, field.type, field.sql_type, field.derivation, Text(stored, "defaultValue")});
    }
  }
  return stage;
}

struct Pin {
  Element element;
  size_t stage;
  size_t rank;
};

Link LinkOf(Element element, const Pin& from, const Pin& to) {
  Link link{.name = Text(element, "name"),
            .kind = LinkKindOf(Text(to.element, "linkType")),
            .from = from.stage,
            .to = to.stage};
  for (const Element setting : element.children("has_ParameterVal")) {
    AddSetting(Text(setting, "usage") == "In" ? link.target : link.source, Text(setting, "parameterName"),
               Text(setting, "valueExpression"));
  }
  for (const Element constraint : element.children("has_FilterConstraint")) {
    const bool is_condition = Text(constraint, "usage") == "In";
    AddAttribute(is_condition ? link.target : link.source, is_condition ? "Condition" : "Constraint",
                 Text(constraint, "filterExpression"));
  }
  AddAttributes(from.element, link.source);
  AddAttributes(to.element, link.target);
  link.propagates = link.target["RTColumnProp"].IsOn();
  for (const Element column : element.children("contains_FlowVariable")) link.fields.push_back(FieldOf(column, false));
  return link;
}

Job JobOf(Element root) {
  Job job{.name = Text(root, "name"), .kind = JobKindOf(Text(root, "dSJobType")), .parameters = ParametersOf(root)};
  for (const Element call : root.children("has_FunctionCall"))
    AddAttribute(job.properties, Text(call, "callContext") + "Subr", Text(call, "functionName"));
  AddAttributes(root, job.properties);

  std::map<std::string, Pin> pins;
  for (const Element element : root.children("contains_JobObject")) {
    if (!IsA(element, "DSStageSDO")) continue;
    for (const auto& [tag, list] : {std::pair{"has_InputPin", "inputPins"}, {"has_OutputPin", "outputPins"}}) {
      const std::string order = '|' + Text(element, list) + '|';
      for (const Element pin : element.children(tag))
        pins[Text(pin, "xmi:id")] = {pin, job.stages.size(), order.find('|' + Text(pin, "internalID") + '|')};
    }
    job.stages.push_back(StageOf(element));
  }
  std::vector<size_t> output_ranks, input_ranks;
  for (const Element element : root.children("contains_JobObject")) {
    const auto from = pins.find(Text(element, "from_OutputPin")), to = pins.find(Text(element, "to_InputPin"));
    if (!IsA(element, "DSLinkSDO") || from == pins.end() || to == pins.end()) continue;
    job.Connect(LinkOf(element, from->second, to->second));
    output_ranks.push_back(from->second.rank);
    input_ranks.push_back(to->second.rank);
  }
  for (Stage& stage : job.stages) {
    OrderLinks(stage.outputs, output_ranks);
    OrderLinks(stage.inputs, input_ranks);
  }
  return job;
}

}  // namespace

void ReadIsxAsset(const Document& document, const Receiver& receiver) {
  pugi::xml_document xml;
  const pugi::xml_parse_result result = xml.load_buffer(document.text.data(), document.text.size());
  if (!result) {
    throw Error(
        fmt::format("{}: not well-formed XML at byte {}: {}", document.source, result.offset, result.description()));
  }
  if (result.encoding == pugi::encoding_utf8) RequireUtf8(document.text, document.source);
  const Element root = xml.document_element();
  const std::string_view kind = root.name();
  if (kind.ends_with("DSJobDefSDO") && receiver.job) receiver.job(JobOf(root));
  if (kind.ends_with("DSSharedContainerDefSDO") && receiver.container) receiver.container(JobOf(root));
  if (kind.ends_with("DSParameterSetSDO") && receiver.parameter_set) {
    ParameterSet set{Text(root, "name"), ParametersOf(root)};
    AddValueSets(Text(root, "paramValues"), set);
    receiver.parameter_set(std::move(set));
  }
}

}  // namespace ddfconv::datastage
