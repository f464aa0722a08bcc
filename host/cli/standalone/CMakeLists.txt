# Loading the C++ runtime and three libraries takes a fifth of a small job's time, so the program
# carries its own. Any C++ library left shared would load the runtime after all.
include(CheckLinkerFlag)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" TWAY_HAS_STATIC_RUNTIME)
if(NOT TWAY_HAS_STATIC_RUNTIME OR NOT TARGET pugixml::static)
  message(STATUS "libstdc++.a or libpugixml.a was not found, so tway loads shared libraries")
  return()
endif()

add_library(tway_standalone OBJECT libraries.cpp)
target_compile_options(tway_standalone PRIVATE -O2)
target_link_libraries(tway_standalone PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
target_link_libraries(tway_cli PRIVATE tway_standalone $<LINK_LIBRARY:WHOLE_ARCHIVE,pugixml::static>)
target_link_options(tway_cli PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
