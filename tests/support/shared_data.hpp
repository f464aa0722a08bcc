#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace tway::testing {

inline std::filesystem::path source_path(const std::filesystem::path& relative) {
  return std::filesystem::path(TWAY_SOURCE_DIR) / relative;
}

/// The small inputs with known answers.
inline std::filesystem::path case_path(const std::filesystem::path& relative) {
  return source_path("tests/cases") / relative;
}

/// Public data sets that cannot ship with the project.
inline std::filesystem::path shared_path(const std::filesystem::path& relative) {
  return source_path("../shared/data") / relative;
}

}  // namespace tway::testing

#define SKIP_WITHOUT_SHARED_DATA()                              \
  if (!std::filesystem::exists(tway::testing::shared_path(""))) \
  GTEST_SKIP() << "the optional data in ../shared/data is absent"
