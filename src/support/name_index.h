#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ddfconv {

/// A hash of a name that is the same in any case.
enum class NameKey : uint32_t {};
NameKey KeyOfName(std::string_view name);

/// Where a name may stand in a list. Every step indexes all of its columns, so unlike std::unordered_multimap this
/// allocates nothing for an entry.
class NameIndex {
 public:
  NameIndex() = default;
  explicit NameIndex(size_t expected);

  void Add(NameKey key, size_t position) {
    if (entries_.size() == lasts_.size()) Grow();
    entries_.push_back({key, static_cast<uint32_t>(position)});
    Link(entries_.size() - 1);
  }

  /// It still counts, but searches no longer pass it.
  void Remove(NameKey key, size_t position);

  size_t Size() const { return entries_.size(); }

  /// Calls `visit` with the positions of the name in any case, the latest first. Other names' may be among them.
  template <class Visit>
  void ForEach(std::string_view name, const Visit& visit) const {
    if (entries_.empty()) return;
    const NameKey key = KeyOfName(name);
    for (uint32_t at = lasts_[BucketOf(key)]; at != kNone; at = entries_[at].earlier) {
      if (entries_[at].key == key) visit(size_t{entries_[at].position});
    }
  }

  /// The earliest position of the name that passes the test.
  template <class Test>
  std::optional<size_t> Find(std::string_view name, const Test& test) const {
    std::optional<size_t> found;
    ForEach(name, [&](size_t position) {
      if (test(position)) found = position;
    });
    return found;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    NameKey key;
    uint32_t position;
    uint32_t earlier = kNone;  // in its bucket
  };

  size_t BucketOf(NameKey key) const { return static_cast<size_t>(key) & (lasts_.size() - 1); }
  void Link(size_t entry) {
    uint32_t& last = lasts_[BucketOf(entries_[entry].key)];
    entries_[entry].earlier = last;
    last = static_cast<uint32_t>(entry);
  }
  void Grow();

  std::vector<Entry> entries_;
  std::vector<uint32_t> lasts_;  // of each bucket
};

}  // namespace ddfconv
