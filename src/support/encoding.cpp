#include "support/encoding.h"

#include <fmt/core.h>
#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>

#include "ddfconv/diagnostic.h"

namespace ddfconv {
namespace {

/// Takes the first character off the text. Negative where its first byte starts none.
utf8proc_int32_t TakeCharacter(std::string_view& text) {
  utf8proc_int32_t code_point = -1;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code_point);
  text.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
  return code_point;
}

}  // namespace

std::string Utf8(char32_t code_point) {
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes)};
}

void RequireUtf8(std::string_view text, std::string_view name) {
  for (std::string_view rest = text;;) {
    rest = {std::find_if(rest.begin(), rest.end(), [](char c) { return (c & 0x80) != 0; }), rest.end()};
    if (rest.empty()) return;
    if (TakeCharacter(rest) >= 0) continue;
    throw Error(fmt::format("{}: line {} is not UTF-8 text; save the file as UTF-8", name,
                            1 + std::count(text.begin(), rest.begin(), '\n')));
  }
}

std::string WithCodePoints(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const utf8proc_int32_t c = TakeCharacter(text);
    shown += c >= ' ' && c <= '~' ? Utf8(c) : fmt::format("<U+{:04X}>", c);
  }
  return shown;
}

std::optional<std::string> Decode(std::string bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) throw Error("the encoding " + encoding + " is unknown");
  std::string text(bytes.size() * 4, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size(), out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace ddfconv
