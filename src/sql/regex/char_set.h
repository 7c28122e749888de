#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ddfconv::regex {

constexpr char32_t kLastCharacter = 0x10FFFF;

struct CharRange {
  char32_t first;
  char32_t last;
};

/// A set of characters. It holds Unicode's general categories by name, so that none is listed unless it must be.
class CharSet {
 public:
  static CharSet Range(char32_t first, char32_t last);
  static CharSet Of(char32_t character) { return Range(character, character); }
  static CharSet Of(std::u32string_view characters);
  /// The categories whose short names start with `prefix`, such as "L" or "Nd".
  static CharSet Category(std::string_view prefix);
  static CharSet Any() { return Range(0, kLastCharacter); }
  /// What lies before a text's first character and after its last.
  static CharSet Edge() { return Of(kLastCharacter + 1); }
  static CharSet AnyOrEdge() { return Range(0, kLastCharacter + 1); }

  CharSet operator|(const CharSet& other) const;
  CharSet operator&(const CharSet& other) const;
  CharSet operator-(const CharSet& other) const;
  bool operator==(const CharSet& other) const { return Within(other) && other.Within(*this); }

  bool Has(char32_t character) const;
  /// Errs only towards false, where a wide range happens to hold none of a category.
  bool Empty() const;
  bool Meets(const CharSet& other) const { return !(*this & other).Empty(); }
  bool Within(const CharSet& other) const { return (*this - other).Empty(); }

  /// Whether it holds a wide range by category, which is slow to list.
  bool HasCategories() const;
  /// Nothing if that takes more than `limit` ranges.
  std::optional<std::vector<CharRange>> Ranges(size_t limit) const;
  CharSet WithBothCases() const;
  /// Without the listed capitals whose small letters are in the set.
  CharSet WithOneCase() const;

 private:
  /// From `first` up to the next span, the members are the characters whose category's bit is set.
  struct Span {
    char32_t first;
    uint32_t categories;
  };

  CharSet Combine(const CharSet& other, uint32_t (*combine)(uint32_t, uint32_t)) const;
  char32_t End(size_t span) const;
  uint32_t CategoriesOf(size_t span) const { return spans_.empty() ? 0 : spans_[span].categories; }
  std::u32string ListedLetters() const;

  std::vector<Span> spans_;  // from character 0, or none: most nodes of a tree have no set, and are copied often
};

/// Nothing unless the text is UTF-8.
std::optional<std::u32string> Decode(std::string_view text);
std::string Encode(std::u32string_view characters);

}  // namespace ddfconv::regex
