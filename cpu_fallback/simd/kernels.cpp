// Compiled once for each instruction set, into the namespace that TWAY_ISA names.
#include "cpu_fallback/simd/look_up.hpp"
#include "cpu_fallback/simd/mark.hpp"
#include "cpu_fallback/simd/mark_chunk.hpp"
#include "cpu_fallback/simd/select.hpp"
#include "cpu_fallback/simd/update.hpp"

namespace tway::cpu::TWAY_ISA {

extern const Kernels kKernels{.name = TWAY_ISA_NAME,
                              .fast_pack = kFastPack,
                              .slows_clock = false,
                              .sign = sign,
                              .score = count_uncovered<false>,
                              .cover = count_uncovered<true>,
                              .cover_chunk = cover_chunk,
                              .list = list,
                              .tabulate = tabulate,
                              .match = match,
                              .filter = filter,
                              .population = population,
                              .plan_packing = plan_packing,
                              .pack = pack,
                              .update = update,
                              .charge = charge,
                              .look_up = look_up};

}  // namespace tway::cpu::TWAY_ISA
