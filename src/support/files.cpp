#include "support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "ddfconv/diagnostic.h"
#include "support/file_batch.h"

namespace ddfconv {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::string LastError() { return std::generic_category().message(errno); }

}  // namespace

std::string ReadFile(const std::string& path, size_t limit) {
  std::error_code error;
  const size_t size = fs::file_size(path, error);
  if (error) throw Error(fmt::format("{}: {}", path, error.message()));
  if (size > limit) throw Error(fmt::format("{}: larger than the limit of {} MB", path, limit >> 20));
  const File file(std::fopen(path.c_str(), "rb"));
  std::string text(size, '\0');
  if (!file || std::fread(text.data(), 1, size, file.get()) != size) {
    throw Error(fmt::format("{}: {}", path, LastError()));
  }
  return text;
}

std::string ReadStart(const std::string& path, size_t count) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error(fmt::format("{}: {}", path, LastError()));
  std::string start(count, '\0');
  start.resize(std::fread(start.data(), 1, count, file.get()));
  return start;
}

void ReadInPieces(const std::string& path, const std::function<void(std::string_view)>& take) {
  const File file(std::fopen(path.c_str(), "rb"));
  char buffer[1 << 16];
  for (size_t size = 0; file && (size = std::fread(buffer, 1, sizeof buffer, file.get())) > 0;) take({buffer, size});
  if (!file || std::ferror(file.get()) != 0) throw Error(fmt::format("{}: {}", path, LastError()));
}

void WriteFile(const std::string& path, std::string_view text) {
  FileBatch batch;
  batch.Write(path, text);
  batch.Commit();
}

bool IsFolder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

std::vector<std::string> ListFiles(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  std::string entered = folder;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::error_code broken_link;
    if (name.starts_with('.') || name == "__MACOSX") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(broken_link)) {
      files.push_back(entry->path().string());
    } else {
      entered = entry->path().string();
    }
  }
  if (error) throw Error(fmt::format("{}: {}", entered, error.message()));
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace ddfconv
