find_package(GTest REQUIRED)
# The oracle for regular expressions. Only the tests link it.
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(PostgreSQL REQUIRED)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
list(FILTER harness_sources EXCLUDE REGEX "_test.cpp$")
add_library(harness STATIC ${harness_sources})
target_include_directories(harness PUBLIC .)
set_property(SOURCE harness/transcript.cpp PROPERTY COMPILE_DEFINITIONS DDFCONV_PROGRAM_FOLDER="${PROJECT_BINARY_DIR}")
# Optimising the tests would double their build time, and their run time is spent in the engines.
target_compile_options(harness PUBLIC -O0)
target_link_libraries(harness PUBLIC ddfconv_library GTest::gmock PostgreSQL::PostgreSQL)

add_executable(floor benchmarks/floor.cpp)
target_link_libraries(floor PRIVATE nlohmann_json::nlohmann_json PkgConfig::libzip)
file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
list(FILTER benchmark_sources EXCLUDE REGEX "/floor.cpp$")
add_executable(benchmark ${benchmark_sources})
add_dependencies(benchmark ddfconv floor)
target_compile_definitions(benchmark PRIVATE DDFCONV_PROGRAM="$<TARGET_FILE:ddfconv>" DDFCONV_FLOOR="$<TARGET_FILE:floor>"
                                             DDFCONV_DESIGNS="${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/designs")
target_link_libraries(benchmark PRIVATE harness)
# The library comes first, or the linker would give it the harness's unoptimised copies of the templates that both use.
target_link_options(benchmark PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:ddfconv_library>,--no-whole-archive")

# Every build compiles the fuzzer, but only a sanitized one can link it.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_objects OBJECT ${fuzz_sources})
target_link_libraries(fuzz_objects PUBLIC harness)
if(DDFCONV_SANITIZE)
  target_compile_options(fuzz_objects PRIVATE -fno-sanitize=all)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_objects -fsanitize=fuzzer)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(ddfconv_tests ${test_sources})
add_dependencies(ddfconv_tests ddfconv)
target_link_libraries(ddfconv_tests PRIVATE harness GTest::gmock_main ICU::i18n ICU::uc)
add_test(NAME ddfconv_tests COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-postgres $<TARGET_FILE:ddfconv_tests>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
