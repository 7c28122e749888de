#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <vector>

namespace ddfconv {

/// A list whose copies share all that they have not changed, and can tell how they differ without reading the rest.
/// A value keeps its place when others are erased, so places may have gaps.
template <class Value>
class SharedList {
 public:
  class Iterator;

  SharedList() = default;
  SharedList(std::initializer_list<Value> values) : SharedList(std::vector(values)) {}
  SharedList(const std::vector<Value>& values) { Append(values); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {}; }
  std::vector<Value> Values() const { return {begin(), end()}; }

  /// Null at a gap.
  const Value* Find(size_t place) const {
    const Leaf* leaf = LeafOf(place);
    return leaf != nullptr && (leaf->held >> place % kWidth & 1) != 0 ? &leaf->values[place % kWidth] : nullptr;
  }
  const Value& At(size_t place) const { return LeafOf(place)->values[place % kWidth]; }

  /// Calls `visit(place, own, others)` in order wherever the lists differ. A value is null at a gap.
  template <class Visit>
  void ForEachDifference(const SharedList& other, const Visit& visit) const {
    Compare({root_.get(), shift_}, {other.root_.get(), other.shift_}, std::max(shift_, other.shift_), 0, visit);
  }
  std::vector<size_t> PlacesApartFrom(const SharedList& other) const {
    std::vector<size_t> places;
    places.reserve(kWidth);
    ForEachDifference(other, [&](size_t place, const Value*, const Value*) { places.push_back(place); });
    return places;
  }
  std::vector<size_t> Places() const { return PlacesApartFrom({}); }
  /// Its values but for those that the other list has at the same places.
  std::vector<Value> Beyond(const SharedList& other) const {
    std::vector<Value> values;
    values.reserve(kWidth);
    ForEachDifference(other, [&](size_t, const Value* own, const Value*) {
      if (own != nullptr) values.push_back(*own);
    });
    return values;
  }
  /// Past all places that it has used.
  size_t NextPlace() const { return next_place_; }

  void push_back(const Value& value) { Set(next_place_, value); }
  void Append(const std::vector<Value>& values) {
    for (const Value& value : values) push_back(value);
  }

  void Set(size_t place, const Value& value) {
    const Value* former = Find(place);
    if (former != nullptr && *former == value) return;
    if (former == nullptr) ++size_;
    next_place_ = std::max(next_place_, place + 1);
    for (; place >> shift_ >= kWidth; shift_ += kBits) {
      if (root_) root_ = std::make_shared<Branch>(Branch{{1}, {std::move(root_)}});
    }
    Put(root_, shift_, place, &value);
  }

  void Erase(size_t place) {
    if (Find(place) == nullptr) return;
    --size_;
    Put(root_, shift_, place, nullptr);
  }

 private:
  // A tree in which each level takes so many bits of a place. No part of it is empty.
  static constexpr int kBits = 5;
  static constexpr size_t kWidth = size_t{1} << kBits;

  struct Tree {
    uint32_t held = 0;  // a bit for each value or child
  };
  struct Leaf : Tree {
    std::array<Value, kWidth> values;
  };
  struct Branch : Tree {
    std::array<std::shared_ptr<Tree>, kWidth> children;
  };

  /// A tree with the level of its root. At the levels above, it is its own first child.
  struct Part {
    const Tree* tree;
    int shift;

    uint32_t Held(int level) const { return tree == nullptr ? 0 : level > shift ? 1 : tree->held; }
    Part Child(int level, size_t i) const {
      if ((Held(level) >> i & 1) == 0) return {nullptr, 0};
      return level > shift ? *this : Part{static_cast<const Branch*>(tree)->children[i].get(), shift - kBits};
    }
  };

  const Leaf* LeafOf(size_t place) const {
    const Tree* tree = place < next_place_ ? root_.get() : nullptr;
    for (int shift = shift_; shift > 0 && tree != nullptr; shift -= kBits)
      tree = static_cast<const Branch*>(tree)->children[(place >> shift) % kWidth].get();
    return static_cast<const Leaf*>(tree);
  }

  template <class Visit>
  static void Compare(Part a, Part b, int level, size_t first, const Visit& visit) {
    if (a.tree == b.tree) return;
    const uint32_t in_a = a.Held(level), in_b = b.Held(level);
    for (uint32_t left = in_a | in_b; left != 0; left &= left - 1) {
      const size_t i = std::countr_zero(left);
      if (level > 0) {
        Compare(a.Child(level, i), b.Child(level, i), level - kBits, first + (i << level), visit);
        continue;
      }
      const Value* own = (in_a >> i & 1) != 0 ? &static_cast<const Leaf*>(a.tree)->values[i] : nullptr;
      const Value* others = (in_b >> i & 1) != 0 ? &static_cast<const Leaf*>(b.tree)->values[i] : nullptr;
      if (own == nullptr || others == nullptr || *own != *others) visit(first + i, own, others);
    }
  }

  template <class Kind>
  static Kind& Unshared(std::shared_ptr<Tree>& tree) {
    if (tree.use_count() != 1)
      tree = tree ? std::make_shared<Kind>(static_cast<Kind&>(*tree)) : std::make_shared<Kind>();
    return static_cast<Kind&>(*tree);
  }

  /// Erases where the value is null.
  static void Put(std::shared_ptr<Tree>& tree, int shift, size_t place, const Value* value) {
    const size_t i = (place >> shift) % kWidth;
    bool is_held = value != nullptr;
    if (shift > 0) {
      std::shared_ptr<Tree>& child = Unshared<Branch>(tree).children[i];
      Put(child, shift - kBits, place, value);
      is_held = child != nullptr;
    } else {
      Unshared<Leaf>(tree).values[i] = is_held ? *value : Value{};
    }
    tree->held = (tree->held & ~(uint32_t{1} << i)) | uint32_t{is_held} << i;
    if (tree->held == 0) tree.reset();
  }

  std::shared_ptr<Tree> root_;
  int shift_ = 0;  // of a place, for the root
  size_t size_ = 0;
  size_t next_place_ = 0;
};

template <class Value>
class SharedList<Value>::Iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = Value;
  using difference_type = std::ptrdiff_t;
  using pointer = const Value*;
  using reference = const Value&;

  Iterator() = default;
  Iterator(const SharedList& list, size_t first) : list_(&list), first_(first) {
    while (first_ < list.next_place_ && (leaf_ = list.LeafOf(first_)) == nullptr) first_ += kWidth;
    if (leaf_ != nullptr) left_ = leaf_->held;
  }

  size_t Place() const { return first_ + std::countr_zero(left_); }
  const Value& operator*() const { return leaf_->values[std::countr_zero(left_)]; }
  bool operator==(const Iterator& other) const { return left_ == other.left_ && leaf_ == other.leaf_; }

  Iterator& operator++() {
    left_ &= left_ - 1;
    return left_ != 0 ? *this : *this = {*list_, first_ + kWidth};
  }
  Iterator operator++(int) {
    const Iterator before = *this;
    ++*this;
    return before;
  }

 private:
  const SharedList* list_ = nullptr;
  const Leaf* leaf_ = nullptr;
  size_t first_ = 0;   // the leaf's first place
  uint32_t left_ = 0;  // its values from this one on
};

}  // namespace ddfconv
