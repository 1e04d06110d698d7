# The command, and a prefix that can be moved.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
add_executable(hpcblas_command src/tool/main.cpp src/tool/run.cpp src/tool/report.cpp src/tool/tune.cpp)
set_target_properties(hpcblas_command PROPERTIES OUTPUT_NAME hpcblas)
target_link_libraries(hpcblas_command PRIVATE hpcblas_options hpcblas_static)
target_compile_definitions(hpcblas_command PRIVATE HPCBLAS_SONAME="$<TARGET_SONAME_FILE_NAME:hpcblas>"
                           HPCBLAS_LIBDIR_FROM_BINDIR="${libdir_from_bindir}")
add_dependencies(hpcblas_command hpcblas)

# --as-needed would drop the library from a program that calls it only through LAPACK.
target_link_options(hpcblas INTERFACE
  "SHELL:-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:hpcblas::hpcblas>\" -Wl,--pop-state")

install(TARGETS hpcblas hpcblas_static EXPORT hpcblas)
install(TARGETS hpcblas_command)
# cblas.h goes in with the others, so that the system's stays as it is.
install(DIRECTORY include/hpcblas ${generated}/include/hpcblas TYPE INCLUDE)
install(FILES include/cblas.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hpcblas)
install(FILES src/tool/hpcblas_threadpoolctl.py DESTINATION ${CMAKE_INSTALL_DATADIR}/hpcblas/python)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hpcblas)
install(EXPORT hpcblas NAMESPACE hpcblas:: FILE hpcblasConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${generated}/hpcblasConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/hpcblasConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH includedir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hpcblas.pc.in ${generated}/hpcblas.pc @ONLY)
install(FILES ${generated}/hpcblas.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The same library under the name that Debian's alternatives switch.
if(HPCBLAS_LIBBLAS)
  add_shared_library(hpcblas_libblas)
  set_target_properties(hpcblas_libblas PROPERTIES OUTPUT_NAME blas SOVERSION 3
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libblas)
  install(TARGETS hpcblas_libblas LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hpcblas NAMELINK_SKIP)
endif()
