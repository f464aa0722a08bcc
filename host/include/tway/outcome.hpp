#pragma once

#include <cstdint>
#include <optional>

namespace tway {

/// kNoVerdict stands for a cancelled or skipped run, which is no evidence. A time-out is a failure.
enum class Outcome : std::uint8_t { kPass, kFail, kNoVerdict };

/// Makes a number the outcome. A row fails beyond either bound, or if its number is NaN.
struct Threshold {
  std::optional<double> fail_above{};
  std::optional<double> fail_below{};

  [[nodiscard]] bool is_set() const { return fail_above || fail_below; }
  [[nodiscard]] Outcome judge(double number) const {
    const bool is_within =
        number <= fail_above.value_or(number) && number >= fail_below.value_or(number);
    return is_within ? Outcome::kPass : Outcome::kFail;
  }
};

}  // namespace tway
