find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

# The tests link the objects themselves, to reach the planner and the tuning, and find routines by name with dlsym.
add_library(test_support OBJECT support/matrix.cpp support/operands.cpp support/calls.cpp
            models/level1.cpp models/level2.cpp models/level3.cpp models/lapack.cpp)
target_link_libraries(test_support PUBLIC hpcblas_options GTest::gtest Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(test_support PUBLIC ${generated}/include)
target_compile_options(test_support PUBLIC -O1 -ffp-contract=off)

function(add_test_program name)
  add_executable(${name} ${ARGN} ${objects})
  target_link_libraries(${name} PRIVATE test_support)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

add_test_program(numerics_tests numerics_main.cpp properties_test.cpp gemm_test.cpp corners_test.cpp
                 extensions_test.cpp planning_test.cpp stress_test.cpp)
foreach(set IN LISTS kernel_sets)
  add_test(NAME numerics.${set} COMMAND numerics_tests --gtest_brief=1)
  set_tests_properties(numerics.${set} PROPERTIES ENVIRONMENT HPCBLAS_ARCH=${set} SKIP_RETURN_CODE 77)
endforeach()

# The rest need other programs for this machine, or measure memory and stacks, which a sanitizer changes.
if(CMAKE_CROSSCOMPILING OR HPCBLAS_SANITIZE)
  return()
endif()

find_library(OPENBLAS_LIBRARY NAMES libopenblas.so.0 openblas REQUIRED)
target_sources(numerics_tests PRIVATE openblas_test.cpp)
set_source_files_properties(openblas_test.cpp PROPERTIES COMPILE_DEFINITIONS OPENBLAS_LIBRARY="${OPENBLAS_LIBRARY}")

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(static_calls host/static_calls.cpp)
target_link_libraries(static_calls PRIVATE hpcblas)
add_test_program(host_tests host/threads_test.cpp host/life_cycle_test.cpp host/scarcity_test.cpp host/settings_test.cpp)
target_link_libraries(host_tests PRIVATE GTest::gmock_main OpenMP::OpenMP_CXX)
target_compile_definitions(host_tests PRIVATE HPCBLAS_LIBRARY="$<TARGET_FILE:hpcblas>"
                           STATIC_CALLS_PROGRAM="$<TARGET_FILE:static_calls>")
add_dependencies(host_tests static_calls)
gtest_discover_tests(host_tests TEST_PREFIX host.)
