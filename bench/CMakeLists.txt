add_library(peak OBJECT peak.cpp)
target_link_libraries(peak PUBLIC hpcblas_options)
target_compile_options(peak PRIVATE -O2 -ffp-contract=fast)

add_library(cases OBJECT cases.cpp families.cpp)
target_link_libraries(cases PUBLIC hpcblas_options ${CMAKE_DL_LIBS})
target_compile_options(cases PRIVATE -O1)

add_executable(compare compare.cpp)
target_link_libraries(compare PRIVATE cases peak)

# The library's own objects, with a stand-in for two of them.
add_executable(scaling scaling/main.cpp scaling/schedule.cpp scaling/stand_in.cpp ${objects_below_drivers}
               "$<FILTER:$<TARGET_OBJECTS:hpcblas_drivers>,EXCLUDE,/(pool|workers).cpp>")
target_link_libraries(scaling PRIVATE cases -pthread)
set_target_properties(scaling PROPERTIES ENABLE_EXPORTS ON)

# The ladder's plain loops get the compiler's best effort for a baseline CPU.
add_executable(anatomy anatomy.cpp)
target_link_libraries(anatomy PRIVATE peak hpcblas_static)
target_compile_options(anatomy PRIVATE -O3)

add_executable(row row.cpp ${objects})
target_link_libraries(row PRIVATE cases hpcblas_survey -pthread)
set_target_properties(row PROPERTIES ENABLE_EXPORTS ON)

add_executable(routes routes.cpp)
target_link_libraries(routes PRIVATE hpcblas_survey hpcblas_options hpcblas_static)
