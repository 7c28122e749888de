#include "review/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "sql/names.h"
#include "support/files.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace ddfconv::review {
namespace {

constexpr size_t kLargestRecord = size_t{64} << 20;

/// A name that every file system can hold.
std::string Slug(std::string_view name, std::string_view fallback) {
  constexpr size_t kLongest = 48;
  return fmt::format("{:.{}}", sql::SnakeCase(name, fallback), kLongest);
}

std::string Tag(std::string_view text) { return '-' + Fingerprint().Add(text).Text().substr(0, 6); }

std::vector<std::string> RecordFiles(const std::string& folder) {
  std::vector<std::string> files = IsFolder(folder) ? ListFiles(folder) : std::vector<std::string>();
  std::erase_if(files, [&](const std::string& file) {
    return Extension(file) != ".json" || file.find('/', folder.size() + 1) != std::string::npos;
  });
  return files;
}

/// A record finds its step although the step was renamed, or an export gave it another id.
using Key = std::pair<std::string, std::string>;
constexpr Key (*kKeys[])(const std::string& id, const std::string& name) = {
    [](const std::string& id, const std::string& name) { return Key(id, name); },
    [](const std::string& /*id*/, const std::string& name) { return Key("", name); },
    [](const std::string& id, const std::string& /*name*/) { return Key(id, ""); },
};

}  // namespace

std::string FolderFor(const Design& design, const Document& document) {
  const Package& package = document.package;
  std::string folder = package.path + ".review";
  const std::string inside = JoinText(package.nested, "/") + package.prefix;
  if (inside.empty() && (design.name == Stem(package.path) || BaseName(package.path) == "flow")) return folder;
  return folder + '/' + Slug(design.name, "design") + Tag(inside + design.name);
}

Store::Store(const Design& design, std::string folder)
    : folder_(std::move(folder)), records_(design.steps.size()), paths_(design.steps.size()) {
  const std::vector<std::string> files = RecordFiles(folder_);
  std::map<std::string, Record> unplaced;
  for (const std::string& file : files) unplaced[file] = ParseRecord(ReadFile(file, kLargestRecord), file);
  for (const auto key : kKeys) {
    std::multimap<Key, size_t> free_steps;
    for (size_t i = 0; i < paths_.size() && !unplaced.empty(); ++i) {
      if (paths_[i].empty()) free_steps.emplace(key(design.steps[i].id, design.steps[i].name), i);
    }
    std::erase_if(unplaced, [&](const auto& file) {
      const Key wanted = key(file.second.id, file.second.name);
      if (free_steps.count(wanted) != 1) return false;
      const size_t step = free_steps.extract(wanted).mapped();
      std::tie(paths_[step], records_[step]) = file;
      return true;
    });
  }
  for (const auto& [file, record] : unplaced) {
    if (!record.edits.empty()) stray_edits_.push_back(file);
  }
  for (size_t i = 0; i < records_.size(); ++i) {
    records_[i].id = design.steps[i].id;
    records_[i].name = design.steps[i].name;
  }
  NameNewFiles(design, files);
}

/// By the design alone, so that two people who review one step get the same file, and two steps never do.
void Store::NameNewFiles(const Design& design, const std::vector<std::string>& taken) {
  const auto stem_of = [&](const Step& step) { return folder_ + '/' + Slug(step.name, "step"); };
  std::multiset<std::string> stems;
  for (const Step& step : design.steps) stems.insert(stem_of(step));
  for (size_t i = 0; i < paths_.size(); ++i) {
    if (!paths_[i].empty()) continue;
    std::string stem = stem_of(design.steps[i]);
    if (stems.count(stem) > 1) stem += Tag(design.steps[i].id);
    while (std::ranges::binary_search(taken, stem + ".json")) stem += Tag(design.steps[i].id);
    paths_[i] = stem + ".json";
  }
}

void Store::Save(StepId step) const {
  if (!(*this)[step].IsEmpty()) return WriteFile(PathOf(step), RecordText((*this)[step]));
  std::error_code error;
  std::filesystem::remove(PathOf(step), error);
  if (error) throw Error(fmt::format("{}: cannot remove it: {}", PathOf(step), error.message()));
}

}  // namespace ddfconv::review
