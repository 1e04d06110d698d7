# Finds Netlib's static libraries, from which the rest of LAPACK is taken. Sets netlib_options, for the generator.

set(companion hpcblas-netlib-lapack.so)
set(netlib_options "")
if(SKBUILD)
  set(netlib_options --python)
endif()
if(NOT HPCBLAS_LAPACK)
  return()
endif()

find_library(NETLIB_LAPACK_ARCHIVE liblapack_pic.a DOC "Netlib's LAPACK, compiled with -fPIC")
find_library(NETLIB_LAPACKE_ARCHIVE liblapacke.a DOC "Netlib's LAPACKE")
find_library(NETLIB_TMGLIB_ARCHIVE libtmglib.a DOC "Netlib's matrix generators, which LAPACKE may need")
find_path(NETLIB_INCLUDE_DIR lapacke_mangling.h PATH_SUFFIXES lapacke)
find_file(NETLIB_LICENCE NAMES share/doc/liblapack-dev/copyright share/licenses/lapack/LICENSE PATHS /usr /usr/local)
foreach(part NETLIB_LAPACK_ARCHIVE NETLIB_LAPACKE_ARCHIVE NETLIB_INCLUDE_DIR NETLIB_LICENCE)
  if(NOT ${part})
    message(FATAL_ERROR "Netlib's LAPACK was not found (${part}). On Debian, install liblapack-dev and liblapacke-dev. "
                        "Elsewhere, set that variable. Or pass -DHPCBLAS_LAPACK=OFF, which leaves out the LAPACK "
                        "routines that hpcblas does not implement.")
  endif()
endforeach()

set(netlib_options --ar ${CMAKE_AR} --nm ${CMAKE_NM} --objcopy ${CMAKE_OBJCOPY}
    --lapack-header ${NETLIB_INCLUDE_DIR}/lapack.h --netlib ${NETLIB_LAPACK_ARCHIVE} ${NETLIB_LAPACKE_ARCHIVE})
if(NETLIB_TMGLIB_ARCHIVE)
  list(APPEND netlib_options ${NETLIB_TMGLIB_ARCHIVE})
endif()
file(GLOB lapack_headers ${NETLIB_INCLUDE_DIR}/lapack.h ${NETLIB_INCLUDE_DIR}/lapacke*.h)
file(COPY ${lapack_headers} DESTINATION ${generated}/include/hpcblas)
