#include <gmock/gmock.h>

#include "tway/errors.hpp"
#include "tway/inventory.hpp"

namespace tway {
namespace {

TEST(CheckBackends, PassesTheNamedOne) {
  const std::vector<BackendCheck> checks = check_backends({.backend = "cpu", .threads = 1});
  ASSERT_EQ(checks.size(), 1U);
  EXPECT_EQ(checks[0].problem, "");
}

TEST(CheckBackends, RefusesAnUnknownOne) {
  EXPECT_THROW(check_backends({.backend = "abacus"}), InputError);
}

}  // namespace
}  // namespace tway
