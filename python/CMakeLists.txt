# What the wheel holds beside python/tway: the library once, and the module and program that load it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
set(nanobind_DIR ${nanobind_folder} CACHE PATH "Follows the interpreter" FORCE)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_link_options($<$<CONFIG:Release>:-s>)

add_library(tway_wheel SHARED ../host/include/tway/tway.hpp)
set_target_properties(tway_wheel PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(tway_wheel PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,tway>)
# Another package in the process may bring its own copy of these.
target_link_options(tway_wheel PRIVATE LINKER:-Bsymbolic-functions
                    LINKER:--exclude-libs=libcadical.a:libcudart_static.a)

add_executable(tway_wheel_cli ../host/cli/main.cpp $<TARGET_OBJECTS:tway_commands>)
set_target_properties(tway_wheel_cli PROPERTIES OUTPUT_NAME tway)
target_link_libraries(tway_wheel_cli PRIVATE tway_wheel tway_internal)

# The time goes into the library, and templates are slow to optimize.
add_compile_options(-Og)
# nanobind has the stable ABI from Python 3.12.
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_core PRIVATE ../host/include ../host)
target_link_libraries(_core PRIVATE tway_wheel)
get_directory_property(nanobind_library BUILDSYSTEM_TARGETS)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w)

install(TARGETS tway_wheel tway_wheel_cli _core DESTINATION tway COMPONENT python EXCLUDE_FROM_ALL)
