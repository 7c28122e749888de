#include "support/shared_list.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace ddfconv {
namespace {

/// A list, and what it has to hold.
struct Version {
  SharedList<int> list;
  std::map<size_t, int> values;
};

/// Each is a changed copy of an earlier one. Places range from one leaf to several levels.
std::vector<Version> RandomVersions(uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Version> versions(1);
  while (versions.size() < 40) {
    Version next = versions[random() % versions.size()];
    const size_t places = size_t{4} << random() % 15;
    for (size_t edits = random() % 50; edits > 0; --edits) {
      const size_t place = random() % places;
      const auto held = next.values.lower_bound(place);
      if (random() % 2 == 0) {
        next.list.Set(place, next.values[place] = static_cast<int>(random() % 3));
      } else if (held != next.values.end()) {
        next.list.Erase(held->first);
        next.values.erase(held);
      }
    }
    versions.push_back(std::move(next));
  }
  return versions;
}

TEST(SharedList, ACopyKeepsItsValuesWhenOthersChange) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    for (const auto& [list, values] : RandomVersions(seed)) {
      std::vector<std::pair<size_t, int>> listed, expected(values.begin(), values.end());
      for (auto value = list.begin(); value != list.end(); ++value) listed.emplace_back(value.Place(), *value);
      ASSERT_EQ(listed, expected) << seed;
      ASSERT_EQ(list.size(), values.size()) << seed;
      for (const auto& [place, value] : values) {
        ASSERT_EQ(list.At(place), value) << seed;
        ASSERT_EQ(list.Find(place + 1) != nullptr, values.contains(place + 1)) << seed;
      }
    }
  }
}

TEST(SharedList, TellsExactlyWhereTwoListsDiffer) {
  const std::vector<Version> versions = RandomVersions(1);
  for (const Version& a : versions) {
    for (const Version& b : versions) {
      std::set<size_t> apart;
      for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        for (const auto& [place, value] : one->values) {
          if (!other->values.contains(place) || other->values.at(place) != value) apart.insert(place);
        }
      }
      ASSERT_EQ(a.list.PlacesApartFrom(b.list), std::vector(apart.begin(), apart.end()));
    }
  }
}

TEST(SharedList, AppendsPastAValueThatWasErased) {
  SharedList<int> list{7, 8};
  list.Erase(1);
  list.push_back(9);
  EXPECT_EQ(list.Places(), (std::vector<size_t>{0, 2}));
}

}  // namespace
}  // namespace ddfconv
