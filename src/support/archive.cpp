#include "support/archive.h"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>

#include "ddfconv/diagnostic.h"
#include "support/sorting.h"
#include "support/text.h"

namespace ddfconv {
namespace {

zip* OpenSource(zip_source_t* source, zip_error_t& error, const std::string& name) {
  zip* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  if (archive != nullptr) return archive;
  const std::string cause = zip_error_strerror(&error);
  zip_source_free(source);
  zip_error_fini(&error);
  throw Error(fmt::format("{}: cannot open it as a zip archive, so it may be cut off or damaged: {}", name, cause));
}

}  // namespace

void Archive::Closer::operator()(zip* archive) const { zip_discard(archive); }

Archive Archive::Open(const std::string& path) {
  Archive archive;
  archive.name_ = path;
  zip_error_t error{};
  archive.zip_.reset(OpenSource(zip_source_file_create(path.c_str(), 0, -1, &error), error, path));
  return archive;
}

Archive Archive::FromBytes(std::string bytes, std::string name) {
  Archive archive;
  archive.name_ = std::move(name);
  archive.bytes_ = std::make_unique<std::string>(std::move(bytes));
  zip_error_t error{};
  zip_source_t* source = zip_source_buffer_create(archive.bytes_->data(), archive.bytes_->size(), 0, &error);
  archive.zip_.reset(OpenSource(source, error, archive.name_));
  return archive;
}

std::vector<std::string> Archive::Members() const {
  std::vector<std::string> members;
  for (zip_int64_t i = 0, count = zip_get_num_entries(zip_.get(), 0); i < count; ++i) {
    const char* stored = zip_get_name(zip_.get(), i, 0);
    const std::string_view name = stored != nullptr ? stored : "";
    if (!BaseName(name).empty() && !Contains(name, "__MACOSX/") && !BaseName(name).starts_with("._")) {
      members.emplace_back(name);
    }
  }
  SortAndUnique(members);
  return members;
}

bool Archive::Has(const std::string& member) const { return zip_name_locate(zip_.get(), member.c_str(), 0) >= 0; }

std::string Archive::Read(const std::string& member, size_t limit) const {
  const auto check = [&](size_t size) {
    if (size > limit) throw Error(fmt::format("{}: {} is larger than the limit of {} MB", name_, member, limit >> 20));
  };
  std::string text;
  if (zip_stat_t stat; zip_stat(zip_.get(), member.c_str(), 0, &stat) == 0) {
    check(stat.size);
    text.reserve(stat.size);
  }
  // The directory's size may be false, so count what really comes.
  Stream(member, [&](std::string_view piece) {
    check(text.size() + piece.size());
    text += piece;
  });
  return text;
}

void Archive::Stream(const std::string& member, const std::function<void(std::string_view)>& consume) const {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(zip_.get(), member.c_str(), 0), zip_fclose);
  if (!file) throw Error(fmt::format("{}: cannot read {}: {}", name_, member, zip_strerror(zip_.get())));
  char buffer[1 << 15];
  while (const zip_int64_t size = zip_fread(file.get(), buffer, sizeof buffer)) {
    if (size < 0) throw Error(fmt::format("{}: cannot read {}: {}", name_, member, zip_file_strerror(file.get())));
    consume({buffer, static_cast<size_t>(size)});
  }
}

}  // namespace ddfconv
