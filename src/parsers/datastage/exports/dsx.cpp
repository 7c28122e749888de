#include <fmt/core.h>

#include <algorithm>

#include "parsers/datastage/exports/records.h"
#include "parsers/datastage/exports/settings.h"
#include "support/encoding.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

constexpr std::string_view kRawMarker = "=+=+=+=";
constexpr size_t kLongestValue = size_t{256} << 20;
constexpr size_t kDeepestBlock = 8;

/// Takes a .dsx piece by piece, and holds one job at a time.
class DsxReader {
 public:
  DsxReader(const Document& document, const Receiver& receiver)
      : source_(document.source), receiver_(receiver), encoding_(receiver.encoding) {}

  void Take(std::string_view piece) {
    for (size_t end = 0; (end = piece.find('\n')) != std::string_view::npos; piece.remove_prefix(end + 1)) {
      TakeLine(unfinished_.empty() ? piece.substr(0, end) : unfinished_ += piece.substr(0, end));
      unfinished_.clear();
    }
    unfinished_ += piece;
    if (unfinished_.size() + raw_.size() > kLongestValue)
      Fail(fmt::format("a value is larger than the limit of {} MB", kLongestValue >> 20));
  }

  void Finish() {
    if (!unfinished_.empty()) TakeLine(unfinished_);
    if (depth_ > 0)
      Fail(fmt::format("the file ends within {:.20} {}, so it may be cut off", block_.name, block_.value));
  }

 private:
  [[noreturn]] void Fail(const std::string& cause) const {
    throw Error(fmt::format("{}: line {}: {}", source_, line_, cause));
  }

  void TakeLine(std::string_view line) {
    ++line_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (raw_key_) return TakeRawLine(line);
    line = Trim(line_ == 1 ? line.substr(std::min(line.find('B'), line.size())) : line);
    const size_t gap = std::min(line.find(' '), line.size());
    const std::string_view key = line.substr(0, gap), value = line.substr(std::min(gap + 1, line.size()));
    if (key == "BEGIN") return Begin(value);
    if (key == "END") return End();
    if (value == kRawMarker) {
      raw_key_ = key;
    } else if (!open_.empty() && !line.empty()) {
      if (value.size() < 2 || !value.starts_with('"') || !value.ends_with('"'))
        Fail("expected a name and a quoted value, so the file may be damaged");
      Add(key, Unescape(Decoded(value.substr(1, value.size() - 2)), /*doubled=*/true));
    }
  }

  void TakeRawLine(std::string_view line) {
    if (line != kRawMarker) {
      if (!open_.empty()) raw_.append(line) += '\n';
      return;
    }
    if (!raw_.empty()) Add(*raw_key_, std::string(Decoded(std::string_view(raw_).substr(0, raw_.size() - 1))));
    raw_key_.reset();
    raw_.clear();
  }

  /// The view lasts until the next call.
  std::string_view Decoded(std::string_view bytes) {
    if (std::ranges::all_of(bytes, [](char c) { return (c & 0x80) == 0; })) return bytes;
    const std::string encoding = encoding_.empty() ? "UTF-8" : encoding_;
    decoded_ = Decode(std::string(bytes), encoding);
    if (!decoded_) Fail(fmt::format("the text is not {}; name its encoding with --encoding", encoding));
    return *decoded_;
  }

  void Begin(std::string_view kind) {
    if (++depth_ > kDeepestBlock) Fail("blocks nest too deeply, so the file may be damaged");
    if (depth_ == 1) {
      block_ = {.name = std::string(kind)};
      if (kind == "HEADER" || IsWanted(kind, receiver_)) open_.push_back(&block_);
    } else if (!open_.empty()) {
      // A subrecord belongs to the key before it.
      Property& parent = depth_ == 2 || open_.back()->children.empty() ? *open_.back() : open_.back()->children.back();
      open_.push_back(&parent.children.emplace_back());
    }
  }

  void End() {
    if (depth_-- == 0) Fail("END has no BEGIN");
    if (open_.empty()) return;
    open_.pop_back();
    if (depth_ == 0 && block_.name != "HEADER") Deliver(block_, version_, receiver_);
  }

  void Add(std::string_view key, std::string value) {
    if (depth_ > 1) {
      // Most of a column's keys are 0, which is what an absent one means.
      const bool says_nothing = depth_ > 2 && value == "0" && (*(open_.end() - 2))->children.back().name == "Columns" &&
                                !key.ends_with("Derivation") && key != "KeyExpression" && key != "Expire";
      if (!says_nothing) open_.back()->children.push_back({std::string(key), std::move(value)});
    } else if (key == "Identifier") {
      block_.value = std::move(value);
    } else if (key == "ServerVersion") {
      version_ = std::move(value);
    } else if (key == "CharacterSet" && encoding_.empty() && value.starts_with("CP")) {
      encoding_ = std::move(value);
    }
  }

  const std::string& source_;
  const Receiver& receiver_;
  std::string encoding_;
  std::string version_;
  size_t line_ = 0;
  std::string unfinished_;
  std::optional<std::string> decoded_;
  std::optional<std::string> raw_key_;
  std::string raw_;
  size_t depth_ = 0;
  Property block_;
  std::vector<Property*> open_;  // empty in a block that is skipped
};

}  // namespace

void ReadDsx(const Document& document, const Receiver& receiver) {
  DsxReader reader(document, receiver);
  document.ReadPieces([&](std::string_view piece) { reader.Take(piece); });
  reader.Finish();
}

}  // namespace ddfconv::datastage
