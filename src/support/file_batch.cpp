#include "support/file_batch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "ddfconv/diagnostic.h"
#include "support/files.h"

namespace ddfconv {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void FailToWrite(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot write it: {}", path, cause));
}

}  // namespace

std::string DraftOf(const std::string& path) { return fmt::format("{}.{}.tmp", path, getpid()); }

FileBatch::~FileBatch() {
  for (const std::string& path : paths_) std::remove(DraftOf(path).c_str());
}

void FileBatch::Write(const std::string& path, std::string_view text) {
  std::error_code error;
  if (fs::file_size(path, error) == text.size() && ReadFile(path, text.size()) == text) return;
  {
    const std::lock_guard lock(mutex_);
    paths_.push_back(path);
  }
  const std::string draft = DraftOf(path);
  std::FILE* file = std::fopen(draft.c_str(), "wb");
  if (file == nullptr && errno == ENOENT) {
    fs::create_directories(fs::path(path).parent_path(), error);
    if (error) throw Error(fmt::format("{}: cannot make its folder: {}", path, error.message()));
    file = std::fopen(draft.c_str(), "wb");
  }
  if (file == nullptr) FailToWrite(path);
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) != 0 || !written) FailToWrite(path);
}

void FileBatch::Commit() {
  for (const std::string& path : paths_) {
    if (std::rename(DraftOf(path).c_str(), path.c_str()) != 0) FailToWrite(path);
  }
  paths_.clear();
}

}  // namespace ddfconv
