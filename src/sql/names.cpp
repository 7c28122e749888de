#include "sql/names.h"

#include <utf8proc.h>

#include <algorithm>

#include "support/text.h"

namespace ddfconv::sql {
namespace {

/// Never ends within a character.
std::string_view FirstBytes(std::string_view text, size_t count) {
  while (count > 0 && count < text.size() && (text[count] & 0xC0) == 0x80) --count;
  return text.substr(0, count);
}

bool IsLowerLetter(char c) { return c >= 'a' && c <= 'z'; }
bool IsUpperLetter(char c) { return c >= 'A' && c <= 'Z'; }

/// The length of the letter, mark or digit that the text starts with, or 0.
size_t WordCharacterLength(std::string_view text) {
  if ((text[0] & 0x80) == 0) return IsAsciiLetter(text[0]) || IsDigit(text[0]) ? 1 : 0;
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  return size > 0 && Contains("LMN", {utf8proc_category_string(code), 1}) ? size : 0;
}

/// At the I of "orderId" and the N of "URLName", but not at the D of "IDs".
bool StartsWord(std::string_view text, size_t at) {
  if (at == 0 || !IsUpperLetter(text[at])) return false;
  const bool before_word = at + 2 < text.size() && IsLowerLetter(text[at + 1]) && IsLowerLetter(text[at + 2]);
  return IsLowerLetter(text[at - 1]) ||
         (at > 1 && IsUpperLetter(text[at - 2]) && IsUpperLetter(text[at - 1]) && before_word);
}

}  // namespace

std::string SnakeCase(std::string_view text, std::string_view fallback) {
  std::string words;
  bool in_word = false;
  for (size_t at = 0; at < text.size();) {
    const size_t length = WordCharacterLength(text.substr(at));
    const std::string_view spelt = text[at] == '%' ? "pct" : text[at] == '#' ? "num" : "";
    if ((length > 0 || !spelt.empty()) && !words.empty() && (!in_word || length == 0 || StartsWord(text, at))) {
      words += '_';
    }
    words += length > 0 ? text.substr(at, length) : spelt;
    in_word = length > 0 || (in_word && text[at] == '\'');
    at += std::max<size_t>(length, 1);
  }
  return words.empty() ? std::string(fallback) : Lower(words);
}

std::string LegalName(std::string_view name, const Dialect& dialect, std::string_view suffix) {
  name = FirstBytes(name, dialect.longest_name - suffix.size());
  std::string legal(name.empty() ? "column" : name);
  for (char& c : legal) {
    if (static_cast<unsigned char>(c) < ' ') c = ' ';
    if (dialect.forbidden_in_names.find(c) != std::string_view::npos) c = '_';
  }
  return legal.append(suffix);
}

std::string LegalTableName(std::string_view name, const Dialect& dialect) {
  std::string legal = LegalName(name, dialect);
  const auto is_sign = [](char c) { return (c & 0x80) == 0 && !IsAsciiLetter(c) && !IsDigit(c); };
  if (dialect.has_plain_table_names) std::ranges::replace_if(legal, is_sign, '_');
  return legal;
}

bool IsReserved(std::string_view word, const Dialect& dialect) {
  thread_local std::unordered_map<const Dialect*, std::unordered_set<std::string_view>> words_by_dialect;
  std::unordered_set<std::string_view>& words = words_by_dialect[&dialect];
  if (words.empty()) {
    const std::vector<std::string_view> listed = Split(Trim(dialect.reserved_words), ' ');
    words = {listed.begin(), listed.end()};
  }
  return words.contains(word);
}

std::string QuoteName(std::string_view name, const Dialect& dialect) {
  const auto is_word = [&](bool (*is_letter)(char)) {
    return !name.empty() && !IsDigit(name[0]) &&
           std::ranges::all_of(name, [&](char c) { return is_letter(c) || IsDigit(c) || c == '_'; });
  };
  const char quote = dialect.name_quote;
  if (is_word(IsLowerLetter) || (dialect.names_fold_to_upper && is_word(IsUpperLetter))) {
    if (!IsReserved(Lower(name), dialect)) return std::string(name);
    // It has to be the name that it would be without quotes.
    if (dialect.names_fold_to_upper) return quote + Upper(name) + quote;
  }
  return quote + ReplaceAll(name, {&quote, 1}, std::string(2, quote)) + quote;
}

std::string QuoteName(const std::vector<std::string>& parts, const Dialect& dialect) {
  std::vector<std::string> quoted;
  for (const std::string& part : parts) quoted.push_back(QuoteName(part, dialect));
  return JoinText(quoted, ".");
}

bool UniqueNames::Has(std::string_view name) const { return last_numbers_.contains(Lower(name)); }

void UniqueNames::Reserve(std::string_view name) { last_numbers_.try_emplace(Lower(name), 1); }

std::string UniqueNames::Take(std::string_view wish) {
  // These become the names of files too, which with their endings may have 255 bytes.
  constexpr size_t kLongest = 220;
  wish = FirstBytes(wish, kLongest);
  std::string name = LegalName(wish, dialect_);
  const auto [entry, is_new] = last_numbers_.try_emplace(Lower(name), 1);
  if (is_new) return name;
  int& number = entry->second;
  do {
    name = LegalName(wish, dialect_, "_" + std::to_string(++number));
  } while (Has(name));
  Reserve(name);
  return name;
}

const ColumnName* ColumnNamer::Intern(std::string text) {
  const auto [entry, is_new] = interned_.try_emplace(text);
  if (is_new) {
    const size_t key = keys_.try_emplace(dialect_.names_ignore_case ? Lower(text) : text, keys_.size()).first->second;
    seen_in_round_.resize(keys_.size());
    entry->second = {.quoted = QuoteName(text, dialect_), .key = key};
    entry->second.text = std::move(text);
  }
  return &entry->second;
}

const ColumnName* ColumnNamer::WishOf(ColumnId column) {
  if (IndexOf(column) >= by_column_.size()) by_column_.resize(design_.columns.size());
  const ColumnName*& name = by_column_[IndexOf(column)];
  if (name != nullptr) return name;
  const std::string& original = design_[column].name;
  const ColumnName*& known = by_design_name_[original];
  if (known == nullptr)
    known = Intern(LegalName(style_ == NameStyle::kSnake ? SnakeCase(original, "column") : original, dialect_));
  return name = known;
}

ColumnNames ColumnNamer::MadeUnique(ColumnNames names) {
  const auto claim = [this, round = ++round_](const ColumnName* name) {
    return std::exchange(seen_in_round_[name->key], round) != round;
  };
  std::vector<size_t> repeated;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (!claim(*name)) repeated.push_back(name.Place());
  }
  std::unordered_map<size_t, int> last_numbers;
  for (const size_t place : repeated) {
    const ColumnName& wish = *names.At(place);
    int& number = last_numbers.try_emplace(wish.key, 1).first->second;
    do {
      names.Set(place, Intern(LegalName(wish.text, dialect_, "_" + std::to_string(++number))));
    } while (!claim(names.At(place)));
  }
  return names;
}

ColumnNames ColumnNamer::NameColumns(const ColumnList& columns) {
  Wishes& wishes = wishes_[columns];
  columns.ForEachDifference(wishes.columns, [&](size_t place, const ColumnId* come, const ColumnId* gone) {
    if (gone != nullptr && --wishes.counts[by_column_[IndexOf(*gone)]->key] > 0) --wishes.repeats;
    if (come == nullptr) return wishes.names.Erase(place);
    const ColumnName* wish = WishOf(*come);
    wishes.names.Set(place, wish);
    if (wish->key >= wishes.counts.size()) wishes.counts.resize(2 * keys_.size());
    if (wishes.counts[wish->key]++ > 0) ++wishes.repeats;
  });
  wishes.columns = columns;
  return wishes.repeats > 0 ? MadeUnique(wishes.names) : wishes.names;
}

ColumnNames ColumnNamer::NameColumns(const std::vector<TableColumn>& columns) {
  ColumnNames names;
  for (const TableColumn& column : columns) names.push_back(Intern(LegalName(column.name, dialect_)));
  return MadeUnique(std::move(names));
}

}  // namespace ddfconv::sql
