#pragma once

#include <algorithm>
#include <vector>

namespace ddfconv {

template <class Value>
void SortAndUnique(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The values of two sorted lists, in order, and once where both have them.
template <class Value>
std::vector<Value> Merged(const std::vector<Value>& a, const std::vector<Value>& b) {
  std::vector<Value> all(a.size() + b.size());
  all.erase(std::set_union(a.begin(), a.end(), b.begin(), b.end(), all.begin()), all.end());
  return all;
}

}  // namespace ddfconv
