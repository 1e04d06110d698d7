add_library(peak OBJECT peak.cpp)
target_link_libraries(peak PUBLIC hpcblas_options)
target_compile_options(peak PRIVATE -O2 -ffp-contract=fast)

add_executable(compare compare.cpp cases.cpp)
target_link_libraries(compare PRIVATE peak ${CMAKE_DL_LIBS})
