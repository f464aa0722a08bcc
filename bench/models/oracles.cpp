// Whether the decision diagram pays: reads each model and generates its suite with and without it.
// Usage: oracles_bench STRENGTH MODEL...

#include <cstdio>
#include <ctime>
#include <exception>
#include <span>
#include <string>
#include <utility>

#include "base/files.hpp"
#include "formats/models/readers.hpp"
#include "tway/generate.hpp"

namespace {

/// The rows, and the CPU seconds that they took.
std::pair<tway::Rows, double> timed(tway::model::Method method, const std::string& text,
                                    int strength) {
  const tway::Context one_thread{.backend = "cpu", .threads = 1};
  const std::clock_t start = std::clock();
  const tway::Model model = tway::model::parse_model_with(method, text, "model", {}, one_thread);
  tway::Rows rows =
      tway::generate(model, {.strength = strength, .method = tway::Method::kIpog}, one_thread).rows;
  return {std::move(rows), static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 3) {
    std::fputs("usage: oracles_bench STRENGTH MODEL...\n", stderr);
    return 2;
  }
  const int strength = std::stoi(arguments[1]);
  std::puts("model\twith diagram\tsearch alone\tratio");
  for (const char* path : std::span(arguments, count).subspan(2)) {
    const std::string text = tway::files::read_text(path);
    const auto [rows, with] = timed(tway::model::Method::kBest, text, strength);
    const auto [same, without] = timed(tway::model::Method::kSearch, text, strength);
    if (rows != same) {
      std::fprintf(stderr, "%s: the two suites differ\n", path);
      return 1;
    }
    std::printf("%s\t%.3f\t%.3f\t%.2f\n", path, with, without, without / with);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
