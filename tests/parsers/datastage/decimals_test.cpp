#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "parsers/datastage/trial.h"

// Decimals of random sizes, whose SQL has to agree to the last digit with arithmetic on integers.
namespace ddfconv::test {
namespace {

__extension__ using Wide = __int128;

Wide TenTo(int exponent) { return exponent == 0 ? 1 : 10 * TenTo(exponent - 1); }

struct Number {
  Wide digits = 0;
  int scale = 0;

  Number Cut(int places) const {
    return {places < scale ? digits / TenTo(scale - places) : digits * TenTo(places - scale), places};
  }
  Number Rounded(int places) const {
    const Wide half = places < scale ? TenTo(scale - places) / 2 : 0;
    return Number{digits + (digits < 0 ? -half : half), scale}.Cut(places);
  }
  std::string Text() const {
    const std::string all = fmt::format("{:0{}}", digits < 0 ? -digits : digits, scale + 1);
    return (digits < 0 ? "-" : "") + all.substr(0, all.size() - scale) + '.' + all.substr(all.size() - scale) + '0';
  }
};

constexpr int kIntermediatePlaces = 10;

Number Quotient(const Number& a, const Number& b) {
  const int places = kIntermediatePlaces + 1;
  return Number{a.Cut(places + b.scale).digits / b.digits, places}.Rounded(kIntermediatePlaces);
}

Number Product(const Number& a, const Number& b) { return {a.digits * b.digits, a.scale + b.scale}; }

struct Shape {
  std::string_view formula;
  Number (*evaluate)(const Number& a, const Number& b, int places);
};

// clang-format off
constexpr Shape kShapes[] = {
  {"in.a / in.b", [](const Number& a, const Number& b, int places) { return Quotient(a, b).Cut(places); }},
  {"DecimalToDecimal(in.a / in.b, 'round_inf')", [](const Number& a, const Number& b, int places) { return Quotient(a, b).Rounded(places); }},
  {"in.a / in.b * 100", [](const Number& a, const Number& b, int places) { return Product(Quotient(a, b), {100}).Cut(places); }},
  {"in.a / 1.19", [](const Number& a, const Number&, int places) { return Quotient(a, {119, 2}).Cut(places); }},
  {"DecimalToDecimal(in.a / 12, 'round_inf')", [](const Number& a, const Number&, int places) { return Quotient(a, {12}).Rounded(places); }},
  {"in.a * in.b", [](const Number& a, const Number& b, int places) { return Product(a, b).Cut(places); }},
  {"DecimalToDecimal(in.a * in.b, 'round_inf')", [](const Number& a, const Number& b, int places) { return Product(a, b).Rounded(places); }},
  {"in.a", [](const Number& a, const Number&, int places) { return a.Cut(places); }},
  {"in.text", [](const Number& a, const Number&, int places) { return a.Cut(places); }},
  {"StringToDecimal(in.text, 'round_inf')", [](const Number& a, const Number&, int places) { return a.Rounded(places); }},
  {"in.real", [](const Number& a, const Number&, int places) { return a.Cut(places); }},
};
// clang-format on

TEST(Decimals, AgreeWithArithmeticOnIntegers) {
  constexpr int kTrials = 176, kRows = 30, kMostDigitsOfValue = 12;
  for (uint32_t seed = 0; seed < kTrials && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    const auto among = [&](std::initializer_list<int> choices) { return choices.begin()[random() % choices.size()]; };
    const int sizes[] = {among({7, 12, 18, 24}), among({5, 12, 18, 24}), among({12, 15, 18, 28})};
    const int scales[] = {among({0, 2, 4, 6}), among({0, 2, 4}), among({0, 2, 4, 10})};
    const auto draw = [&](int side) {
      const int length = 1 + static_cast<int>(random() % std::min(sizes[side], kMostDigitsOfValue));
      const Wide digits = 1 + random() % (TenTo(length) - 1);
      return Number{random() % 3 == 0 ? -digits : digits, scales[side]};
    };
    const auto type = [&](int side) { return fmt::format("decimal({},{})", sizes[side], scales[side]); };
    const Shape& shape = kShapes[seed % std::size(kShapes)];
    const std::string job = fmt::format(
        "Work: CTransformerStage\n  variable Result:{0} = {1}\nIn -> Work as in\nWork -> Out\n"
        "  source.Constraint = Result <> in.expected\n  a:{2} = in.a\n  b:{3} = in.b\n",
        type(2), shape.formula, type(0), type(1));
    std::string input =
        fmt::format(R"("a:{}","b:{}","expected:{}",text,real:double)", type(0), type(1), type(2)) + '\n';
    for (int row = 0; row < kRows; ++row) {
      const Number a = draw(0), b = draw(1), expected = shape.evaluate(a, b, scales[2]);
      if (expected.digits / TenTo(sizes[2]) == 0)
        input += fmt::format("{0},{1},{2},{0},{0}\n", a.Text(), b.Text(), expected.Text());
    }
    Trial{job, input, "a,b\n"}.Check();
  }
}

}  // namespace
}  // namespace ddfconv::test
