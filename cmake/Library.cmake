# The shared and the static library, from one set of objects.

set(generated ${PROJECT_BINARY_DIR}/generated)

# hwloc is opened at run time, so even a cross build needs only the headers, and this machine's will do.
find_path(HWLOC_INCLUDE_DIR hwloc.h CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT HWLOC_INCLUDE_DIR)
  message(FATAL_ERROR "hpcblas needs the headers of hwloc 2.0 or later: libhwloc-dev on Debian, hwloc-devel on Fedora")
endif()
set(hwloc_headers ${HWLOC_INCLUDE_DIR})
if(CMAKE_CROSSCOMPILING OR CMAKE_SYSROOT)
  # Copied, so that no other header of this machine is seen.
  file(GLOB parts ${HWLOC_INCLUDE_DIR}/hwloc.h ${HWLOC_INCLUDE_DIR}/hwloc ${HWLOC_INCLUDE_DIR}/*-linux-gnu/hwloc)
  set(hwloc_headers ${generated}/hwloc)
  file(COPY ${parts} DESTINATION ${hwloc_headers})
endif()

add_custom_target(update-headers COMMAND ${CMAKE_COMMAND} -E copy_directory ${generated}/current ${PROJECT_SOURCE_DIR}/include)

# Optimized in every build type, since a parent project's debug build should still get a fast BLAS. The compiler may
# neither fuse nor vectorize arithmetic by itself: either could change bits with the alignment, or raise a flag.
add_library(hpcblas_options INTERFACE)
target_include_directories(hpcblas_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hpcblas_options INTERFACE HPCBLAS_VERSION="${PROJECT_VERSION}")
set(library_flags -O2 -fno-fast-math -ffp-contract=off -fno-tree-vectorize -fno-math-errno -fno-exceptions -fno-rtti
    -fvisibility=hidden -fvisibility-inlines-hidden -U_GLIBCXX_ASSERTIONS)
set(sanitizer_flags -O1 -g1 -fno-sanitize-recover=all -DHPC_KERNEL= -fno-sanitize-address-use-after-scope)
if(HPCBLAS_SANITIZE)
  list(APPEND library_flags ${sanitizer_flags})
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
find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/cmake/abi/generate.py ${generated} ${cpu}
                        ${netlib_options}
                OUTPUT_VARIABLE sections COMMAND_ERROR_IS_FATAL ANY)
file(GLOB generator_inputs cmake/abi/*.py cmake/ilp64.h.in src/abi/*.txt include/cblas.h include/hpcblas/blas.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_inputs})
foreach(section IN LISTS sections)
  list(APPEND abi_sources ${generated}/${section}.cpp)
  list(APPEND gate_sources ${generated}/${section}_gates.S)
endforeach()

add_library(hpcblas_gates OBJECT ${gate_sources} src/abi/gate_${cpu}.S)
target_include_directories(hpcblas_gates PRIVATE ${PROJECT_SOURCE_DIR})
list(APPEND objects $<TARGET_OBJECTS:hpcblas_gates>)

file(GLOB_RECURSE drivers CONFIGURE_DEPENDS src/abi/*.cpp src/lapack/*.cpp src/level?/*.cpp src/runtime/*.cpp)
list(FILTER drivers EXCLUDE REGEX "/(cpu_[^/]*|on_load.cpp)$")
list(APPEND drivers ${abi_sources} src/runtime/cpu_${cpu}.cpp)
list(TRANSFORM drivers PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^src")
set(objects_below_drivers ${objects})

function(add_drivers name)
  add_objects(${name} ${drivers})
  target_compile_definitions(${name} PRIVATE HPCBLAS_COMPANION="${companion}")
  target_include_directories(${name} PRIVATE ${generated})
  target_include_directories(${name} SYSTEM PRIVATE ${hwloc_headers})
  set(objects ${objects} PARENT_SCOPE)
endfunction()
add_drivers(hpcblas_drivers)

# Linked as C and with -z defs, so that any use of the C++ runtime is an error. -z nodelete makes dlclose safe while
# workers run, and -z now keeps the loader's lazy binding off small stacks.
add_library(hpcblas SHARED ${objects} src/abi/on_load.cpp ${generated}/forwarders.S)
target_include_directories(hpcblas PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(hpcblas PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE C
                      LINK_DEPENDS ${generated}/exports.map)
target_link_libraries(hpcblas PRIVATE m ${CMAKE_DL_LIBS})
set(strict_linking LINKER:--as-needed,-z,defs,-z,nodelete,-z,now,-z,noexecstack)
target_link_options(hpcblas PRIVATE -pthread LINKER:--version-script=${generated}/exports.map ${strict_linking}
                    LINKER:--gc-sections)
# The names of its inner functions would add a fifth to the file. RelWithDebInfo keeps them.
target_link_options(hpcblas PRIVATE $<$<CONFIG:Release>:-s>)

add_library(hpcblas_static STATIC ${objects})
set_target_properties(hpcblas_static PROPERTIES OUTPUT_NAME hpcblas EXPORT_NAME static LINKER_LANGUAGE C)
target_link_libraries(hpcblas_static INTERFACE m ${CMAKE_DL_LIBS} -pthread)

if(HPCBLAS_LAPACK)
  add_library(hpcblas_netlib_support OBJECT src/companion/support.cpp)
  target_link_libraries(hpcblas_netlib_support PRIVATE hpcblas_options)
  target_compile_options(hpcblas_netlib_support PRIVATE ${library_flags})
  set(netlib ${generated}/netlib)

  add_library(hpcblas_companion MODULE $<TARGET_OBJECTS:hpcblas_netlib_support>)
  set_target_properties(hpcblas_companion PROPERTIES OUTPUT_NAME ${companion} PREFIX "" SUFFIX "" LINKER_LANGUAGE C
                        LINK_DEPENDS ${netlib}/netlib.a SKIP_BUILD_RPATH ON)
  target_link_libraries(hpcblas_companion PRIVATE -Wl,--whole-archive ${netlib}/netlib.a -Wl,--no-whole-archive hpcblas m)
  target_link_options(hpcblas_companion PRIVATE ${strict_linking}
                      LINKER:--dynamic-list=${PROJECT_SOURCE_DIR}/src/companion/interposable.list)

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
