#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace ddfconv::fuzz {

struct File {
  std::string name;
  std::string text;
};

/// One input of the fuzzer. As bytes it is the number, and then each file after a line `--- NAME`.
struct Sample {
  std::vector<File> files;  ///< The last is the one under test, and its name says what reads it.
  unsigned variant = 0;     ///< Chooses the dialect and the other options.
};

Sample ParseSample(std::string_view bytes);
std::string BytesOf(const Sample& sample);

/// Hands the files to the product. A refusal is a right answer; any other exception escapes.
void Read(const Sample& sample);

/// Choices that follow from a number.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  size_t Below(size_t count) { return count == 0 ? 0 : random_() % count; }
  bool OneIn(size_t count) { return Below(count) == 0; }
  template <class List>
  const auto& Pick(const List& list) {
    return list[Below(std::size(list))];
  }

 private:
  std::mt19937 random_;
};

/// What mutations draw on.
struct Stock {
  std::vector<Sample> seeds;
  std::vector<std::string> words;  ///< The string literals of the parser's source.
};

/// From the project's own examples and tests. Throws Error for an unknown target.
Stock StockOf(std::string_view target);

/// Changes a word, a quoted value or a balanced block, so that JSON, XML and formulas mostly stay well-formed.
void Mutate(Sample& sample, const Stock& stock, Dice& dice);

}  // namespace ddfconv::fuzz
