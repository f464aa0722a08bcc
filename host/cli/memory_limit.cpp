#include "cli/memory_limit.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway::cli {
namespace {

struct Resident {
  std::uint64_t code = 0;
  std::uint64_t allocated = 0;
};

Resident resident_bytes() {
  malloc_trim(0);
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::uint64_t of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  const std::uint64_t page = sysconf(_SC_PAGESIZE);
  return {of_files * page, (resident - of_files) * page};
}

}  // namespace

MemoryLimit::MemoryLimit(Context& context) : context_(context) {
  if (context_.max_memory == 0) return;
  // Left to itself, malloc raises this threshold and then keeps what is freed.
  constexpr int kSmallestMappedBlock = 128 << 10;
  mallopt(M_MMAP_THRESHOLD, kSmallestMappedBlock);
  constexpr std::uint64_t kCodeYetToLoad = 2 << 20;
  const Resident now = resident_bytes();
  allocated_at_start_ = now.allocated;
  program_ = std::min(now.code + now.allocated + kCodeYetToLoad, context_.max_memory / 2);
  context_.max_memory -= program_;
}

void MemoryLimit::charge_inputs() {
  if (allocated_at_start_ == 0) return;
  const std::uint64_t inputs =
      std::max(resident_bytes().allocated, allocated_at_start_) - allocated_at_start_;
  if (inputs >= context_.max_memory) {
    throw ResourceError(fmt::format("the input needs {} of memory, and {} is available",
                                    text::format_bytes(inputs),
                                    text::format_bytes(context_.max_memory)));
  }
  inputs_ = inputs;
  context_.max_memory -= inputs;
}

std::string MemoryLimit::explanation() const {
  if (program_ == 0) return "";
  return fmt::format(" (of --max-memory, the program takes {}{})", text::format_bytes(program_),
                     inputs_ == 0 ? "" : " and the input " + text::format_bytes(inputs_));
}

}  // namespace tway::cli
