#include "cpu_fallback/updater.hpp"

#include "cpu_fallback/cost_model.hpp"

namespace tway::cpu {
namespace {

std::size_t list_capacity(const Plan& plan) {
  std::uint64_t most = 0;
  for (const Grid& grid : plan.layout.grids) most = std::max(most, grid.sets);
  return std::min<std::uint64_t>(most, FreshList::kCapacity) + FreshList::kSlack;
}

std::size_t most_tails_in_a_slice(const Plan& plan) {
  std::size_t most = 0;
  for (const auto& share : plan.shares) {
    for (const Slice& slice : share)
      most = std::max<std::size_t>(most, slice.end_tail - slice.first_tail);
  }
  return most;
}

}  // namespace

Updater::Pending::Pending(std::size_t capacity)
    : entries(scratch<std::uint32_t>(capacity)),
      heads(scratch<std::uint64_t>(capacity)),
      list{entries.get(), 0, heads.get(), 0, false} {}

Updater::Updater(const Plan& plan, Bitmaps& bitmaps, int thread, const CandidateIndex& index)
    : plan_(plan),
      bitmaps_(bitmaps),
      signer_(bitmaps.signer(thread)),
      index_(index),
      tallies_(plan.grids.size() + plan.space.layers.size() + kLineWords),
      common_(list_capacity(plan)),
      own_(list_capacity(plan)) {
  const std::size_t width = plan.space.value_counts.size();
  const std::size_t lines = index.lines();
  agree_by_column_.resize(width + kLineWords);
  agree_.resize(width + kLineWords);
  packed_.resize(width + kLineWords);
  matches_ = scratch<Line>(width * lines);
  affected_ = scratch<Line>(lines);
  affected_by_lead_ = scratch<Line>(width * lines);
  moves_ = scratch<PackedWord>(lines * kLineWords);
  packed_slots_ = scratch<std::uint32_t>(lines * kLineBits + FreshList::kSlack);
  packed_lines_ = scratch<Line>(width * lines);
  masks_ = scratch<Line>(width + most_tails_in_a_slice(plan) + 1);
  head_offsets_ = scratch<std::uint16_t>(list_capacity(plan));
}

void Updater::start(const Value* pick, std::span<const GridStep> steps, engine::Score* scores) {
  pick_ = pick;
  steps_ = steps;
  scores_ = scores;
  signer_.start(pick);
  std::ranges::fill(agree_by_column_, nullptr);
  affected_grid_ = nullptr;
}

void Updater::find_agreeing(const GridView& view) {
  for (std::uint32_t place = 0; place < view.place_count; ++place) {
    const Column column = view.columns[place];
    if (agree_by_column_[column] == nullptr) {
      agree_by_column_[column] =
          index_.holders(plan_.kernels, column, pick_[column], &matches_[column * index_.lines()]);
    }
    agree_[place] = agree_by_column_[column];
  }
}

void Updater::find_affected(std::uint32_t grid_index) {
  const GridView& view = plan_.grids[grid_index];
  if (affected_grid_ == &view) return;
  affected_grid_ = &view;
  const Grid& grid = plan_.layout.grids[grid_index];
  const std::size_t lines = index_.lines();
  find_agreeing(view);
  std::copy_n(index_.present(), lines, affected_.get());
  // The highest lead has choose / free_count of the sets, and each lower one fewer.
  first_lead_ = grid.free_count;
  double fresh =
      steps_[grid_index].listed * static_cast<double>(grid.sets) * grid.choose / first_lead_;
  while (first_lead_ >= grid.choose &&
         may_update_by_lead(fresh, first_lead_, static_cast<double>(lines), plan_.tuning)) {
    --first_lead_;
    fresh *= static_cast<double>(first_lead_ + 1 - grid.choose) / std::max(first_lead_, 1U);
  }
  plan_.kernels.filter(agree_.data(), grid.free_count, view.place_count, grid.choose, lines,
                       affected_.get(), first_lead_, affected_by_lead_.get());
  affected_count_ = plan_.kernels.population(affected_.get(), lines);
}

bool Updater::deserves_own_update(const Slice& slice) {
  const double fresh = steps_[slice.grid].listed * static_cast<double>(slice.sets);
  const auto lines = static_cast<double>(index_.lines());
  if (slice.lead == kNoLead || !may_update_by_lead(fresh, slice.lead + 1, lines, plan_.tuning)) {
    return false;
  }
  find_affected(slice.grid);
  if (slice.lead < first_lead_) return false;
  lead_count_ =
      plan_.kernels.population(&affected_by_lead_[slice.lead * index_.lines()], index_.lines());
  return prefer_update_by_lead(
      {.combinations = fresh,
       .heads = std::min(fresh, static_cast<double>(slice.end_head - slice.first_head)),
       .tails = static_cast<double>(slice.end_tail - slice.first_tail),
       .columns = slice.lead + 1.0,
       .lines = lines,
       .affected = static_cast<double>(lead_count_),
       .fast_pack = plan_.kernels.fast_pack},
      static_cast<double>(affected_count_), plan_.tuning);
}

void Updater::mark(const Slice& slice) {
  const GridView& grid = plan_.grids[slice.grid];
  const GridStep& step = steps_[slice.grid];
  if (step.weight == 0) {
    tallies_[slice.grid] += plan_.kernels.cover(grid, slice, signer_.in(grid), bitmaps_.words());
    return;
  }
  if (step.table != nullptr) {
    // The first strip stands for all, so that no two threads write one word of the table.
    if (slice.first_line > 0) return;
    Slice whole = slice;
    whole.end_line = plan_.layout.grids[slice.grid].line_tails.size();
    tallies_[slice.grid] +=
        plan_.kernels.tabulate(grid, whole, signer_.in(grid), bitmaps_.words(), *step.table);
    return;
  }
  if (common_.span.grid != slice.grid || common_.span.first_line != slice.first_line)
    update_common();
  // Exactly one slice of a grid starts at its first bit.
  if (step.inverted && slice.first_head == 0 && slice.first_line == 0) charge(slice.grid);
  const bool own = deserves_own_update(slice);
  Pending& pending = own ? own_ : common_;
  pending.list.inverted = step.inverted;
  for (std::uint64_t head = slice.first_head; head < slice.end_head;) {
    if (pending.list.size == 0) pending.span = slice;
    pending.span.end_tail = std::max(pending.span.end_tail, slice.end_tail);
    pending.span.lead = std::max(pending.span.lead, slice.lead);
    head = plan_.kernels.list(grid, slice, signer_.in(grid), bitmaps_.words(), head, pending.list);
    if (own) {
      update(own_, &affected_by_lead_[slice.lead * index_.lines()], lead_count_);
    } else if (head < slice.end_head) {
      update_common();
    }
  }
}

void Updater::look_up(int part, int parts) {
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const GridStep& step = steps_[index];
    if (step.table == nullptr) continue;
    const Grid& grid = plan_.layout.grids[index];
    find_agreeing(plan_.grids[index]);
    tallies_[plan_.grids.size() + grid.layer] +=
        plan_.kernels.look_up(*step.table, {.agree = agree_.data(),
                                            .place_count = plan_.grids[index].place_count,
                                            .present = index_.present(),
                                            .first_line = index_.lines() * part / parts,
                                            .end_line = index_.lines() * (part + 1) / parts,
                                            .weight = step.weight,
                                            .scores = scores_});
  }
}

void Updater::charge(std::uint32_t grid_index) {
  const Grid& grid = plan_.layout.grids[grid_index];
  const auto is_set = [&](Column column) { return pick_[column] != kUnset; };
  const std::span columns = grid.columns;
  if (!std::ranges::all_of(columns.subspan(grid.free_count), is_set)) return;
  tallies_[grid_index] +=
      grid.sets_within[std::ranges::count_if(columns.first(grid.free_count), is_set)];
  find_affected(grid_index);
  tallies_[plan_.grids.size() + grid.layer] +=
      plan_.kernels.charge(counting_of(grid_index, affected_.get()), grid.sets_within.data());
}

Counting Updater::counting_of(std::uint32_t grid_index, const Line* affected) const {
  const std::uint32_t free_count = plan_.layout.grids[grid_index].free_count;
  return {.agree = agree_.data(),
          .free_used = free_count,
          .first_fixed = free_count,
          .affected = affected,
          .lines = index_.lines(),
          .weight = steps_[grid_index].weight,
          .scores = scores_,
          .scratch = masks_.get(),
          .head_offsets = head_offsets_.get()};
}

void Updater::update_common() {
  if (common_.list.size == 0) return;
  find_affected(common_.span.grid);
  update(common_, affected_.get(), affected_count_);
}

std::size_t Updater::pack(const Line* affected, const Counting& counting,
                          std::uint32_t place_count) {
  const Kernels& kernels = plan_.kernels;
  const std::uint32_t moves =
      kernels.plan_packing(affected, index_.lines(), moves_.get(), packed_slots_.get());
  const std::size_t lines = moves_[moves - 1].to / kLineBits + 1;
  const auto pack_places = [&](std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t place = first; place < end; ++place) {
      packed_[place] = &packed_lines_[place * lines];
    }
    kernels.pack(moves_.get(), moves, &agree_[first], &packed_[first], end - first);
  };
  pack_places(0, counting.free_used);
  pack_places(counting.first_fixed, place_count);
  return lines;
}

void Updater::update(Pending& pending, const Line* affected, std::uint64_t affected_count) {
  const Slice& span = pending.span;
  const Grid& grid = plan_.layout.grids[span.grid];
  const std::uint64_t sign = pending.list.inverted ? -1 : 1;
  tallies_[span.grid] += sign * pending.list.size;
  if (pending.list.size > 0 && affected_count > 0) {
    Counting counting = counting_of(span.grid, affected);
    counting.fresh = &pending.list;
    counting.first_tail = span.first_tail;
    counting.end_tail = span.end_tail;
    counting.free_used = std::min(span.lead + 1U, grid.free_count);
    counting.weight *= sign;
    if (prefer_packing({.combinations = static_cast<double>(pending.list.size),
                        .heads = static_cast<double>(pending.list.head_count),
                        .tails = static_cast<double>(span.end_tail - span.first_tail),
                        .columns = static_cast<double>(counting.free_used),
                        .lines = static_cast<double>(counting.lines),
                        .affected = static_cast<double>(affected_count),
                        .fast_pack = plan_.kernels.fast_pack},
                       plan_.tuning)) {
      counting.lines = pack(affected, counting, grid.columns.size());
      counting.agree = packed_.data();
      counting.slots = packed_slots_.get();
    }
    tallies_[plan_.grids.size() + grid.layer] +=
        sign * plan_.kernels.update(plan_.grids[span.grid], counting);
  }
  pending.list.size = pending.list.head_count = 0;
}

}  // namespace tway::cpu
