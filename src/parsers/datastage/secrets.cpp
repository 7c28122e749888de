#include "parsers/datastage/secrets.h"

#include <algorithm>

#include "parsers/datastage/parameters.h"
#include "parsers/secret_words.h"
#include "support/text.h"

namespace ddfconv::datastage {
namespace {

constexpr std::string_view kMask = "***";
/// A shorter one would be found within ordinary words.
constexpr size_t kShortestSecret = 4;

constexpr std::string_view kIntroductions[] = {
    "identified by ", "password '", "password=", "pwd=", "secret_key=", "{iisenc}", "{dsnextenc}"};

void Collect(const Property& property, Secrets& secrets) {
  for (const Property& child : property.children) Collect(child, secrets);
  // A connector's stage also has settings that only point into its XML.
  if (!NamesSecret(property.name) || Contains(property.value, "Connection/")) return;
  const std::vector<Marker> markers = FindMarkers(property.value);
  for (const Marker& marker : markers) secrets.parameters.emplace(marker.name);
  if (markers.empty()) secrets.values.insert(property.value);
}

std::string AsciiLower(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::string MaskAfter(const std::string& text, std::string_view introduction) {
  const std::string lower = AsciiLower(text);
  std::string masked;
  size_t done = 0;
  for (size_t at = 0; (at = lower.find(introduction, done)) != std::string::npos;) {
    const size_t start = std::min(text.find_first_not_of(" '\"", at + introduction.size()), text.size());
    const char before = text[start - 1];
    const std::string stops = before == '\'' || before == '"' ? std::string(1, before) : " ;,&'\"\r\n)";
    const size_t end = std::min(text.find_first_of(stops, start), text.size());
    const std::string_view value = std::string_view(text).substr(start, end - start);
    masked.append(text, done, start - done).append(value.empty() || !FindMarkers(value).empty() ? value : kMask);
    done = end;
  }
  return masked.append(text, done);
}

}  // namespace

Secrets FindSecrets(const Job& job) {
  Secrets secrets;
  for (const Stage& stage : job.stages) Collect(stage.properties, secrets);
  for (const Link& link : job.links) {
    Collect(link.source, secrets);
    Collect(link.target, secrets);
  }
  for (const Parameter& parameter : job.parameters) {
    if (parameter.kind == Parameter::Kind::kEncrypted) secrets.parameters.insert(parameter.name);
  }
  return secrets;
}

bool NamesSecret(std::string_view name) {
  std::string letters = AsciiLower(std::string(name));
  std::erase_if(letters, [](char c) { return !IsAsciiLetter(c); });
  return std::ranges::any_of(kSecretWords, [&](std::string_view word) { return letters.ends_with(word); });
}

bool IsEncrypted(std::string_view value) { return value.starts_with("{iisenc}") || value.starts_with("{dsnextenc}"); }

std::string Redact(std::string text, const std::set<std::string>& values) {
  for (const std::string& value : values) {
    if (value.size() >= kShortestSecret) text = ReplaceAll(text, value, kMask);
  }
  for (const std::string_view introduction : kIntroductions) text = MaskAfter(text, introduction);
  return text;
}

}  // namespace ddfconv::datastage
