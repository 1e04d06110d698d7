# The names under which Linux's programs and package managers look for another BLAS.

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
