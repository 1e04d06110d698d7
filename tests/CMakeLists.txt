if(CMAKE_CROSSCOMPILING)
  set(GTEST_SOURCE_DIR /usr/src/googletest CACHE PATH "GoogleTest's sources, to build for the target")
  set(INSTALL_GTEST OFF)
  add_subdirectory(${GTEST_SOURCE_DIR} googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE -w)
else()
  find_package(GTest REQUIRED)
endif()
find_package(Threads REQUIRED)
include(GoogleTest)

# GoogleTest's headers take longer to compile and to lint than most tests do, so several files share one pass.
function(compile_together name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

set(test_system posix)
if(WIN32)
  set(test_system windows)
  # The tests describe a machine of their own, and bring their own handlers, which cannot just displace the library's.
  list(REMOVE_ITEM objects $<TARGET_OBJECTS:hpcblas_drivers>)
  list(APPEND objects "$<FILTER:$<TARGET_OBJECTS:hpcblas_drivers>,EXCLUDE,/(processors|errors).cpp>")
  add_objects(replaceable_handlers ${PROJECT_SOURCE_DIR}/src/abi/errors.cpp)
  target_compile_options(replaceable_handlers PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/support/replaceable.hpp)
endif()

# The tests link the objects themselves, to reach the planner and the tuning, and find routines by name.
add_library(test_support OBJECT support/matrix.cpp support/operands.cpp support/calls.cpp support/system_${test_system}.cpp
            models/level1.cpp models/level2.cpp models/level3.cpp models/lapack.cpp
            models/householder.cpp models/solvers.cpp models/spectral.cpp
            models/nonsymmetric.cpp models/structured.cpp)
target_link_libraries(test_support PUBLIC hpcblas_options GTest::gtest Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(test_support PUBLIC ${generated}/include)
target_compile_options(test_support PUBLIC -O1 -ffp-contract=off)
compile_together(test_support)
set_source_files_properties(support/system_${test_system}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The tests spend most of their time in these.
set_source_files_properties(support/matrix.cpp support/operands.cpp PROPERTIES COMPILE_OPTIONS -O3)

function(add_test_program name)
  add_executable(${name} ${ARGN} ${objects})
  target_link_libraries(${name} PRIVATE test_support)
  target_link_libraries(${name} PRIVATE ${system_libraries})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  if(WIN32)
    export_listed_names(${name} ${generated}/own_exports)
  endif()
endfunction()

add_library(numerics OBJECT numerics_main.cpp properties_test.cpp gemm_test.cpp corners_test.cpp extensions_test.cpp
            planning_test.cpp stress_test.cpp many_cores_test.cpp linalg_test.cpp tiny_test.cpp)
if(os STREQUAL linux)
  target_sources(numerics PRIVATE quota_test.cpp)
endif()
target_link_libraries(numerics PRIVATE test_support)
compile_together(numerics)
add_test_program(numerics_tests $<TARGET_OBJECTS:numerics>)
foreach(set IN LISTS kernel_sets)
  add_test(NAME numerics.${set} COMMAND numerics_tests --gtest_brief=1)
  set_tests_properties(numerics.${set} PROPERTIES ENVIRONMENT HPCBLAS_ARCH=${set} SKIP_RETURN_CODE 77)
endforeach()

function(add_machine name)
  add_test(NAME many_cores.${name} COMMAND numerics_tests --gtest_brief=1 --gtest_filter=ManyCores.*)
  set_tests_properties(many_cores.${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()
add_machine(47 "MACHINE=l3:6 core:8 pu:1" THREADS=47)
if(NOT CMAKE_CROSSCOMPILING)
  add_machine(128 "MACHINE=package:2 numa:1 l3:8 core:8 pu:1")
  add_machine(192 "MACHINE=package:2 numa:1 l3:12 core:8 pu:1")
  add_machine(8_fast_16_slow "MACHINE=l3:3 core:8 pu:1" SLOW_CORES=1)
endif()

# The slow tests get the default kernels only, but for the sanitizers' build.
set(large *WhenLarge*)
set(threaded *AnyNumberOfThreads*:Stress.*)
if(NOT HPCBLAS_SANITIZE)
  foreach(set IN LISTS kernel_sets)
    set_property(TEST numerics.${set} APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-${large}:${threaded})
    set_property(TEST numerics.${set} PROPERTY COST 2)
  endforeach()
  set(slow_kinds large threaded)
  if(CMAKE_CROSSCOMPILING AND cpu STREQUAL arm)
    # qemu emulates a long double that is itself software, so these would take hours. The tests on a shrunken machine and on
    # many cores reach the same paths.
    set(slow_kinds "")
    set_property(TEST numerics.neon numerics.portable APPEND PROPERTY ENVIRONMENT SEED_STEP=7)
  endif()
  foreach(kind IN LISTS slow_kinds)
    add_test(NAME numerics.${kind} COMMAND numerics_tests --gtest_brief=1 --gtest_filter=${${kind}})
    set_property(TEST numerics.${kind} PROPERTY COST 2)
  endforeach()
endif()

# The rest need Linux's own programs and gates, or measure memory and stacks, which a sanitizer changes.
if(CMAKE_CROSSCOMPILING OR HPCBLAS_SANITIZE OR NOT HPCBLAS_GATES)
  return()
endif()

add_test(NAME numerics.tuned_for_intel COMMAND numerics_tests --gtest_brief=1 --gtest_filter=Gemm*:*Shrunken*/*mm*:*Shrunken*/syrk*)
set_tests_properties(numerics.tuned_for_intel PROPERTIES ENVIRONMENT "TUNING_ROW=Ice Lake")

# A quick cut of the sanitizers, for ./dev sanitize: only the drivers are compiled again.
function(add_sanitized_tests name sanitizers)
  set(objects ${objects_below_drivers})
  add_drivers(drivers_${name})
  target_compile_options(drivers_${name} PRIVATE -fsanitize=${sanitizers} ${sanitizer_flags})
  add_test_program(numerics_${name} $<TARGET_OBJECTS:numerics>)
  target_link_options(numerics_${name} PRIVATE -fsanitize=${sanitizers})
  set_target_properties(drivers_${name} numerics_${name} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
endfunction()
add_sanitized_tests(address address,undefined)
add_sanitized_tests(thread thread)

find_library(OPENBLAS_LIBRARY NAMES libopenblas.so.0 openblas REQUIRED)
find_file(NETLIB_BLAS blas/libblas.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} REQUIRED)
find_file(NETLIB_LAPACK lapack/liblapack.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} REQUIRED)
target_sources(numerics_tests PRIVATE openblas_test.cpp netlib_test.cpp)
set_source_files_properties(netlib_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS "NETLIB_BLAS=\"${NETLIB_BLAS}\";NETLIB_LAPACK=\"${NETLIB_LAPACK}\"")
set_source_files_properties(openblas_test.cpp PROPERTIES COMPILE_DEFINITIONS OPENBLAS_LIBRARY="${OPENBLAS_LIBRARY}")

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(static_calls host/static_calls.cpp)
target_link_libraries(static_calls PRIVATE hpcblas)
add_test_program(host_tests host/threads_test.cpp host/life_cycle_test.cpp host/scarcity_test.cpp host/settings_test.cpp)
target_link_libraries(host_tests PRIVATE GTest::gmock_main OpenMP::OpenMP_CXX)
target_compile_definitions(host_tests PRIVATE HPCBLAS_LIBRARY="$<TARGET_FILE:hpcblas>"
                           STATIC_CALLS_PROGRAM="$<TARGET_FILE:static_calls>")
add_dependencies(host_tests static_calls)
compile_together(host_tests)
gtest_discover_tests(host_tests TEST_PREFIX host.)

set(MDSPAN_INCLUDE_DIR "" CACHE PATH "The reference implementation of mdspan, to test against")
if(MDSPAN_INCLUDE_DIR)
  add_executable(mdspan_tests mdspan_test.cpp)
  target_include_directories(mdspan_tests SYSTEM PRIVATE ${MDSPAN_INCLUDE_DIR})
  target_link_libraries(mdspan_tests PRIVATE hpcblas hpcblas_options GTest::gtest_main)
  add_test(NAME mdspan COMMAND mdspan_tests)
endif()

add_executable(emulated_calls emulated_calls.cpp)
target_link_libraries(emulated_calls PRIVATE hpcblas)
file(GLOB programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/programs CONFIGURE_DEPENDS programs/test_*.py)
foreach(file IN LISTS programs)
  string(REGEX REPLACE "test_(.*).py" "programs.\\1" name ${file})
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider ${file}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT HPCBLAS_BUILD=${PROJECT_BINARY_DIR} COST 1)
endforeach()
