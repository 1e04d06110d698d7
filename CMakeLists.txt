cmake_minimum_required(VERSION 3.21)
project(hpcblas VERSION 0.1.0 DESCRIPTION "A fast BLAS and CBLAS that is safe inside a host process" LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests and benchmarks, which need GoogleTest and OpenBLAS" ${PROJECT_IS_TOP_LEVEL})
option(HPCBLAS_WERROR "Treat warnings as errors" OFF)
set(HPCBLAS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${HPCBLAS_WERROR}>:-Werror>)
if(HPCBLAS_SANITIZE)
  add_compile_options(-fsanitize=${HPCBLAS_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${HPCBLAS_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Library.cmake)
#TOOL
