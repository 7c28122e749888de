#include "parsers/datastage/stage_types.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/datastage/stages/stages.h"
#include "parsers/datastage/transformer/transformer.h"
#include "support/tables.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

/// What becomes of a setting that nothing has read.
enum class Unread {
  kIgnored,  ///< The stage has scores of them for connecting, tuning and the editor.
  kWarned,
  kRefused,  ///< No export at hand shows the stage, so what is unknown may well change rows.
};

struct StageType {
  std::string_view name;
  void (*lower)(StageReader& stage);
  Unread unread;
  std::string_view harmless;  ///< Settings, with a space before and after each.
  bool passive = false;
};

using enum Unread;
// clang-format off
constexpr StageType kConnector{"", ReadDatabase, kIgnored, "", true};
constexpr StageType kStageTypes[] = {
  {"PxSequentialFile", ReadSequentialFile, kWarned, "", true},
  {"PxDataSet", ReadDataSet, kWarned, "", true},
  {"PxFileSet", ReadDataSet, kWarned, "", true},
  {"PxLookupFileSet", ReadDataSet, kWarned, "", true},
  {"CSeqFileStage", ReadServerFile, kIgnored, "", true},
  {"CHashedFileStage", ReadHashedFile, kIgnored, "", true},
  {"PxOracle", ReadDatabase, kIgnored, "", true},
  {"PxDB2", ReadDatabase, kIgnored, "", true},
  {"PxOdbc", ReadDatabase, kIgnored, "", true},
  {"Pxsqlsvr", ReadDatabase, kIgnored, "", true},
  {"TDMLoadPX", ReadDatabase, kIgnored, "", true},
  {"CTransformerStage", ReadTransformer, kIgnored},
  {"PxSVTransformer", ReadTransformer, kIgnored},
  {"PxPeek", ReadPeek, kIgnored},
  {"PxCopy", ReadCopy, kWarned, " force "},
  {kPortStage, ReadCopy, kIgnored},
  {"PxFilter", ReadFilter, kWarned, " first nulls "},
  {"PxSwitch", ReadSwitch, kRefused},
  {"PxModify", ReadModify, kWarned, " endingquote "},
  {"PxChecksum", ReadChecksum, kWarned, " keepcol dropcol "},
  {"PxSort", ReadSort, kWarned, " operator stats memory stable "},
  {"PxRemDup", ReadRemoveDuplicates, kWarned},
  {"PxHead", ReadHead, kWarned, " selection "},
  {"PxTail", ReadTail, kRefused},
  {"PxSample", ReadSample, kWarned, " seed sample percent "},
  {"PxJoin", ReadJoin, kWarned},
  {"PxMerge", ReadMerge, kWarned, " nowarnBadMasters\\warnBadMasters nowarnBadUpdates\\warnBadUpdates "},
  {"PxLookup", ReadLookup, kWarned, " compileopt linkopt "},
  {"PxFunnel", ReadFunnel, kWarned, " key "},
  {"PxAggregator", ReadAggregator, kWarned, " nul_res defaultToDecimal "},
  {"PxPivot", ReadPivot, kRefused},
  {"Pivot", ReadPivot, kRefused},
  {"PxChangeCapture", ReadChangeCapture, kWarned, " doStats "},
  {"PxDifference", ReadDifference, kRefused, " stats tolerateUnsorted "},
  {"PxChangeApply", ReadChangeApply, kRefused, " doStats ignoreDeleteValues "},
  {"PxSCD", ReadDimension, kIgnored},
  {"PxRowGenerator", ReadRowGenerator, kWarned},
  {"PxColumnGenerator", ReadColumnGenerator, kWarned},
  {"PxSurrogateKeyGenerator", ReadKeyCounter, kWarned},
  {"PxSurrogateKeyGeneratorN", ReadKeyGenerator, kIgnored},
};

constexpr std::pair<std::string_view, std::string_view> kRefusals[] = {
  {"JavaStagePX", "it runs Java code"}, {"JavaTransformerPX", "it runs Java code"}, {"JavaClientPX", "it runs Java code"},
  {"XMLStagePX", "it parses or composes XML"}, {"XMLInputPX", "it parses XML"}, {"XMLOutputPX", "it composes XML"},
  {"PxGeneric", "it runs an operator of its own"}, {"PxExternalFilter", "it runs a command"},
  {"PxExternalSource", "it runs a command"}, {"PxExternalTarget", "it runs a command"},
};
// clang-format on

constexpr std::string_view kHarmless = " NLSMapName ParameterValues LinkMinimised ";

const StageType* TypeOf(const Stage& stage) {
  const auto* type = std::ranges::find(kStageTypes, stage.type, &StageType::name);
  if (type != std::end(kStageTypes)) return type;
  return !ValueFor(kRefusals, stage.type) && !stage.properties["Connector"].name.empty() ? &kConnector : nullptr;
}

[[noreturn]] void Refuse(const Stage& stage) {
  if (stage.type == kContainerStage) {
    throw Fault(
        "missing-container",
        fmt::format(
            "the container {} is not in the export, or its links do not fit; give its export with --with",
            stage.properties["ContainerName"].value.empty() ? stage.name : stage.properties["ContainerName"].value));
  }
  const auto known = ValueFor(kRefusals, stage.type);
  throw Fault("unsupported-step", known ? fmt::format("{} ({}), which SQL cannot express", *known, stage.type)
                                        : fmt::format("ddfconv does not know the kind of stage {}", stage.type));
}

void CheckAllRead(StageReader& stage, const StageType& type) {
  for (const Property& setting : stage.stage.properties.children) {
    if (setting.was_read || (!setting.IsOn() && setting.children.empty()) || IsOneOf(setting.name, type.harmless) ||
        IsOneOf(setting.name, kHarmless))
      continue;
    if (setting.name == "collation_sequence" && setting.value == "OFF") continue;
    const Fault fault("unknown-setting",
                      fmt::format("ddfconv does not know the setting \"{}\" of {}; check whether it changes rows",
                                  setting.name, type.name));
    if (type.unread == kRefused) throw Fault(fault);
    stage.Warn(fault);
  }
}

}  // namespace

void LowerStage(StageReader& stage) {
  const StageType* type = TypeOf(stage.stage);
  if (type == nullptr) Refuse(stage.stage);
  type->lower(stage);
  if (type->unread != kIgnored) CheckAllRead(stage, *type);
}

bool IsPassive(const Stage& stage) {
  const StageType* type = TypeOf(stage);
  return type != nullptr && type->passive;
}

}  // namespace ddfconv::datastage
