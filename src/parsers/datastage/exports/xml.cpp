#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "parsers/datastage/exports/records.h"
#include "parsers/datastage/exports/settings.h"
#include "support/encoding.h"
#include "support/tables.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

constexpr std::pair<std::string_view, std::string_view> kBlocks[] = {
    {"Job", "DSJOB"}, {"SharedContainer", "DSSHAREDCONTAINER"}, {"ParameterSets", "DSPARAMETERSETS"}};
constexpr size_t kLargestBlock = size_t{512} << 20;

void AddKeys(pugi::xml_node element, Property& record) {
  for (const pugi::xml_node key : element.children("Property"))
    record.children.push_back({key.attribute("Name").value(), Unescape(key.text().get(), /*doubled=*/false)});
}

Property RecordOf(pugi::xml_node element) {
  const auto class_of = [](pugi::xml_node node) { return std::string("C") + node.attribute("Type").value(); };
  Property record{
      .children = {{"Identifier", element.attribute("Identifier").value()}, {"OLEType", class_of(element)}}};
  AddKeys(element, record);
  for (const pugi::xml_node collection : element.children("Collection")) {
    Property& key = record.children.emplace_back(Property{collection.attribute("Name").value(), class_of(collection)});
    for (const pugi::xml_node subrecord : collection.children("SubRecord"))
      AddKeys(subrecord, key.children.emplace_back());
  }
  return record;
}

/// Takes an export piece by piece, and parses one top-level element at a time.
class XmlExportReader {
 public:
  XmlExportReader(const Document& document, const Receiver& receiver) : source_(document.source), receiver_(receiver) {
    constexpr std::string_view kKey = "ServerVersion=\"";
    if (const size_t at = document.text.find(kKey); at != std::string::npos)
      version_ = document.text.substr(at + kKey.size(), document.text.find('"', at + kKey.size()) - at - kKey.size());
  }

  void Take(std::string_view piece) {
    text_ += piece;
    if (text_.size() > kLargestBlock)
      throw Error(fmt::format("{}: a job is larger than the limit of {} MB", source_, kLargestBlock >> 20));
    for (size_t close = 0; (at_ = std::min(text_.find('<', at_), text_.size())) < text_.size();) {
      if ((close = text_.find('>', at_)) == std::string::npos) return;
      const size_t start = std::exchange(at_, at_ + 1);
      TakeTag(std::string_view(text_).substr(at_, std::min(text_.find_first_of(" \t\r\n>", at_), close) - at_), start,
              close + 1);
    }
    if (open_.empty()) text_.erase(0, std::exchange(at_, 0));
  }

  void Finish() const {
    if (!ended_) throw Error(fmt::format("{}: the file ends within DSExport, so it may be cut off", source_));
  }

 private:
  void TakeTag(std::string_view name, size_t start, size_t end) {
    ended_ |= name == "/DSExport";
    const auto kind = ValueFor(kBlocks, name);
    if (open_.empty() && kind && IsWanted(*kind, receiver_)) {
      open_ = name;
      kind_ = *kind;
      text_.erase(0, start);
      at_ -= start;
    } else if (!open_.empty() && name.starts_with('/') && name.substr(1) == open_) {
      Parse(end);
      open_.clear();
    }
  }

  void Parse(size_t size) const {
    pugi::xml_document xml;
    const pugi::xml_parse_result result = xml.load_buffer(text_.data(), size);
    if (!result) throw Error(fmt::format("{}: a {} is not well-formed XML: {}", source_, open_, result.description()));
    Property block{std::string(kind_), xml.document_element().attribute("Identifier").value()};
    RequireUtf8({text_.data(), size}, fmt::format("{}: within {} {}", source_, open_, block.value));
    for (const pugi::xml_node record : xml.document_element().children("Record"))
      block.children.push_back(RecordOf(record));
    Deliver(block, version_, receiver_);
  }

  const std::string& source_;
  const Receiver& receiver_;
  std::string version_;
  std::string text_;  // from the start of the open element
  size_t at_ = 0;
  std::string open_;
  std::string_view kind_;
  bool ended_ = false;
};

}  // namespace

void ReadXmlExport(const Document& document, const Receiver& receiver) {
  XmlExportReader reader(document, receiver);
  document.ReadPieces([&](std::string_view piece) { reader.Take(piece); });
  reader.Finish();
}

}  // namespace ddfconv::datastage
