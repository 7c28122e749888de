#include <gmock/gmock.h>

#include "config/setting.h"
#include "ddfconv/diagnostic.h"

namespace ddfconv {
namespace {

TEST(Toml, WhatItsLibraryTakesToBeImpossibleIsRefusedWithTheLine) {
  for (const char* text : {"[=]", "[[=", "a = [}", "a = 2024-01-31 0\n", "[outputs.é]", "größe = 1"}) {
    EXPECT_THAT([&] { ParseToml(text, "file"); }, testing::ThrowsMessage<Error>(testing::StartsWith("file:1: ")))
        << text;
  }
}

}  // namespace
}  // namespace ddfconv
