#include "model/solver/clauses.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <utility>

#include "model/limits.hpp"
#include "tway/errors.hpp"

namespace tway::model {

void Clauses::add(std::vector<Literal> clause) {
  std::ranges::sort(clause);
  clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
  std::erase(clause, kFalse);
  const auto opposed = [](Literal left, Literal right) { return left == negate(right); };
  if (clause.empty()) clause.push_back(kFalse);
  if (clause.front() == kTrue || std::ranges::adjacent_find(clause, opposed) != clause.end())
    return;
  literals.insert(literals.end(), clause.begin(), clause.end());
  starts.push_back(literals.size());
}

const Encoder::Ladder& Encoder::ladder(Column column) {
  const auto [at, is_new] = ladders_.try_emplace(column);
  Ladder& made = at->second;
  if (!is_new) return made;
  const std::size_t segments = constraints_.columns[column].segments.size();
  made.from.push_back(kTrue);
  for (std::size_t segment = 0; segment < segments; ++segment) {
    const Literal here = made.from.back();
    const Literal later = segment + 1 < segments ? clauses.new_variable() : kFalse;
    clauses.add({negate(later), here});
    made.from.push_back(later);
    made.within.push_back(conjunction({here, negate(later)}));
  }
  return made;
}

Literal Encoder::conjunction(std::vector<Literal> parts) {
  std::erase(parts, kTrue);
  if (parts.size() <= 1) return parts.empty() ? kTrue : parts.front();
  const Literal output = clauses.new_variable();
  for (Literal& part : parts) {
    clauses.add({negate(output), part});
    part = negate(part);
  }
  parts.push_back(output);
  clauses.add(std::move(parts));
  return output;
}

/// Says no unless the two are switches that match branch by branch.
bool Encoder::implies(Ref strong, Ref weak) {
  if (strong == kFalse || weak == kTrue || strong == weak) return true;
  const Gate& first = constraints_.circuit.gate(strong);
  const Gate& second = constraints_.circuit.gate(weak);
  if (first.firsts.size() != 2 || first.firsts != second.firsts || first.column != second.column) {
    return false;
  }
  const std::uint64_t key = std::uint64_t{strong} << 32 | weak;
  if (const auto known = implied_.find(key); known != implied_.end()) return known->second;
  const auto in_branch = [&](std::size_t at) {
    return implies(first.inputs[at] ^ (strong & 1U), second.inputs[at] ^ (weak & 1U));
  };
  return implied_[key] = in_branch(0) && in_branch(1);
}

Literal Encoder::encode_switch(const Gate& gate) {
  const auto& facts = constraints_.columns[gate.column];
  const Ladder& steps = ladder(gate.column);
  std::vector<std::size_t> bounds;
  bounds.reserve(gate.firsts.size() + 1);
  for (const Value first : gate.firsts) bounds.push_back(facts.segment_of(first));
  bounds.push_back(facts.segments.size());
  if (gate.inputs == std::vector{kFalse, kTrue}) return steps.from[bounds[1]];
  if (gate.inputs == std::vector{kFalse, kTrue, kFalse} && bounds[2] == bounds[1] + 1) {
    return steps.within[bounds[1]];
  }
  const Literal output = clauses.new_variable();
  for (std::size_t at = 0; at < gate.inputs.size(); ++at) {
    const Literal input = literal(gate.inputs[at]);
    const bool single = bounds[at + 1] == bounds[at] + 1;
    const Literal before = negate(single ? steps.within[bounds[at]] : steps.from[bounds[at]]);
    const Literal after = single ? kFalse : steps.from[bounds[at + 1]];
    clauses.add({before, after, negate(output), input});
    clauses.add({before, after, output, negate(input)});
  }
  // In a count or a sum one branch implies the other, so the output lies between the two whatever
  // the column holds. With that, propagation alone enforces a bound (Abío and others, 2012).
  for (std::size_t strong = 0; gate.inputs.size() == 2 && strong < 2; ++strong) {
    const Ref weak = gate.inputs[1 - strong];
    if (!implies(gate.inputs[strong], weak)) continue;
    clauses.add({negate(literal(gate.inputs[strong])), output});
    clauses.add({negate(output), literal(weak)});
  }
  return output;
}

Literal Encoder::literal(Ref ref) {
  if (is_constant(ref)) return ref;
  if (is_negated(ref)) return negate(literal(negate(ref)));
  if (const auto known = encoded_.find(ref); known != encoded_.end()) return known->second;
  const Gate& gate = constraints_.circuit.gate(ref);
  if (gate.kind == Gate::Kind::kSwitch) return encoded_[ref] = encode_switch(gate);

  std::vector<Literal> inputs;
  inputs.reserve(gate.inputs.size());
  for (const Ref input : gate.inputs) inputs.push_back(literal(input));
  if (gate.kind == Gate::Kind::kAll) return encoded_[ref] = conjunction(std::move(inputs));

  const Literal output = clauses.new_variable();
  for (const Literal flip_left : {0U, 1U}) {
    for (const Literal flip_right : {0U, 1U}) {
      clauses.add(
          {inputs[0] ^ flip_left, inputs[1] ^ flip_right, negate(output) ^ flip_left ^ flip_right});
    }
  }
  return encoded_[ref] = output;
}

void Encoder::require(Ref ref) {
  const Gate& gate = constraints_.circuit.gate(ref);
  std::vector<Literal> clause;
  if (gate.kind == Gate::Kind::kAll && is_negated(ref)) {
    clause.reserve(gate.inputs.size());
    for (const Ref input : gate.inputs) clause.push_back(negate(literal(input)));
  } else {
    clause.push_back(literal(ref));
  }
  clauses.add(std::move(clause));
}

namespace {

int external(Literal literal) {
  const int variable = static_cast<int>(literal >> 1) + 1;
  return is_negated(literal) ? -variable : variable;
}

}  // namespace

struct Sat::State : CaDiCaL::Terminator {
  bool terminate() override { return stop.stop_requested(); }

  std::stop_token stop;
  CaDiCaL::Solver solver;
};

Sat::Sat(const Clauses& clauses, std::stop_token stop) : state_(std::make_unique<State>()) {
  state_->stop = std::move(stop);
  CaDiCaL::Solver& solver = state_->solver;
  solver.set("quiet", 1);
  // Profiling reads the clock in every call.
  solver.set("profile", 0);
  // With this, CaDiCaL 3 makes variables of its own, and wants ours declared. Older ones ignore it.
  solver.set("factor", 0);
  solver.connect_terminator(state_.get());
  for (std::size_t clause = 0; clause < clauses.size(); ++clause) {
    for (const Literal literal : clauses[clause]) solver.add(external(literal));
    solver.add(0);
  }
}

Sat::~Sat() = default;

bool Sat::solve(std::span<const Literal> assumptions) {
  constexpr int kSatisfiable = 10;
  for (const Literal literal : assumptions) state_->solver.assume(external(literal));
  state_->solver.limit("conflicts", kMaxConflicts);
  const int answer = state_->solver.solve();
  if (answer != 0) return answer == kSatisfiable;
  if (state_->stop.stop_requested()) throw Interrupted();
  throw ResourceError(
      "the model's rules are too hard: the solver gave up after a million conflicts");
}

bool Sat::is_true(Literal literal) {
  return (state_->solver.val(external(literal & ~1U)) > 0) != is_negated(literal);
}

bool Sat::was_needed(Literal assumption) { return state_->solver.failed(external(assumption)); }

}  // namespace tway::model
