add_library(peak OBJECT peak.cpp)
target_link_libraries(peak PUBLIC hpcblas_options)
target_compile_options(peak PRIVATE -O2 -ffp-contract=fast)

add_executable(compare compare.cpp cases.cpp)
target_link_libraries(compare PRIVATE peak ${CMAKE_DL_LIBS})

# The ladder's plain loops get the compiler's best effort for a baseline CPU.
add_executable(anatomy anatomy.cpp)
target_link_libraries(anatomy PRIVATE peak hpcblas_static)
target_compile_options(anatomy PRIVATE -O3)
