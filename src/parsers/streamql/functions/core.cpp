#include <fmt/core.h>

#include "expr/build.h"
#include "parsers/streamql/functions.h"
#include "support/fault.h"
#include "support/tables.h"
#include "support/text.h"

namespace ddfconv::streamql {
namespace {

constexpr std::pair<std::string_view, std::string_view> kRefusals[] = {
    {" eventtimestamp ", "depends on when an event arrives"},
    {" list: map: createset initset sizeofset unionset json:setelement json:group ",
     "works on a collection, which a column does not hold"},
    {" geo: streamingml: sentiment: pii: cache: memcache: context: js: reorder: unique: ",
     "needs an extension of the stream engine"},
};

ExprPtr Not(const Exprs& arguments) {
  const ExprPtr& value = arguments[0];
  if (IsNullLiteral(*value)) return Boolean(true);
  if (IsCall(*value, "coalesce") && value->operands.size() == 2 && SameExpr(*value->operands[1], *Boolean(false)))
    return Apply("is_not_true", {value->operands[0]});
  return Apply(value->type.nullable ? "is_not_true" : "not", {value});
}

// clang-format off
constexpr SourceFunction kFunctions[] = {
  {"_TRUE", "boolean", "coalesce($0, false)"},
  {"AND", "boolean boolean", "_TRUE($0) and _TRUE($1)", "Null counts as false. As a call, whether all values are true.", {"true and null", "false"}},
  {"AND", "boolean", "min(_TRUE($0))"},
  {"OR", "boolean boolean", "_TRUE($0) or _TRUE($1)", "Null counts as false. As a call, whether any value is true.", {"false or null", "false"}},
  {"OR", "boolean", "max(_TRUE($0))"},
  {"NOT", "boolean", "", "True for null. It binds tighter than a comparison.", {"not null", "true"}, Not},
  {"IS NULL", "any", "is_null($0)", "Whether it is null.", {"1 is null", "false"}},
  {"==", "same same", "_TRUE($0 = $1)", "False where either is null.", {"null == 1", "false"}},
  {"!=", "same same", "coalesce($0 <> $1, true)", "True where either is null.", {"null != 1", "true"}},
  {"<", "number number", "_TRUE($0 < $1)", "False where either is null.", {"1 < 2", "true"}},
  {"<=", "number number", "_TRUE($0 <= $1)", "False where either is null.", {"2 <= 2", "true"}},
  {">", "number number", "_TRUE($0 > $1)", "False where either is null.", {"1 > 2", "false"}},
  {">=", "number number", "_TRUE($0 >= $1)", "False where either is null.", {"2 >= 3", "false"}},
  {"+", "number number", "$0 + $1", "The sum.", {"1 + 2.5f", "3.5"}},
  {"-", "number number", "$0 - $1", "The difference, or the negative.", {"1 - 3L", "-2"}},
  {"-", "number", "-$0"},
  {"*", "number number", "$0 * $1", "The product.", {"2 * 10 sec", "20000"}},
  {"/", "real number", "$0 / nullif($1, 0)", "Of two integers, cut toward zero. Null for a divisor of 0.", {"-7 / 2", "-3"}},
  {"/", "whole whole", "$0 // nullif($1, 0)"},
  {"/", "number number", "$0 / nullif($1, 0)"},
  {"%", "number number", "$0 % nullif($1, 0)", "With the sign of the first. Null for a divisor of 0.", {"-7 % 2", "-1"}},

  {"ifThenElse", "boolean same same", "if($0, $1, $2)", "The second where the first is true, else the third.", {"ifThenElse(null, 1, 2)", "2"}},
  {"coalesce", "same same", "coalesce($0, $1)", "The first of any number of values that is not null.", {"coalesce(null, null, 3)", "3"}},
  {"default", "same same", "coalesce($0, $1)", "The second where the first is null.", {"default(null, 'a')", "a"}},
  {"maximum", "number number", "greatest(coalesce($0, $1), coalesce($1, $0))", "Of any number of values. It skips nulls.", {"maximum(1, null, 3)", "3"}},
  {"minimum", "number number", "least(coalesce($0, $1), coalesce($1, $0))", "Of any number of values. It skips nulls.", {"minimum(2, null, 3)", "2"}},
  {"UUID", "", "uuid()", "A random identifier.", {"str:length(UUID())", "36"}},

  {"convert", "string 'int'", "_IN_32_BITS(_CONVERT_LONG($0))", "To 'int', 'long', 'float', 'double', 'string' or 'bool'. Null for text that is no such number.", {"convert('1.5', 'int')", "null"}},
  {"convert", "string 'long'", "_CONVERT_LONG($0)"},
  {"convert", "string 'float|double'", "parse_real($0)"},
  {"convert", "string 'bool'", "lower($0) = 'true'"},
  {"convert", "number 'int|long'", "truncate($0)"},
  {"convert", "number 'float|double'", "to_real($0)"},
  {"convert", "number 'bool'", "$0 = 1"},
  {"convert", "boolean 'int|long'", "to_integer($0)"},
  {"convert", "boolean 'float|double'", "to_real(to_integer($0))"},
  {"convert", "boolean 'bool'", "$0"},
  {"convert", "any 'string'", "_TEXT($0)"},
  {"_CONVERT_LONG", "string", "if(regex_match($0, '^[+-]?[0-9]+\\z'), parse_integer($0))"},
  {"_IN_32_BITS", "whole", "if(between($0, -2147483648, 2147483647), $0)"},
  {"_TEXT", "string", "$0"},
  {"_TEXT", "whole", "to_text($0)"},
  {"_TEXT", "boolean", "if($0, 'true', not $0, 'false')"},
  // Outside this range Java writes an exponent, in a form that engines do not have.
  {"_TEXT", "number", "if(abs($0) >= 10000000 or abs($0) < 0.001 and $0 <> 0, fail('this number would be written with an exponent: ' || to_text($0)), $0 = floor($0), to_text(floor($0)) || '.0', to_text($0))"},
  {"cast", "any 'object'", "$0"},
  {"cast", "string 'string'", "$0", "The value, which has to be of that type already.", {"cast(2.5, 'double')", "2.5"}},
  {"cast", "real 'float|double'", "$0"},
  {"cast", "whole 'int|long'", "$0"},
  {"cast", "boolean 'bool'", "$0"},

  {"count", "any?", "count_rows()", "The events, those with a null too."},
  {"distinctCount", "any", "count_distinct($0) + max(to_integer(is_null($0)))", "The different values, of which null is one."},
  {"sum", "number", "sum($0)", "The total. It skips nulls."},
  {"avg", "number", "avg($0)", "The mean. It skips nulls."},
  {"min", "number", "min($0)", "The least. It skips nulls."},
  {"max", "number", "max($0)", "The greatest. It skips nulls."},
  {"minForever", "number", "min($0)", "As min. It is refused with a window."},
  {"maxForever", "number", "max($0)", "As max. It is refused with a window."},
  {"stdDev", "number", "stddev_population($0)", "The standard deviation of the population."},
};
// clang-format on

}  // namespace

const FunctionTable& Functions() {
  static const FunctionTable table({kFunctions, MathFunctions(), TextFunctions(), TimeFunctions()}, "");
  return table;
}

void RefuseByName(std::string_view function) {
  if (function.starts_with('_')) throw Fault("unknown-function", fmt::format("there is no function {}", function));
  const std::string name = Lower(function), family = name.substr(0, name.find(':') + 1);
  for (const auto& [names, reason] : kRefusals) {
    if (IsOneOf(name, names) || IsOneOf(family, names))
      throw Fault("unsupported-function", fmt::format("{} {}", function, reason));
  }
}

}  // namespace ddfconv::streamql
