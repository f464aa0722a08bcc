// From an opcode's name and modifiers to an Op.
#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "kernels/ptx/program.hpp"

namespace tway::ptx {
namespace {

/// An opcode without its types and state space must be here, so no modifier is ever overlooked.
const std::map<std::string, Op, std::less<>>& known_opcodes() {
  using enum Op;
  // clang-format off
  static const std::map<std::string, Op, std::less<>> known{
      {"mov", kMove}, {"cvt", kConvert}, {"cvta", kMove}, {"cvta.to", kMove}, {"selp", kSelect},
      {"add", kAdd}, {"sub", kSubtract}, {"neg", kNegate}, {"mul.lo", kMultiply},
      {"mul.wide", kMultiply}, {"mul.hi", kMultiplyHigh}, {"mad.lo", kMultiplyAdd},
      {"div", kDivide}, {"rem", kRemainder}, {"min", kMin}, {"max", kMax},
      {"and", kAnd}, {"or", kOr}, {"xor", kXor}, {"not", kNot},
      {"shl", kShiftLeft}, {"shr", kShiftRight}, {"shf.l.wrap", kFunnelLeft},
      {"popc", kCountOnes}, {"clz", kLeadingZeros}, {"bfind.shiftamt", kShiftToTop},
      {"brev", kReverse}, {"bfi", kInsertField},
      {"setp.eq", kEqual}, {"setp.ne", kUnequal}, {"setp.lt", kLess}, {"setp.le", kLessOrEqual},
      {"setp.gt", kGreater}, {"setp.ge", kGreaterOrEqual},
      {"ld", kLoad}, {"ld.acquire.gpu", kLoad}, {"ld.relaxed.gpu", kLoad}, {"ld.volatile", kLoad},
      {"ld.ca", kLoad}, {"ld.nc", kLoad},
      {"st", kStore}, {"st.release.gpu", kStore}, {"st.relaxed.gpu", kStore}, {"st.volatile", kStore},
      {"atom.add", kAtomicAdd}, {"atom.or", kAtomicOr}, {"atom.min", kAtomicMin},
      {"shfl.sync.up", kShuffleUp}, {"shfl.sync.down", kShuffleDown},
      {"shfl.sync.bfly", kShuffleXor}, {"shfl.sync.idx", kShuffleIndex},
      {"vote.sync.ballot", kBallot}, {"vote.sync.any", kAny}, {"vote.sync.all", kAll},
      {"bar.warp.sync", kWarpBarrier}, {"bar.sync", kBlockBarrier},
      {"membar.gl", kFence}, {"membar.cta", kNothing}, {"nanosleep", kNothing},
      {"bra", kBranch}, {"bra.uni", kBranch}, {"ret", kReturn}};
  // clang-format on
  return known;
}

/// Such as 32 for "s32", or 0 if the word is no integer type.
unsigned width_of(std::string_view word) {
  if (word == "pred") return 1;
  if (word.find_first_of("usb") != 0) return 0;
  return static_cast<unsigned>(text::parse_whole(word.substr(1)).value_or(0));
}

unsigned count_results(const Instruction& instruction, bool is_vote) {
  const auto operands = static_cast<unsigned>(instruction.operands.size());
  if (instruction.op == Op::kLoad) return operands;
  if (instruction.op == Op::kUnpack) return operands - 1;
  if (instruction.op == Op::kStore || instruction.op >= Op::kWarpBarrier) return 0;
  // A shuffle has four sources, and may also say whether its lane was in range.
  return is_collective(instruction.op) && !is_vote ? operands - 4 : 1;
}

}  // namespace

void decode(std::string_view opcode, int braced, Instruction& instruction) {
  std::string name;
  unsigned types = 0;
  for (const std::string_view word : text::split(opcode, '.')) {
    if (const unsigned bits = width_of(word); bits > 0) {
      if (types++ == 0) instruction.result_bits = bits;
      instruction.bits = bits;
      instruction.is_signed = word.front() == 's';
    } else if (word == "global") {
      instruction.space = StateSpace::kGlobal;
    } else if (word == "shared") {
      instruction.space = StateSpace::kShared;
    } else if (word == "param") {
      instruction.space = StateSpace::kParameter;
    } else if (word != "v2" && word != "v4") {
      name += (name.empty() ? "" : ".") + std::string(word);
    }
  }
  const auto found = known_opcodes().find(name);
  const bool shared = instruction.space == StateSpace::kShared;
  if (found == known_opcodes().end() || (name == "cvta.to" && shared)) {
    throw Fault("the PTX runner does not know " + std::string(opcode));
  }
  instruction.op = found->second;
  if (name == "cvta" && shared) instruction.op = Op::kSharedToGeneric;
  if (name == "mov" && braced >= 0) instruction.op = braced == 0 ? Op::kUnpack : Op::kPack;
  if (name == "mul.wide") instruction.result_bits *= 2;
  instruction.results = count_results(instruction, name.starts_with("vote"));
}

}  // namespace tway::ptx
