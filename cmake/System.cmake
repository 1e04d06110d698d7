# Chooses the folder of src/os/, the object format, and whether the gates are built.

if(WIN32)
  set(usual_os windows)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(usual_os linux)
else()
  set(usual_os posix)
endif()
set(HPCBLAS_OS ${usual_os} CACHE STRING "The folder of src/os/ to build with: linux, windows or posix")
string(STRIP "${HPCBLAS_OS}" os)
string(TOLOWER "${os}" os)
if(NOT os STREQUAL usual_os AND NOT (os STREQUAL posix AND usual_os STREQUAL linux))
  message(FATAL_ERROR "HPCBLAS_OS is \"${HPCBLAS_OS}\", but the compiler builds for ${usual_os}")
endif()
include(CMakeDependentOption)
cmake_dependent_option(HPCBLAS_GATES "Route each call by its caller, which makes a preload safe" ON "os STREQUAL linux" OFF)

# The files of that system in a subfolder of its own. Linux takes from posix/ those that it has none of the name for.
function(system_sources result subfolder)
  file(GLOB own CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/os/${os}/${subfolder}*.cpp)
  if(os STREQUAL linux)
    file(GLOB shared CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/os/posix/${subfolder}*.cpp)
    list(TRANSFORM own REPLACE "/linux/((command/)?[^/]*)$" "/posix/\\1" OUTPUT_VARIABLE replaced)
    list(REMOVE_ITEM shared ${replaced})
  endif()
  set(${result} ${own} ${shared} PARENT_SCOPE)
endfunction()

# Each library is linked as C, and may leave nothing undefined, so that any use of the C++ runtime is an error. It stays
# loaded for good, which makes unloading safe while workers run.
set(usual_arm_cpu unknown)
if(WIN32)
  set(format pe)
  set(system_libraries synchronization)
  # GCC cannot align its stack for AVX here (bug 54412), so the assembler makes every vector move an unaligned one.
  set(system_flags $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move> -Wno-attributes)
  set(strict_linking -static LINKER:--gc-sections,--no-insert-timestamp)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
elseif(APPLE)
  set(format macho)
  set(system_libraries "")
  set(hwloc_library libhwloc.15.dylib)
  set(usual_arm_cpu "Apple M")
  set(strict_linking LINKER:-dead_strip)
else()
  set(format elf)
  enable_language(ASM)
  set(system_libraries m ${CMAKE_DL_LIBS} -pthread)
  set(hwloc_library libhwloc.so.15)
  # -z now keeps the loader's lazy binding off small stacks.
  set(strict_linking LINKER:--as-needed,--gc-sections,-z,defs,-z,nodelete,-z,now,-z,noexecstack)
endif()

# LLVM's C++ library, as on macOS and FreeBSD, keeps std::sort out of its headers.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(_LIBCPP_VERSION version HPCBLAS_USES_LIBCXX)
if(HPCBLAS_USES_LIBCXX)
  list(APPEND system_libraries c++)
endif()

# Has the linker export just the names in the generator's list. In Mach-O, their visibility suffices.
function(export_listed_names library list)
  if(format STREQUAL pe)
    target_sources(${library} PRIVATE ${list}.def)
  elseif(format STREQUAL elf)
    set_target_properties(${library} PROPERTIES LINK_DEPENDS ${list}.map)
    target_link_options(${library} PRIVATE LINKER:--version-script,${list}.map)
  endif()
endfunction()

# hwloc is opened at run time, so even a cross build needs only the headers, and this machine's will do. Windows describes its
# cores itself.
set(hwloc_headers "")
if(NOT WIN32)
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
endif()
