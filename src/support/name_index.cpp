#include "support/name_index.h"

#include <algorithm>
#include <bit>

#include "support/text.h"

namespace ddfconv {
namespace {

constexpr size_t kFewestBuckets = 16;

/// Blind to the bit by which ASCII's cases differ. `bits` gathers all that the text's bytes have.
NameKey Hash(std::string_view text, unsigned& bits) {
  uint64_t hash = 0;
  for (const unsigned char c : text) {
    hash = hash * 129 + (c | 0x20);
    bits |= c;
  }
  return static_cast<NameKey>(hash * 0x9E3779B97F4A7C15 >> 32);
}

}  // namespace

NameKey KeyOfName(std::string_view name) {
  unsigned bits = 0;
  const NameKey key = Hash(name, bits);
  return bits < 0x80 ? key : Hash(Lower(name), bits);
}

NameIndex::NameIndex(size_t expected) : lasts_(std::bit_ceil(expected + kFewestBuckets), kNone) {
  entries_.reserve(lasts_.size());
}

void NameIndex::Remove(NameKey key, size_t position) {
  for (uint32_t* link = &lasts_[BucketOf(key)]; *link != kNone; link = &entries_[*link].earlier) {
    Entry& entry = entries_[*link];
    if (entry.key != key || entry.position != position) continue;
    entry.position = kNone;
    *link = entry.earlier;
    return;
  }
}

void NameIndex::Grow() {
  lasts_.assign(std::max(kFewestBuckets, 2 * lasts_.size()), kNone);
  entries_.reserve(lasts_.size());
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    if (entries_[entry].position != kNone) Link(entry);
  }
}

}  // namespace ddfconv
