# Everything but main(), so that tway-mpi can offer the same commands.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tway_commands STATIC ${sources})
# No time is spent here, and CLI11 is slow to optimize.
target_compile_options(tway_commands PRIVATE $<IF:$<CONFIG:Sanitize,Edit>,-O0,-O1>)
target_link_libraries(tway_commands PUBLIC tway tway_internal PRIVATE CLI11::CLI11)

add_executable(tway_cli main.cpp)
set_target_properties(tway_cli PROPERTIES OUTPUT_NAME tway)
target_link_libraries(tway_cli PRIVATE tway_commands)
if(TWAY_STANDALONE)
  set_target_properties(tway_cli PROPERTIES TWAY_STANDALONE ON)
  target_link_options(tway_cli PRIVATE -static-libstdc++ -static-libgcc)
endif()
if(TWAY_MPI)
  add_subdirectory(mpi)
endif()
