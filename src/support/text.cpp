#include "support/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>

#include "support/sorting.h"

namespace ddfconv {
namespace {

char LowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
char UpperAscii(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

template <char (*MapAscii)(char)>
std::string MapCharacters(std::string_view text, utf8proc_int32_t (*map)(utf8proc_int32_t)) {
  std::string result(text);
  unsigned char bits = 0;
  for (char& c : result) bits |= c = MapAscii(c);
  for (size_t at = 0; bits >= 0x80 && at < result.size(); ++at) {
    if ((result[at] & 0x80) == 0) continue;
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&result[at]),
                                       static_cast<utf8proc_ssize_t>(result.size() - at), &code);
    if (size < 1) continue;
    utf8proc_uint8_t bytes[4];
    const auto mapped_size = utf8proc_encode_char(map(code), bytes);
    result.replace(at, size, reinterpret_cast<const char*>(bytes), mapped_size);
    at += mapped_size - 1;
  }
  return result;
}

template <class Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (LowerAscii(c) == LowerAscii(b[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Lower(std::string_view text) { return MapCharacters<LowerAscii>(text, utf8proc_tolower); }

std::string Upper(std::string_view text) { return MapCharacters<UpperAscii>(text, utf8proc_toupper); }

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return LowerAscii(x) == LowerAscii(y); });
}

bool Contains(std::string_view text, std::string_view part) {
  // Whole designs are searched, and find() stops at every match of the first letter. But memmem is slow to start.
  constexpr size_t kShort = 256;
  if (text.size() < kShort) return text.find(part) != std::string_view::npos;
  return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  constexpr size_t kFewParts = 4;
  std::vector<std::string_view> parts;
  parts.reserve(kFewParts);
  for (size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1)) {
    parts.push_back(text.substr(0, at));
  }
  parts.push_back(text);
  return parts;
}

std::string JoinText(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::optional<int64_t> ParseInteger(std::string_view text) { return ParseNumber<int64_t>(text); }

std::optional<double> ParseReal(std::string_view text) {
  const auto number = ParseNumber<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

size_t CharacterCount(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

std::string_view BaseName(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view Stem(std::string_view path) {
  const std::string_view name = BaseName(path);
  const size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

std::string Extension(std::string_view path) { return Lower(BaseName(path).substr(Stem(path).size())); }

std::string SuggestNames(std::string_view name, const std::vector<std::string_view>& candidates) {
  constexpr size_t kMostSuggestions = 3;
  constexpr size_t kLongestName = 200;
  if (name.size() > kLongestName) return {};
  const size_t farthest = std::max<size_t>(2, name.size() / 3);
  std::vector<std::pair<size_t, std::string_view>> near;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() > name.size() + farthest) continue;
    const size_t distance = EditDistance(name, candidate);
    if (distance <= farthest && distance < name.size()) near.emplace_back(distance, candidate);
  }
  SortAndUnique(near);
  near.resize(std::min(near.size(), kMostSuggestions));
  std::vector<std::string> quoted;
  for (const auto& [distance, candidate] : near) quoted.push_back('"' + std::string(candidate) + '"');
  return quoted.empty() ? "" : "; did you mean " + JoinText(quoted, " or ") + "?";
}

}  // namespace ddfconv
