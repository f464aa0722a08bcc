tway_add_folder(simd)

function(tway_add_instruction_set name xsimd_arch)
  string(TOUPPER ${name} upper)
  add_library(tway_${name} OBJECT simd/kernels.cpp)
  set_target_properties(tway_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(tway_${name} PRIVATE ${ARGN} $<$<CONFIG:Edit>:-O3> $<$<CONFIG:Sanitize>:-O1>)
  target_compile_definitions(tway_${name} PRIVATE
    TWAY_ISA=${name} TWAY_ISA_${upper} TWAY_ISA_NAME="${name}" TWAY_XSIMD_ARCH=${xsimd_arch})
  target_link_libraries(tway_${name} PRIVATE tway_internal xsimd)
  target_sources(tway PRIVATE $<TARGET_OBJECTS:tway_${name}>)
endfunction()

tway_add_instruction_set(scalar none -fno-tree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  tway_add_instruction_set(sse2 sse2)
  tway_add_instruction_set(avx2 avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mbmi -mbmi2 -mpopcnt
    # g++ 12 warns about its own intrinsics (GCC bug 105593).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized>)
  tway_add_instruction_set(avx512 avx512bw ${avx512})
  # xsimd 14 accepts VBMI2 only together with IFMA and VBMI.
  tway_add_instruction_set(avx512vbmi2 avx512bw ${avx512} -DTWAY_ISA_AVX512
    -mavx512vbmi2 -mavx512ifma -mavx512vbmi -mavx512vpopcntdq)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  tway_add_instruction_set(neon neon64)
endif()
