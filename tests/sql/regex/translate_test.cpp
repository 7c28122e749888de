#include "sql/regex/translate.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sql/regex/icu_comparison.h"
#include "support/fault.h"

namespace ddfconv::regex {
namespace {

using testing::HasSubstr;

struct Example {
  Call call;
  std::vector<std::string> texts;
};

const std::vector<std::string> kSamples = {
    "",       "Zoë Müller", "a\u00A0b\u202Fc\td", "£5 + $6 = 11?", "«oui» – (non)… ¿sí?", "snake_case-word",
    "x\r\ny", "one\ntwo\n", "Ωμέγα 東京。Москва", "a\\b [c] ^d",   "50% a_c a.c 😀",       "Nº 12/3:4",
};

const std::vector<Example> kConverted = {
    // Sets.
    {{R"(\w+)", "<$0>"}, kSamples},
    {{R"(\W)", "_"}, kSamples},
    {{R"(\s)", "_"}, kSamples},
    {{R"([^\S\r\n])", "_"}, kSamples},
    {{R"(\h|\v)", "_"}, kSamples},
    {{R"([^\W\d_])", "_"}, kSamples},
    {{R"(\d+)", "#"}, kSamples},
    {{".", "_"}, kSamples},
    {{"[:Letter:]", "_"}, kSamples},
    {{"[:Punctuation:]", "_"}, kSamples},
    {{"[[:punct:][:space:]]", "_"}, kSamples},
    {{"[^[:alnum:]]", "_"}, kSamples},
    {{"[[:^alpha:]]", "_"}, kSamples},
    {{"[[:upper:]]", "_"}, kSamples},
    {{"[[:lower:]]", "_"}, kSamples},
    {{"[[:blank:][:xdigit:]]", "_"}, kSamples},
    {{"[^[:print:]]", "_"}, kSamples},
    {{"[^[:ascii:]]", "_"}, kSamples},
    {{R"(\p{Sc})", "_"}, kSamples},
    {{R"([\p{S}\p{N}])", "_"}, kSamples},
    {{R"(\p{C})", "_"}, kSamples},
    {{"[a-z&&[^aeiou]]", "_"}, kSamples},
    {{"[a-z--[a-m]]", "_"}, kSamples},
    {{R"([\w--[a5]]+)", "_"}, kSamples},
    {{R"([\x00-\xFF])", "_"}, kSamples},
    {{R"([]^\\[-]])", "_"}, kSamples},
    {{R"([\w-.])", "_"}, kSamples},
    {{"[/0-9:]", "_"}, kSamples},
    {{R"([a\Q]^\E])", "_"}, kSamples},
    // Escapes and flags.
    {{R"(\Qa.c\E+)", "_"}, kSamples},
    {{R"(\x24|\u00EB|\x{1F600}|\0141|\cI|\y|\N{POUND SIGN})", "_"}, kSamples},
    {{R"(\uD83D\uDE00)", "_"}, kSamples},
    {{R"(\R)", "_"}, kSamples},
    {{"(?i)zOË|[l-m]|ΩΜ", "_"}, kSamples},
    {{"(?i)[^z]", "_"}, kSamples},
    {{"(?i:z)O|(?i)m(?-i)ü", "_"}, kSamples},
    {{"(?x) o \\  # comment\n? M(?#note)", "_"}, {"o M", "oM", "o  M"}},
    {{"(?s)e.t", Search()}, kSamples},
    {{R"((?m)^\w)", "_"}, kSamples},
    {{R"((?m)\w$)", "_"}, kSamples},
    {{"a_c", Search()}, {"abc", "a_c"}},
    {{"^5%$", Search()}, {"50", "5%", "5%\n"}},
    {{"(?s)^a%.*_.\\z", Search()}, {"a%_b", "ab_b", "a%bb"}},
    {{"$a", Search()}, {"a"}},
    {{R"(\G\d)", Search()}, {"1a", "a1"}},
    // The end of the text.
    {{R"((\d+)$)", 1}, {"a12", "a12\n", "a12\r\n", "a12\n\n", "12\na"}},
    {{R"(\d$)", "#"}, {"12", "12\n", "12\r\n", "1\n2"}},
    {{R"(^\s*|\s*$)", ""}, {" a ", " a \r\n", "  ", "a\nb"}},
    {{R"(^"|"$)", ""}, {"\"a\"", "\"a\"\n", "\"", "a\"b"}},
    // Groups and replacements.
    {{"(a)|(b)", 2}, {"a", "b", "c"}},
    {{R"((\d*)x)", 1}, {"x", "1x", "1"}},
    {{R"((?<first>\w+) (\w+))", R"($2, ${first}0 $10 \$\\\n\u00E9)"}, kSamples},
    {{"a*", ""}, {"baac"}},
    {{"^a*", "-"}, {"baac", "aab"}},
    // Look-around.
    {{R"((?<=#)(\w+)(?=;))", 1}, {"#a #bé;", "a;"}},
    {{R"((?<=to |from )\d+)", 0}, {"from 1 to 2", "to 3", "4"}},
    {{R"((?<!\d)\d{2}(?!\d))", 0}, {"123 45 6", "12", "123"}},
    {{R"((?<=\d),(?=\d))", ""}, {"1,2,3", ",1,,2,"}},
    {{"(?<=[a-z])(?=[A-Z])", " "}, {"oneTwoThree", "aBcD"}},
    {{"(?<=a)a", "b"}, {"aaaa"}},
    {{R"((\w)(?!\z))", "$1/"}, kSamples},
    {{R"((?!no)n\w+)", Search()}, {"no", "né", "non", "nun"}},
    {{R"(\d{2}(?<!v\d\d))", Search()}, {"v12", "v123", "12"}},
    {{R"(^0+(?=\d))", ""}, {"007", "000", "100"}},
    {{R"((\d+)(?!.*\d))", 1}, {"1 22 a", "1\n2", "a"}},
    {{"^(?!Sum).*", Search()}, {"Sum", "Su", "A Sum", ""}},
    // Word boundaries.
    {{R"(\bca\b)", "X"}, {"ca ca ca", "caça éca ca_ ca"}},
    {{R"(\bSan José\b)", "[$0]"}, {"San José San José", "San Josée"}},
    {{R"(\b(\w))", "*$1"}, kSamples},
    {{R"(\B)", "|"}, kSamples},
    {{R"(\b(?!;|$))", "+"}, {"1; 22;333", "é b", ""}},
    {{R"(^Dear.*\bfriend\b)", Search()}, {"Dear old friend", "Dearfriend", "Dear friends"}},
    {{R"(\b[\w.]+@)", Search()}, {".@", "a.@", " a@"}},
    // Possessive quantifiers and atomic groups.
    {{R"((\d++)px)", 1}, {"12px", "px"}},
    {{R"(\d++1)", Search()}, {"11"}},
    {{"x(?>yz|y)z", Search()}, {"xyz", "xyzz"}},
    // Where the longest match is not the first.
    {{"(Mr|Mrs)", 1}, {"Mrs X"}},
    {{R"(<(.+?)>)", 1}, {"<a><b>", "<>>"}},
    {{R"(id:\s*(.*?);)", 1}, {"id:  a;b;"}},
    {{R"((\d+) (.*?) end)", "$2$1"}, {"12 a end b end"}},
    {{".*a |.*b ", ""}, {"xa yb z"}},
    {{R"(^(\d+)(%|.+)$)", 1}, {"12%", "12", "12%x"}},
};

struct Refusal {
  Call call;
  const char* dialect;
  const char* reason;
};

const std::vector<Refusal> kRefusals = {
    {{R"((\w)\1)", Search()}, "duckdb", "back-references"},
    {{R"((\w+) \1)", 1}, "postgres", "back-reference"},
    {{"a(?!.*bc)", Search()}, "duckdb", "look-ahead"},
    {{R"((\d)(?=(\d{3})+$))", "$1,"}, "duckdb", "look-ahead"},
    {{"(?<=ab)b", ""}, "duckdb", "look-behind"},
    {{"(?>a+b?)b", Search()}, "duckdb", "atomic"},
    {{"a*", "-"}, "duckdb", "empty text"},
    {{"(a|b*)+", 1}, "duckdb", "empty text"},
    {{"a?(ab)?", 0}, "postgres", "longest match"},
    {{"(.+?) - ", 1}, "snowflake", "longest match"},
    {{"a(?=(b))", 1}, "postgres", "look-around"},
    {{"a{256}", Search()}, "postgres", "255 times"},
    {{"(?:a{50}){50}", Search()}, "duckdb", "1000 times"},
    {{R"(\w{900})", Search()}, "duckdb", "too large"},
    {{R"(\p{Greek})", Search()}, "duckdb", "'Greek'"},
    {{R"(\X)", Search()}, "postgres", "grapheme"},
    {{std::string(31, '(') + std::string(31, ')'), Search()}, "duckdb", "nested"},
    {{std::string(201, '^'), Search()}, "duckdb", "anchors"},
    {{std::string(8001, 'a'), Search()}, "duckdb", "longer"},
    {{"a?(ab)?", 0}, "snowflake", "longest match"},
};

std::string FaultOf(const Call& call, std::string_view dialect) {
  try {
    return "converted to " + CallSql(call, dialect);
  } catch (const Fault& fault) {
    return fmt::format("{}: {}", fault.Code(), fault.what());
  }
}

TEST(Regex, GivesIcusAnswersOnEveryEngine) {
  for (const Trial& trial : Trials()) {
    size_t refused = 0;
    for (auto [call, texts] : kConverted) {
      try {
        if (trial.flavour == Flavour::kSnowflake && MissesFinalBreak(call, trial.flavour)) {
          std::erase_if(texts, [](const std::string& text) { return text.ends_with('\n'); });
        }
        ExpectSameAsIcu(trial, call, texts);
      } catch (const Fault& fault) {
        EXPECT_EQ(trial.flavour, Flavour::kSnowflake) << fault.what();
        ++refused;
      }
    }
    EXPECT_LT(refused, kConverted.size() / 10);
  }
}

TEST(Regex, KeepsBackReferencesWhereTheEngineHasThem) {
  for (const Trial& trial : Trials()) {
    if (trial.flavour != Flavour::kPostgres && trial.flavour != Flavour::kJava) continue;
    ExpectSameAsIcu(trial, {R"((\w)\1+)", "$1"}, {"aabbbc", "abab"});
    ExpectSameAsIcu(trial, {R"((x)?(\w+) \2)", Search()}, {"ab ab", "ab c"});
  }
}

TEST(Regex, NamesWhatItRefuses) {
  for (const auto& [call, dialect, reason] : kRefusals) {
    EXPECT_THAT(FaultOf(call, dialect), testing::AllOf(testing::StartsWith("unsupported-regex"), HasSubstr(reason)));
  }
}

TEST(Regex, RejectsWhatIcuRejects) {
  for (const char* pattern :
       {"(", "a)", "[a", "*a", "a**", "a{2,1}", "a{", "a}", "[b-a]", "\\", "(?<=a+)", "(?P<n>a)", "\\pL", "\\u12"}) {
    EXPECT_EQ(IcuMatcher(pattern), nullptr) << pattern;
    EXPECT_THAT(FaultOf({pattern, Search()}, "duckdb"), testing::StartsWith("invalid-regex"));
  }
  for (const char* replacement : {"$", "$2", "${name}"}) {
    EXPECT_THAT(FaultOf({"(a)", replacement}, "duckdb"), testing::StartsWith("invalid-regex"));
  }
}

TEST(Regex, DescribesTheGroupToTake) {
  EXPECT_EQ(TranslateExtraction("(a)", 2, Flavour::kRe2).group, -1);
  EXPECT_EQ(TranslateExtraction("(a)", -1, Flavour::kRe2).group, -1);
  EXPECT_FALSE(TranslateExtraction("(a+)", 1, Flavour::kRe2).may_be_empty);
  EXPECT_TRUE(TranslateExtraction("(a)?b", 1, Flavour::kRe2).may_be_empty);
}

TEST(Regex, SaysWhenItMissesAFinalLineBreak) {
  EXPECT_TRUE(TranslateReplacement(R"(\s$)", "", Flavour::kRe2)[0].misses_final_break);
  EXPECT_FALSE(TranslateReplacement(R"(\d$)", "", Flavour::kRe2)[0].misses_final_break);
}

TEST(Regex, StaysShort) {
  EXPECT_EQ(TranslateSearch("(?i)(Red|Blue) [0-9/]+", Flavour::kRe2), "(?i)(?:red|blue) [/0-9]+");
  EXPECT_EQ(TranslateExtraction(R"((?<=#)(\d+)(?=;))", 1, Flavour::kRe2).pattern, R"(#(\p{Nd}+);)");
  EXPECT_EQ(TranslateExtraction(R"(\b(\w+?)-)", 1, Flavour::kPostgres).pattern, R"(\y(\w+)-)");
}

}  // namespace
}  // namespace ddfconv::regex
