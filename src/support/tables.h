#pragma once

#include <optional>
#include <string_view>
#include <utility>

namespace ddfconv {

/// The value of the first row with that key.
template <class Value, size_t Size>
std::optional<Value> ValueFor(const std::pair<std::string_view, Value> (&table)[Size], std::string_view key) {
  for (const auto& row : table) {
    if (row.first == key) return row.second;
  }
  return std::nullopt;
}

/// Whether the word is among `words`, which have a space before and after each.
inline bool IsOneOf(std::string_view word, std::string_view words) {
  for (size_t at = 0; (at = words.find(word, at + 1)) != std::string_view::npos;) {
    if (words[at - 1] == ' ' && words.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

}  // namespace ddfconv
