# Cross-compiles Netlib's LAPACK for Windows, in the folder of its sources. It takes the same routines as the system's
# static libraries have, so that hpcblas.dll has every name that the Linux library has.
TOOLS = x86_64-w64-mingw32
FFLAGS = -O2 -frecursive -w
SYSTEM := /usr/lib/$(shell cc -print-multiarch)
members = $(shell ar t $(SYSTEM)/$(1))

VPATH = SRC SRC/DEPRECATED INSTALL TESTING/MATGEN LAPACKE/src LAPACKE/utils
MODULES = la_constants.o la_xisnan.o
LAPACK := $(filter-out second% dsecnd%,$(call members,liblapack_pic.a))
# LAPACKE's thousands of small files would each spend their time on its headers, so those of a precision are joined.
LAPACKE := $(filter-out lapacke_xerbla.c,$(patsubst %.o,%.c,$(call members,liblapacke.a)))
PRECISIONS = s d c z

all: liblapack_pic.a liblapacke.a libtmglib.a
liblapack_pic.a: $(LAPACK)
libtmglib.a: $(call members,libtmglib.a)
liblapacke.a: $(PRECISIONS:%=joined_%.o) $(patsubst %.c,%.o,$(filter-out $(foreach letter,$(PRECISIONS),lapacke_$(letter)%),$(LAPACKE)))
$(filter-out $(MODULES),$(LAPACK)): | $(MODULES)
la_xisnan.o: la_constants.o

%.a:
	$(file >$@.members,$^)
	$(TOOLS)-ar qcs $@ @$@.members
joined_%.c:
	$(file >$@)$(foreach name,$(filter lapacke_$*%,$(LAPACKE)),$(file >>$@,#include "$(name)"))
lapacke_mangling.h:
	cp LAPACKE/include/lapacke_mangling_with_flags.h.in $@
%.o: %.c | lapacke_mangling.h
	$(TOOLS)-gcc -O1 -w -I. -ILAPACKE/include -ILAPACKE/src -ILAPACKE/utils -c $< -o $@
define fortran
%.o: %.$(1)
	$$(TOOLS)-gfortran $$(FFLAGS) -c $$< -o $$@
endef
$(foreach suffix,f F f90 F90,$(eval $(call fortran,$(suffix))))
