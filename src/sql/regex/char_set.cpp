#include "sql/regex/char_set.h"

#include <utf8proc.h>

#include <algorithm>
#include <iterator>

#include "support/encoding.h"

namespace ddfconv::regex {
namespace {

// In the order of utf8proc_category_t.
constexpr std::string_view kCategories[] = {"Cn", "Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd",
                                            "Nl", "No", "Pc", "Pd", "Ps", "Pe", "Pi", "Pf", "Po", "Sm",
                                            "Sc", "Sk", "So", "Zs", "Zl", "Zp", "Cc", "Cf", "Cs", "Co"};
constexpr uint32_t kAllCategories = (1U << std::size(kCategories)) - 1;
constexpr char32_t kPastEdge = kLastCharacter + 2;
constexpr char32_t kWide = 256;

uint32_t CategoryBit(char32_t character) { return 1U << utf8proc_category(static_cast<int32_t>(character)); }
char32_t Small(char32_t character) { return utf8proc_tolower(static_cast<int32_t>(character)); }
char32_t Capital(char32_t character) { return utf8proc_toupper(static_cast<int32_t>(character)); }

/// The next character of another category. Finding all of them takes milliseconds, so they are kept.
char32_t CategoryEnd(char32_t character) {
  thread_local std::vector<char32_t> starts = {0};
  while (starts.back() <= character) {
    char32_t next = starts.back();
    for (const uint32_t category = CategoryBit(next); next < kPastEdge && CategoryBit(next) == category;) ++next;
    starts.push_back(next);
  }
  return *std::ranges::upper_bound(starts, character);
}

}  // namespace

CharSet CharSet::Range(char32_t first, char32_t last) {
  const Span spans[] = {{0, 0}, {first, kAllCategories}, {last + 1, 0}};
  CharSet set;
  set.spans_.assign(spans + (first == 0 ? 1 : 0), spans + (last + 1 < kPastEdge ? 3 : 2));
  return set;
}

CharSet CharSet::Of(std::u32string_view characters) {
  if (characters.empty()) return {};
  if (characters.size() == 1) return Of(characters[0]);
  return Of(characters.substr(0, characters.size() / 2)) | Of(characters.substr(characters.size() / 2));
}

CharSet CharSet::Category(std::string_view prefix) {
  uint32_t categories = 0;
  for (size_t bit = 0; bit < std::size(kCategories); ++bit) {
    if (kCategories[bit].starts_with(prefix)) categories |= 1U << bit;
  }
  CharSet set;
  if (categories != 0) set.spans_ = {{0, categories}, {kLastCharacter + 1, 0}};
  return set;
}

char32_t CharSet::End(size_t span) const { return span + 1 < spans_.size() ? spans_[span + 1].first : kPastEdge; }

CharSet CharSet::Combine(const CharSet& other, uint32_t (*combine)(uint32_t, uint32_t)) const {
  CharSet result;
  result.spans_.reserve(spans_.size() + other.spans_.size());
  size_t mine = 0;
  size_t theirs = 0;
  for (char32_t first = 0; first < kPastEdge;) {
    const uint32_t categories = combine(CategoriesOf(mine), other.CategoriesOf(theirs));
    if (first == 0 || result.spans_.back().categories != categories) result.spans_.push_back({first, categories});
    first = std::min(End(mine), other.End(theirs));
    if (first == End(mine)) ++mine;
    if (first == other.End(theirs)) ++theirs;
  }
  return result;
}

CharSet CharSet::operator|(const CharSet& other) const {
  return Combine(other, [](uint32_t a, uint32_t b) { return a | b; });
}

CharSet CharSet::operator&(const CharSet& other) const {
  return Combine(other, [](uint32_t a, uint32_t b) { return a & b; });
}

CharSet CharSet::operator-(const CharSet& other) const {
  return Combine(other, [](uint32_t a, uint32_t b) { return a & ~b; });
}

bool CharSet::Has(char32_t character) const {
  const auto next = std::ranges::upper_bound(spans_, character, {}, &Span::first);
  return !spans_.empty() && (std::prev(next)->categories & CategoryBit(character)) != 0;
}

bool CharSet::Empty() const {
  for (size_t i = 0; i < spans_.size(); ++i) {
    if (spans_[i].categories == 0) continue;
    if (End(i) - spans_[i].first > kWide) return false;
    for (char32_t character = spans_[i].first; character < End(i); ++character) {
      if ((spans_[i].categories & CategoryBit(character)) != 0) return false;
    }
  }
  return true;
}

bool CharSet::HasCategories() const {
  for (size_t i = 0; i < spans_.size(); ++i) {
    const bool is_partial = spans_[i].categories != 0 && spans_[i].categories != kAllCategories;
    if (is_partial && End(i) - spans_[i].first > kWide) return true;
  }
  return false;
}

std::optional<std::vector<CharRange>> CharSet::Ranges(size_t limit) const {
  std::vector<CharRange> ranges;
  for (size_t i = 0; i < spans_.size(); ++i) {
    if (spans_[i].categories == 0) continue;
    for (char32_t first = spans_[i].first, end = 0; first < End(i); first = end) {
      end = spans_[i].categories == kAllCategories ? End(i) : std::min(End(i), CategoryEnd(first));
      if ((spans_[i].categories & CategoryBit(first)) == 0) continue;
      if (ranges.empty() || ranges.back().last + 1 != first) ranges.push_back({first, first});
      ranges.back().last = end - 1;
      if (ranges.size() > limit) return std::nullopt;
    }
  }
  return ranges;
}

std::u32string CharSet::ListedLetters() const {
  constexpr char32_t kPastCasedLetters = 0x1F000;
  std::u32string letters;
  for (size_t i = 0; i < spans_.size(); ++i) {
    if (spans_[i].categories != kAllCategories) continue;
    for (char32_t character = spans_[i].first; character < std::min(End(i), kPastCasedLetters); ++character) {
      if (Small(character) != Capital(character)) letters += character;
    }
  }
  return letters;
}

CharSet CharSet::WithBothCases() const {
  std::u32string others;
  for (const char32_t letter : ListedLetters()) {
    // The dotted and dotless I of Turkish fold to nothing else.
    if (letter != U'İ' && letter != U'ı') others += {Small(letter), Capital(letter), Small(Capital(letter))};
  }
  std::erase_if(others, [&](char32_t letter) { return Has(letter); });
  const CharSet cased = Category("Lu") | Category("Ll") | Category("Lt");
  const bool whole_case = Category("Lu").Within(*this) || Category("Ll").Within(*this);
  return *this | Of(others) | (whole_case ? cased : CharSet());
}

CharSet CharSet::WithOneCase() const {
  if (Category("Lu").Within(*this)) return *this;
  std::u32string capitals = ListedLetters();
  std::erase_if(capitals, [&](char32_t letter) {
    return Small(letter) == letter || Capital(Small(letter)) != letter || !Has(Small(letter));
  });
  return *this - Of(capitals);
}

std::optional<std::u32string> Decode(std::string_view text) {
  std::u32string characters(text.size(), 0);
  const auto size =
      utf8proc_decompose(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text),
                         reinterpret_cast<int32_t*>(characters.data()), std::ssize(characters), utf8proc_option_t{});
  if (size < 0) return std::nullopt;
  characters.resize(size);
  return characters;
}

std::string Encode(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) text += Utf8(character);
  return text;
}

}  // namespace ddfconv::regex
