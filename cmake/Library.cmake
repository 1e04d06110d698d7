# The shared and the static library, from one set of objects.

set(generated ${PROJECT_BINARY_DIR}/generated)

# hwloc is opened at run time, so even a cross build needs only the headers, and this machine's will do.
find_path(HWLOC_INCLUDE_DIR hwloc.h CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT HWLOC_INCLUDE_DIR)
  message(FATAL_ERROR "hpcblas needs hwloc's headers: libhwloc-dev on Debian, hwloc-devel on Fedora")
endif()
set(hwloc_headers ${HWLOC_INCLUDE_DIR})
if(CMAKE_CROSSCOMPILING)
  # Copied, so that no other header of this machine is seen.
  file(GLOB parts ${HWLOC_INCLUDE_DIR}/hwloc.h ${HWLOC_INCLUDE_DIR}/hwloc ${HWLOC_INCLUDE_DIR}/*-linux-gnu/hwloc)
  set(hwloc_headers ${generated}/hwloc)
  file(COPY ${parts} DESTINATION ${hwloc_headers})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/GenerateAbi.cmake)
generate_abi(${generated} abi_sources)
add_custom_target(update-headers COMMAND ${CMAKE_COMMAND} -E copy_directory ${generated}/current ${PROJECT_SOURCE_DIR}/include)

# Optimized in every build type, since a parent project's debug build should still get a fast BLAS. The compiler may
# neither fuse nor vectorize arithmetic by itself: either could change bits with the alignment, or raise a flag.
add_library(hpcblas_options INTERFACE)
target_include_directories(hpcblas_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hpcblas_options INTERFACE HPCBLAS_VERSION="${PROJECT_VERSION}")
set(library_flags -O2 -fno-fast-math -ffp-contract=off -fno-tree-vectorize -fno-math-errno -fno-exceptions -fno-rtti
    -fvisibility=hidden -fvisibility-inlines-hidden -U_GLIBCXX_ASSERTIONS)
if(HPCBLAS_SANITIZE)
  list(APPEND library_flags -O1 -DHPC_KERNEL= -fno-sanitize-address-use-after-scope)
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
              kernels/factors.cpp kernels/kernel_set.cpp)
  target_compile_definitions(hpcblas_${name} PRIVATE HPC_ISA=${name} HPC_ISA_NAME="${name}"
                             HPC_ISA_HEADER="kernels/simd/${name}.hpp")
  target_compile_options(hpcblas_${name} PRIVATE ${ARGN})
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

add_objects(hpcblas_drivers ${abi_sources}
  src/abi/control.cpp src/abi/errors.cpp src/abi/loaded.cpp
  src/level3/plan.cpp src/level3/product.cpp src/level3/strassen.cpp src/level3/triangular.cpp
  src/level2/multiply.cpp src/level2/triangular.cpp src/level2/update.cpp
  src/runtime/cpu_${cpu}.cpp src/runtime/dispatch.cpp src/runtime/pool.cpp src/runtime/profile.cpp
  src/runtime/quota.cpp src/runtime/settings.cpp src/runtime/threads.cpp src/runtime/topology.cpp
  src/runtime/tuning.cpp src/runtime/workspace.cpp)
target_include_directories(hpcblas_drivers SYSTEM PRIVATE ${hwloc_headers})

# Linked as C and with -z defs, so that any use of the C++ runtime is an error. -z nodelete makes dlclose safe while
# workers run, and -z now keeps the loader's lazy binding off small stacks.
function(add_shared_library name)
  add_library(${name} SHARED ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C LINK_DEPENDS ${generated}/exports.map)
  target_link_libraries(${name} PRIVATE m ${CMAKE_DL_LIBS})
  target_link_options(${name} PRIVATE -pthread LINKER:--version-script=${generated}/exports.map
                      LINKER:--as-needed,-z,defs,-z,nodelete,-z,now,-z,noexecstack)
endfunction()

add_shared_library(hpcblas)
set_target_properties(hpcblas PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

add_library(hpcblas_static STATIC ${objects})
set_target_properties(hpcblas_static PROPERTIES OUTPUT_NAME hpcblas EXPORT_NAME static LINKER_LANGUAGE C)
target_link_libraries(hpcblas_static INTERFACE m ${CMAKE_DL_LIBS} -pthread)

foreach(library hpcblas hpcblas_static)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${generated}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR};${CMAKE_INSTALL_INCLUDEDIR}/hpcblas>")
endforeach()
add_library(hpcblas::hpcblas ALIAS hpcblas)
add_library(hpcblas::static ALIAS hpcblas_static)
