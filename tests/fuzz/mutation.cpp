#include <algorithm>
#include <cstdint>

#include "fuzz/sample.h"
#include "support/text.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace ddfconv::fuzz {
namespace {

constexpr std::string_view kEdges[] = {"",
                                       "0",
                                       "-1",
                                       "1",
                                       "39",
                                       "255",
                                       "0.5",
                                       "65536",
                                       "1e308",
                                       "null",
                                       "true",
                                       "NULL",
                                       "''",
                                       "[]",
                                       "{}",
                                       "é",
                                       "😀",
                                       "2147483647",
                                       "-2147483648",
                                       "4294967296",
                                       "9223372036854775807",
                                       "-9223372036854775808",
                                       "99999999999999999999999999999999999999999",
                                       "0.00000000000000000000000000000000000000001"};

constexpr std::pair<std::string_view, int> kBrackets[] = {{"{", 1},   {"}", -1},  {"[", 1},      {"]", -1},
                                                          {"(", 1},   {")", -1},  {"<", 1},      {"/>", -1},
                                                          {"</", -2}, {"?>", -1}, {"BEGIN ", 1}, {"END ", -1}};

int DepthGained(std::string_view text) {
  int depth = 0;
  for (const auto& [bracket, change] : kBrackets) {
    for (size_t at = 0; (at = text.find(bracket, at)) != std::string_view::npos; ++at) depth += change;
  }
  return depth;
}

bool IsInWord(char c) { return IsAsciiLetter(c) || IsDigit(c) || c == '_'; }

// Each finder gives a part of the text around or after a place.
using Finder = std::string_view (*)(std::string_view text, size_t at);

std::string_view Token(std::string_view text, size_t at) {
  size_t end = at;
  while (end < text.size() && IsInWord(text[end])) ++end;
  if (end == at) return text.substr(at, 1);
  while (at > 0 && IsInWord(text[at - 1])) --at;
  return text.substr(at, end - at);
}

std::string_view Word(std::string_view text, size_t at) {
  return Token(text, std::find_if(text.begin() + at, text.end(), IsInWord) - text.begin());
}

/// What is in quotes, after a key or as an argument.
std::string_view Value(std::string_view text, size_t at) {
  for (size_t open = at; (open = text.find_first_of("\"'", open + 1)) != std::string_view::npos;) {
    const std::string_view inside = text.substr(open + 1, text.find(text[open], open + 1) - open - 1);
    const bool is_key = text.substr(open + 1 + inside.size()).starts_with("\":");
    if (Contains(" =(", text.substr(open - 1, 1)) && !is_key) return inside;
  }
  return Word(text, at);
}

/// With its arguments, if it is a call.
std::string_view Term(std::string_view text, size_t at) {
  const std::string_view word = Word(text, at);
  size_t size = word.size();
  text.remove_prefix(word.data() - text.data());
  if (!text.substr(size).starts_with('(')) return word;
  for (int depth = 0; size < text.size() && (depth > 0 || size == word.size()); ++size)
    depth += (text[size] == '(') - (text[size] == ')');
  return text.substr(0, size);
}

/// A line, and those that it takes to close its brackets.
std::string_view Block(std::string_view text, size_t at) {
  text.remove_prefix(text.substr(0, at).rfind('\n') + 1);
  size_t size = 0;
  for (int depth = 0; size < text.size() && (depth > 0 || size == 0);) {
    const size_t end = std::min(text.find('\n', size), text.size() - 1) + 1;
    depth += DepthGained(text.substr(size, end - size));
    size = end;
  }
  return text.substr(0, size);
}

constexpr Finder kFinders[] = {Token, Word, Word, Value, Value, Term, Block, Block};

/// A part of the same kind, if possible one that comes after the same text.
std::string_view Counterpart(std::string_view before, std::string_view donor, Finder find, Dice& dice) {
  constexpr size_t kLongestKey = 12;
  const std::string_view key = before.substr(before.size() - std::min(before.size(), dice.Below(kLongestKey)));
  const size_t start = dice.Below(donor.size());
  size_t found = donor.find(key, start);
  if (found == std::string_view::npos) found = donor.find(key);
  if (key.size() < 2 || found == std::string_view::npos) return find(donor, start);
  return find(donor, found + key.size() - (find == Value ? 2 : 0));
}

std::string WithBytesChanged(std::string text) {
  const size_t size = text.size();
  text.resize(size + 32);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
  return text;
}

std::string Repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// With the whole in place of its part, again and again.
std::string Nested(std::string_view whole, std::string_view part, size_t times) {
  const size_t at = part.data() - whole.data();
  return Repeated(whole.substr(0, at), times) + std::string(part) + Repeated(whole.substr(at + part.size()), times);
}

}  // namespace

void Mutate(Sample& sample, const Stock& stock, Dice& dice) {
  if (dice.OneIn(8)) sample.variant = dice.Below(1 << 16);
  std::string& text = (dice.OneIn(2) ? sample.files.back() : sample.files[dice.Below(sample.files.size())]).text;
  const Finder find = dice.Pick(kFinders);
  const std::string_view found = find(text, dice.Below(text.size()));
  const size_t at = found.data() - text.data();
  const std::string part(found);
  const std::string& donor = dice.OneIn(2) ? text : dice.Pick(dice.Pick(stock.seeds).files).text;
  const std::string other(Counterpart(std::string_view(text).substr(0, at), donor, find, dice));
  const std::string& literal = dice.Pick(stock.words);
  const std::string word(Word(literal, dice.Below(literal.size())));

  const std::string edge(dice.Pick(kEdges));
  // Much repetition shows what grows faster than its input.
  const size_t times = dice.OneIn(8) ? 30 : 2;

  std::vector<std::string> changes = {"", other, other + part, Repeated(part, times)};
  if (find != Block) {
    changes.insert(changes.end(), {other, other, literal, word, edge, edge, WithBytesChanged(part)});
    changes.insert(changes.end(), {part + ", " + other, part + ' ' + word + ' ' + other, word + '(' + part + ')'});
  }
  if (find == Term) changes.insert(changes.end(), 4, Nested(part, Term(part, dice.Below(part.size())), times));
  text.replace(at, part.size(), dice.Pick(changes));
}

}  // namespace ddfconv::fuzz
