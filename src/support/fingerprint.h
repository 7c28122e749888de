#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace ddfconv {

/// Tells whether something has changed; it is no defence against forgery. Users commit these values, so the function
/// (64-bit FNV-1a, with the byte 0xFF after each part) can never change.
class Fingerprint {
 public:
  Fingerprint& Add(std::string_view part) {
    for (const char c : part) Mix(static_cast<unsigned char>(c));
    Mix(0xFF);
    return *this;
  }

  /// The same as adding its text.
  Fingerprint& Add(const Fingerprint& part) { return Add(std::string_view(part.Digits().data(), kDigits)); }

  std::string Text() const { return {Digits().data(), kDigits}; }

 private:
  static constexpr size_t kDigits = 16;

  std::array<char, kDigits> Digits() const {
    std::array<char, kDigits> digits{};
    for (size_t i = 0; i < kDigits; ++i) digits[kDigits - 1 - i] = "0123456789abcdef"[(hash_ >> 4 * i) & 0xF];
    return digits;
  }

  void Mix(uint64_t byte) { hash_ = (hash_ ^ byte) * 0x100000001b3; }

  uint64_t hash_ = 0xcbf29ce484222325;
};

}  // namespace ddfconv
