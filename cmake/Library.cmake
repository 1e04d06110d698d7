# The shared and the static library, from one set of objects.

set(generated ${PROJECT_BINARY_DIR}/generated)

include(${CMAKE_CURRENT_LIST_DIR}/System.cmake)

add_custom_target(update-headers COMMAND ${CMAKE_COMMAND} -E copy_directory ${generated}/current ${PROJECT_SOURCE_DIR}/include)

# Optimized in every build type, since a parent project's debug build should still get a fast BLAS. The compiler may
# neither fuse nor vectorize arithmetic by itself: either could change bits with the alignment, or raise a flag.
add_library(hpcblas_options INTERFACE)
target_include_directories(hpcblas_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hpcblas_options INTERFACE HPCBLAS_VERSION="${PROJECT_VERSION}"
                           HPC_FORMAT_HEADER="src/os/formats/${format}.hpp")
set(library_flags -O2 -fno-fast-math -ffp-contract=off -fno-tree-vectorize -fno-math-errno -fno-exceptions -fno-rtti
    -fvisibility=hidden -fvisibility-inlines-hidden -U_GLIBCXX_ASSERTIONS ${system_flags})
set(sanitizer_flags -O1 -g1 -fno-sanitize-recover=all -DHPC_KERNEL= -DHPC_CHECKS=1 -fno-sanitize-address-use-after-scope)
if(HPCBLAS_SANITIZE)
  list(APPEND library_flags ${sanitizer_flags})
elseif(PROJECT_IS_TOP_LEVEL)
  list(APPEND library_flags $<$<CONFIG:Debug>:-DHPC_CHECKS=1>)
endif()

function(add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE hpcblas_options)
  target_compile_options(${name} PRIVATE ${library_flags})
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# The same kernel sources, compiled with the flags that follow the name.
function(add_kernel_set name)
  add_objects(hpcblas_${name} kernels/products.cpp kernels/triangles.cpp kernels/columns.cpp kernels/vectors.cpp
              kernels/factors.cpp kernels/reflectors.cpp kernels/sequences.cpp kernels/spectra.cpp)
  add_objects(hpcblas_${name}_table kernels/kernel_set.cpp)
  foreach(target hpcblas_${name} hpcblas_${name}_table)
    target_compile_definitions(${target} PRIVATE HPC_ISA=${name} HPC_ISA_NAME="${name}"
                               HPC_ISA_HEADER="kernels/simd/${name}.hpp")
    target_compile_options(${target} PRIVATE ${ARGN})
  endforeach()
  # clang-tidy reads the shared bodies once, and each file of simd/ through its table.
  if(kernel_sets)
    set_target_properties(hpcblas_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  set(objects ${objects} PARENT_SCOPE)
  set(kernel_sets ${kernel_sets} ${name} PARENT_SCOPE)
endfunction()

set(objects "")
set(kernel_sets "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(cpu x86)
  # Skylake and its heirs decode a loop afresh each time round if one of its jumps touches a 32-byte boundary.
  list(APPEND library_flags $<$<CXX_COMPILER_ID:GNU>:-Wa,-mbranches-within-32B-boundaries>)
  add_kernel_set(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mbmi -mbmi2)
  add_kernel_set(avx2 -mavx2 -mfma -mbmi -mbmi2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(cpu arm)
  # Scheduling before register allocation hoists loads until the tiles spill.
  list(APPEND library_flags $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns>)
  add_kernel_set(neon)
else()
  message(FATAL_ERROR "hpcblas runs on x86-64 and AArch64, not on \"${CMAKE_SYSTEM_PROCESSOR}\"")
endif()
add_kernel_set(portable)
# Each lane of a mask is a branch here. GCC would copy code for each combination of them, and pad before every target.
target_compile_options(hpcblas_portable PRIVATE
                       "$<$<CXX_COMPILER_ID:GNU>:-fno-thread-jumps;-fno-align-jumps;-freorder-blocks-algorithm=simple>")
if(cpu STREQUAL x86)
  # The CPUs that need the padding above have AVX2.
  target_compile_options(hpcblas_portable PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa,-malign-branch-boundary=0>)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Lapack.cmake)
if(HPCBLAS_GATES)
  set(gate_options --gates ${cpu})
endif()
find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/cmake/abi/generate.py ${generated} ${format}
                        ${gate_options} ${netlib_options}
                OUTPUT_VARIABLE sections COMMAND_ERROR_IS_FATAL ANY)
file(GLOB generator_inputs cmake/abi/*.py cmake/ilp64.h.in src/abi/*.txt include/cblas.h include/hpcblas/blas.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_inputs})
foreach(section IN LISTS sections)
  list(APPEND abi_sources ${generated}/${section}.cpp)
  list(APPEND gate_sources ${generated}/${section}_gates.S)
endforeach()

file(GLOB_RECURSE drivers CONFIGURE_DEPENDS src/abi/*.cpp src/lapack/*.cpp src/level?/*.cpp src/runtime/*.cpp)
list(FILTER drivers EXCLUDE REGEX "/src/(runtime/cpu_[^/]*|abi/(gates/[^/]*|ungated.cpp|imports.cpp))$")
system_sources(system "")
list(APPEND drivers ${system} ${abi_sources} src/runtime/cpu_${cpu}.cpp)
if(HPCBLAS_GATES)
  add_library(hpcblas_gates OBJECT ${gate_sources} src/abi/gates/gate_${cpu}.S)
  target_include_directories(hpcblas_gates PRIVATE ${PROJECT_SOURCE_DIR})
  list(APPEND objects $<TARGET_OBJECTS:hpcblas_gates>)
  list(APPEND drivers src/abi/gates/gate.cpp src/abi/gates/convention.cpp src/abi/gates/companion.cpp)
else()
  list(APPEND drivers src/abi/ungated.cpp)
endif()
if(WIN32)
  list(APPEND drivers src/abi/imports.cpp)
endif()
list(TRANSFORM drivers PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^src")
set(objects_below_drivers ${objects})

# The files of a LAPACK family are compiled as one, so that the templates that they share are compiled once.
function(group_sources group pattern)
  set(members ${drivers})
  list(FILTER members INCLUDE REGEX ${pattern})
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${group})
endfunction()

function(add_drivers name)
  add_objects(${name} ${drivers})
  group_sources(factorizations "/generated/(lapack|solvers|structured)\\.")
  group_sources(householder "/(lapack/householder/|generated/(householder|factors)\\.)")
  group_sources(symmetric "/(lapack/(eigen|spectral|grading)/|generated/(eigen|chains)\\.)")
  group_sources(svd "/(lapack/svd/|generated/svd\\.)")
  group_sources(schur "/(lapack/schur/|generated/(nonsymmetric|schur|pencils)\\.)")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${name} PRIVATE HPCBLAS_COMPANION="${companion}" HPCBLAS_HWLOC="${hwloc_library}"
                             HPCBLAS_USUAL_ARM_CPU="${usual_arm_cpu}")
  target_include_directories(${name} PRIVATE ${generated})
  target_include_directories(${name} SYSTEM PRIVATE ${hwloc_headers})
  set(objects ${objects} PARENT_SCOPE)
endfunction()
add_drivers(hpcblas_drivers)

function(add_shared_library name exports)
  add_library(${name} SHARED ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${name} PRIVATE ${system_libraries})
  # The names of its inner functions would add a fifth to the file. RelWithDebInfo keeps them.
  target_link_options(${name} PRIVATE ${strict_linking} $<$<CONFIG:Release>:-s>)
  export_listed_names(${name} ${generated}/${exports})
endfunction()

add_shared_library(hpcblas exports)
if(HPCBLAS_GATES)
  target_sources(hpcblas PRIVATE src/abi/gates/on_load.cpp ${generated}/forwarders.S)
  target_include_directories(hpcblas PRIVATE ${PROJECT_SOURCE_DIR})
endif()
if(WIN32)
  # R brings its own LAPACK.
  add_shared_library(Rblas own_exports)
  set_target_properties(hpcblas Rblas PROPERTIES PREFIX "")
else()
  set_target_properties(hpcblas PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

add_library(hpcblas_static STATIC ${objects})
set_target_properties(hpcblas_static PROPERTIES OUTPUT_NAME hpcblas EXPORT_NAME static LINKER_LANGUAGE C)
target_link_libraries(hpcblas_static INTERFACE ${system_libraries})

if(HPCBLAS_LAPACK)
  add_library(hpcblas_netlib_support OBJECT src/companion/support.cpp)
  target_link_libraries(hpcblas_netlib_support PRIVATE hpcblas_options)
  target_compile_options(hpcblas_netlib_support PRIVATE ${library_flags})
  set(netlib ${generated}/netlib)

  set(all_of_netlib -Wl,--whole-archive ${netlib}/netlib.a -Wl,--no-whole-archive)
  if(HPCBLAS_GATES)
    add_library(hpcblas_companion MODULE $<TARGET_OBJECTS:hpcblas_netlib_support>)
    set_target_properties(hpcblas_companion PROPERTIES OUTPUT_NAME ${companion} PREFIX "" SUFFIX "" LINKER_LANGUAGE C
                          LINK_DEPENDS ${netlib}/netlib.a SKIP_BUILD_RPATH ON)
    target_link_libraries(hpcblas_companion PRIVATE ${all_of_netlib} hpcblas m)
    target_link_options(hpcblas_companion PRIVATE ${strict_linking}
                        LINKER:--dynamic-list=${PROJECT_SOURCE_DIR}/src/companion/interposable.list)
  else()
    target_sources(hpcblas PRIVATE $<TARGET_OBJECTS:hpcblas_netlib_support>)
    target_link_libraries(hpcblas PRIVATE ${all_of_netlib} m)
  endif()

  # A static link needs no forwarding: Netlib's objects go into the same archive.
  target_sources(hpcblas_static PRIVATE $<TARGET_OBJECTS:hpcblas_netlib_support>)
  add_custom_command(TARGET hpcblas_static POST_BUILD COMMAND ${CMAKE_AR} qs $<TARGET_FILE:hpcblas_static> @members.txt
                     WORKING_DIRECTORY ${netlib} VERBATIM)
endif()

foreach(library hpcblas hpcblas_static)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${generated}/include;${generated}/include/hpcblas>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR};${CMAKE_INSTALL_INCLUDEDIR}/hpcblas>")
endforeach()
add_library(hpcblas::hpcblas ALIAS hpcblas)
add_library(hpcblas::static ALIAS hpcblas_static)
