# The command, and a prefix that can be moved.
include(CMakePackageConfigHelpers)

if(SKBUILD)
  set(CMAKE_INSTALL_FULL_LIBDIR ${CMAKE_INSTALL_FULL_BINDIR}/../lib)
endif()
file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
add_executable(hpcblas_command src/tool/main.cpp src/tool/run.cpp src/tool/report.cpp src/tool/tune.cpp)
set_target_properties(hpcblas_command PROPERTIES OUTPUT_NAME hpcblas)
target_link_libraries(hpcblas_command PRIVATE hpcblas_options hpcblas_static)
target_compile_definitions(hpcblas_command PRIVATE HPCBLAS_SONAME="$<TARGET_SONAME_FILE_NAME:hpcblas>"
                           HPCBLAS_LIBDIR_FROM_BINDIR="${libdir_from_bindir}")
add_dependencies(hpcblas_command hpcblas)
configure_file(src/tool/hpcblas.jl hpcblas.jl COPYONLY)

# A wheel holds no links, and nothing for compilers.
if(SKBUILD)
  target_link_options(hpcblas_command PRIVATE -static-libstdc++ -static-libgcc -s)
  target_link_options(hpcblas PRIVATE -s)
  install(FILES $<TARGET_FILE:hpcblas> DESTINATION hpcblas/lib RENAME $<TARGET_SONAME_FILE_NAME:hpcblas>)
  install(FILES src/tool/hpcblas.jl DESTINATION hpcblas/lib)
  install(TARGETS hpcblas_command DESTINATION hpcblas/bin)
  install(FILES src/python/hpcblas_threadpoolctl.py src/python/_hpcblas_hook.py DESTINATION .)
  return()
endif()

# --as-needed would drop the library from a program that calls it only through LAPACK.
target_link_options(hpcblas INTERFACE
  "SHELL:-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:hpcblas::hpcblas>\" -Wl,--pop-state")

install(TARGETS hpcblas hpcblas_static EXPORT hpcblas)
install(TARGETS hpcblas_command)
install(FILES src/tool/hpcblas.jl DESTINATION ${CMAKE_INSTALL_LIBDIR})
if(HPCBLAS_LAPACK)
  install(TARGETS hpcblas_companion DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${NETLIB_LICENCE} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/hpcblas RENAME netlib-lapack-licence)
endif()
# cblas.h goes in with the others, so that the system's stays as it is.
install(DIRECTORY include/hpcblas ${generated}/include/hpcblas TYPE INCLUDE)
install(FILES include/cblas.h include/f77blas.h include/openblas_config.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hpcblas)
install(FILES src/python/hpcblas_threadpoolctl.py DESTINATION ${CMAKE_INSTALL_DATADIR}/hpcblas/python)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hpcblas)
install(EXPORT hpcblas NAMESPACE hpcblas:: FILE hpcblasConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${generated}/hpcblasConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/hpcblasConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH includedir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hpcblas.pc.in ${generated}/hpcblas.pc @ONLY)
install(FILES ${generated}/hpcblas.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A prefix inside ours that looks like OpenBLAS's, for builds that ask for that by name. All of it is links.
set(impostor ${generated}/openblas)
set(impostor_dir ${CMAKE_INSTALL_LIBDIR}/hpcblas/openblas)
file(MAKE_DIRECTORY ${impostor}/lib/pkgconfig ${impostor}/lib/cmake/OpenBLAS ${impostor}/include)
foreach(name libopenblas.so libopenblas.so.0 libhpcblas.so.0)
  file(CREATE_LINK ../../../libhpcblas.so.0 ${impostor}/lib/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../libhpcblas.a ${impostor}/lib/libopenblas.a SYMBOLIC)
file(GLOB headers include/*.h ${generated}/include/hpcblas/lapack*.h)
list(TRANSFORM headers REPLACE ".*/" "")
foreach(name IN LISTS headers ITEMS hpcblas openblas)
  string(REGEX REPLACE "^(hpc|open)blas$" "" target ${name})
  file(CREATE_LINK ../../../${includedir_from_libdir}/hpcblas/${target} ${impostor}/include/${name} SYMBOLIC)
endforeach()
# The version is that of the OpenBLAS whose interface hpcblas has.
set(openblas_version 0.3.34)
configure_file(cmake/openblas/openblas.pc.in ${impostor}/lib/pkgconfig/openblas.pc @ONLY)
configure_file(cmake/openblas/OpenBLASConfig.cmake.in ${impostor}/lib/cmake/OpenBLAS/OpenBLASConfig.cmake @ONLY)
write_basic_package_version_file(${impostor}/lib/cmake/OpenBLAS/OpenBLASConfigVersion.cmake VERSION ${openblas_version}
                                 COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${impostor}/ DESTINATION ${impostor_dir})

# Libraries under the names that Debian's alternatives and conda's variants switch. They are filters, so a process that loads both still has
# one hpcblas. threadpoolctl goes by the name of the real file, and limits one that starts so through OpenBLAS's controls.
function(add_alias name)
  set(file libopenblas-interface-${name}.so.3)
  add_library(hpcblas_lib${name} MODULE ${generated}/${name}_alias.S)
  # $ORIGIN is the folder of the link that it was loaded by, which in conda lies beside the library.
  set_target_properties(hpcblas_lib${name} PROPERTIES OUTPUT_NAME ${file} PREFIX "" SUFFIX "" LINKER_LANGUAGE C
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/aliases BUILD_RPATH "$ORIGIN/..;$ORIGIN")
  target_link_options(hpcblas_lib${name} PRIVATE LINKER:-soname,lib${name}.so.3,--filter,libhpcblas.so.0)
  add_custom_command(TARGET hpcblas_lib${name} POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink ${file} lib${name}.so.3
                     WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/aliases)
  if(HPCBLAS_LIBBLAS)
    install(FILES $<TARGET_FILE:hpcblas_lib${name}> ${PROJECT_BINARY_DIR}/aliases/lib${name}.so.3
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/hpcblas)
  endif()
endfunction()

if(HPCBLAS_LIBBLAS OR BUILD_TESTING)
  add_alias(blas)
  if(HPCBLAS_LAPACK)
    add_alias(lapack)
  endif()
endif()
