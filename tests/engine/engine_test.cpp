#include "engine/engine.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <set>

#include "api/backends.hpp"
#include "base/counting.hpp"
#include "base/text.hpp"
#include "support/backend_properties.hpp"
#include "tway/errors.hpp"
#include "tway/inventory.hpp"

namespace tway::engine {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Random, GivesSplitMix64sKnownNumbers) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Counting, SaturatesInsteadOfWrapping) {
  EXPECT_EQ(base::binomial(91, 6), 666'563'898U);
  EXPECT_EQ(base::binomial(3, 4), 0U);
  EXPECT_EQ(base::binomial(10'000, 16), base::kTooMany);
  const Space space = full_space(std::vector<std::uint32_t>(5, 65'535), 5, 5);
  EXPECT_EQ(count_combinations(space.layers[0], space.value_counts), base::kTooMany);
}

TEST(Space, OverlappingGroupsGiveEachSetOnce) {
  constexpr unsigned kWidth = 9;
  Random random(0);
  for (int trial = 0; trial < 300; ++trial) {
    const int strength = 1 + static_cast<int>(random.below(5));
    std::vector<std::vector<Column>> groups(1 + random.below(5));
    std::set<unsigned> expected;
    for (auto& group : groups) {
      unsigned members = 0;
      for (Column column = 0; column < kWidth; ++column) {
        if (random.below(4) == 0) continue;
        group.push_back(column);
        members |= 1U << column;
      }
      for (unsigned set = members; set != 0; set = (set - 1) & members) {
        if (std::popcount(set) == strength) expected.insert(set);
      }
    }
    const Layer layer = layer_within(groups, strength);
    std::vector<unsigned> actual;
    for_each_set(layer, [&](std::span<const Column> columns) {
      actual.push_back(0);
      for (const Column column : columns) actual.back() |= 1U << column;
    });
    std::ranges::sort(actual);
    ASSERT_EQ(actual, std::vector(expected.begin(), expected.end()));
    ASSERT_EQ(count_sets(layer), expected.size());
  }
}

TEST(Sizing, ARefusalNamesTheCauseAndWhatWouldFit) {
  const std::vector<std::string> names{"Os", "Serial", "Disk", "Stamp"};
  const auto size = [&](int strength) {
    require_fit(full_space({2, 30'000, 2, 9'000}, 1, strength), 100, names,
                api::with_backends({.max_memory = 20 << 20}));
  };
  EXPECT_THAT([&] { size(3); },
              ThrowsMessage<ResourceError>(AllOf(HasSubstr("strength 3 needs"),
                                                 HasSubstr("20.0 MB is available"),
                                                 HasSubstr("Serial (30000), Stamp (9000);"),
                                                 HasSubstr("highest strength that fits is 1"))));
  EXPECT_NO_THROW(size(1));
}

TEST(Sizing, RefusesWhatCannotEvenBeCounted) {
  EXPECT_THAT(
      [] {
        require_fit(full_space(std::vector<std::uint32_t>(10'000, 9), 1, 16), 10, {},
                    api::with_backends({}));
      },
      ThrowsMessage<ResourceError>(HasSubstr("more than 16 EB")));
  EXPECT_THAT(
      [] {
        require_fit(full_space(std::vector<std::uint32_t>(17, 1), 1, 17), 1, {},
                    api::with_backends({}));
      },
      ThrowsMessage<ResourceError>(HasSubstr("above the limit of 16")));
}

TEST(Backends, EveryListedOneOpensAndAnUnknownOneIsNamed) {
  for (const std::string& name : take_inventory().backends) {
    const Context context = api::with_backends({.backend = name});
    const Space space = full_space({2, 2}, 1, 2);
    EXPECT_EQ(open_backend({space}, context)->name(), name);
  }
  EXPECT_THAT([] { check_backend({.backend = "cpu:mmx"}); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("cpu:mmx"), HasSubstr("cpu:scalar"))));
}

TEST(Machine, FormatsBytes) {
  EXPECT_EQ(text::format_bytes(900), "900 bytes");
  EXPECT_EQ(text::format_bytes(std::uint64_t{3} << 29), "1.5 GB");
}

}  // namespace
}  // namespace tway::engine
