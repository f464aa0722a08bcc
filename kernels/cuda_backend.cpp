#include "kernels/cuda_backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/counting.hpp"
#include "kernels/cuda_scorer.hpp"
#include "kernels/on_device.hpp"
#include "kernels/phases.hpp"
#include "kernels/sweeper.hpp"
#include "tway/errors.hpp"

namespace tway::cuda {
namespace {

/// Left to the driver, for kernels' code, graphs and the rounding of allocations.
constexpr std::uint64_t kReservedBytes = 256U << 20;

class CudaTracker final : public engine::Tracker {
 public:
  CudaTracker(int device, SpaceTables tables, const Card& card, const Tuning& tuning,
              const Context& context)
      : device_(device),
        throw_on_stop_([&context](const Progress&) {
          if (context.stop.stop_requested()) throw Interrupted();
          return true;
        }),
        space_(std::move(tables), card, tuning),
        covered_(space_.tables().words),
        sweeper_(space_, covered_.data()) {
    clear(covered_.data(), covered_.size());
  }

  ~CudaTracker() override { while_freeing_.emplace(device_); }

  engine::Uvcds cover(const Rows& rows) override {
    const OnDevice scope(device_);
    const RowList list = take_in(rows);
    return sweeper_.cover(list, uvcds_.data(), throw_on_stop_);
  }

  engine::Uvcds score(const Rows& rows) override {
    const OnDevice scope(device_);
    const RowList list = take_in(rows);
    sweeper_.score(list, uvcds_.data(), throw_on_stop_);
    const std::vector<Count> uvcds = download(uvcds_.data(), rows.size() * space_.view().layers);
    return {uvcds.begin(), uvcds.end()};
  }

 private:
  /// The buffers are kept between calls, since allocating takes longer than a small call.
  RowList take_in(const Rows& rows) {
    cells_.make_room(rows.cells.size());
    upload<Value>(rows.cells, cells_.data());
    uvcds_.make_room(rows.size() * space_.view().layers);
    clear(uvcds_.data(), rows.size() * space_.view().layers);
    return list_all(rows, cells_.data());
  }

  int device_;
  /// It comes before the device's memory, and so ends after it.
  std::optional<OnDevice> while_freeing_;
  GoOn throw_on_stop_;
  DeviceSpace space_;
  DeviceArray<Word> covered_;
  Sweeper sweeper_;
  DeviceArray<Value> cells_;
  DeviceArray<Count> uvcds_;
};

class CudaBackend final : public engine::Backend {
 public:
  CudaBackend(int device, const Context& context, const Tuning& tuning)
      : device_(device), context_(context), tuning_(tuning) {}

  [[nodiscard]] std::string name() const override { return "cuda"; }

  [[nodiscard]] std::uint64_t memory_needed(const engine::Space& space,
                                            std::size_t rows) const override {
    const SpaceTables tables = build_tables(space, tuning_.list_capacity);
    const std::uint64_t cells =
        base::saturating_multiply(rows, space.value_counts.size() * sizeof(Value));
    return base::saturating_add(base::saturating_add(table_bytes(tables), cells),
                                run_bytes(tables, 0, rows));
  }

  [[nodiscard]] std::uint64_t memory_available() const override {
    const OnDevice scope(device_);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "report its memory");
    const std::uint64_t usable = free - std::min<std::uint64_t>(free, kReservedBytes);
    return context_.max_memory == 0 ? usable : std::min(usable, context_.max_memory);
  }

  std::vector<engine::PhaseResult> run(const engine::Space& space, const Rows& rows,
                                       std::span<const engine::Phase> phases) override {
    const OnDevice scope(device_);
    const std::uint64_t available = memory_available();
    const DeviceSpace device_space(indexable_tables(space), card_, tuning_);
    const DeviceArray<Value> cells(rows.cells);
    const std::uint64_t shared = table_bytes(device_space.tables()) + cells.size() * sizeof(Value);
    return run_phases(device_space, list_all(rows, cells.data()), phases,
                      available - std::min(available, shared), context_);
  }

  std::unique_ptr<engine::Scorer> open_scorer(const engine::Space& space, const Rows& rows,
                                              const engine::Phase& phase,
                                              engine::Uvcds& of_chosen) override {
    const OnDevice scope(device_);
    return make_scorer(device_, DeviceSpace(indexable_tables(space), card_, tuning_), rows, phase,
                       context_, of_chosen);
  }

  std::unique_ptr<engine::Tracker> track(const engine::Space& space) override {
    const OnDevice scope(device_);
    return std::make_unique<CudaTracker>(device_, indexable_tables(space), card_, tuning_,
                                         context_);
  }

 private:
  [[nodiscard]] SpaceTables indexable_tables(const engine::Space& space) const {
    SpaceTables tables = build_tables(space, tuning_.list_capacity);
    if (tables.words == base::kTooMany) {
      throw ResourceError("there are too many combinations for a GPU; lower the strength");
    }
    return tables;
  }

  int device_;
  const Context& context_;
  Tuning tuning_;
  Card card_ = card_of(device_);
};

}  // namespace

std::unique_ptr<engine::Backend> make_backend(const Context& context, const Tuning& tuning,
                                              int device) {
  const Devices devices = find_devices(device);
  if (devices.gpus.empty()) {
    throw ResourceError(fmt::format("there is no usable GPU: {}", devices.problem));
  }
  return std::make_unique<CudaBackend>(device, context, tuning);
}

std::unique_ptr<engine::Backend> make_backend(const Context& context, int device) {
  return make_backend(context, Tuning{}, device);
}

}  // namespace tway::cuda
