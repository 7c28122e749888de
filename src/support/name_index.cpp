#include "support/name_index.h"

#include <algorithm>
#include <bit>

#include "support/text.h"

namespace ddfconv {
namespace {

constexpr size_t kFewestBuckets = 16;

/// FNV-1a, blind to the bit by which ASCII's cases differ.
NameKey Hash(std::string_view text) {
  uint32_t hash = 0x811c9dc5;
  for (const char c : text) hash = (hash ^ (static_cast<unsigned char>(c) | 0x20)) * 0x01000193;
  return static_cast<NameKey>(hash ^ (hash >> 16));
}

}  // namespace

NameKey KeyOfName(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return (c & 0x80) == 0; }) ? Hash(name) : Hash(Lower(name));
}

NameIndex::NameIndex(size_t expected) : lasts_(std::bit_ceil(expected + kFewestBuckets), kNone) {
  entries_.reserve(lasts_.size());
}

void NameIndex::Grow() {
  lasts_.assign(std::max(kFewestBuckets, 2 * lasts_.size()), kNone);
  entries_.reserve(lasts_.size());
  for (size_t entry = 0; entry < entries_.size(); ++entry) Link(entry);
}

}  // namespace ddfconv
