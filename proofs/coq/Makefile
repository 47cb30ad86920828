# Builds the library Orthant from every .v file in this folder. It needs Coq and Coquelicot.

SOURCES := $(wildcard *.v)

all: CoqMakefile
	$(MAKE) -f CoqMakefile

clean: CoqMakefile
	$(MAKE) -f CoqMakefile cleanall
	rm -f CoqMakefile CoqMakefile.conf

# Written afresh each time, so that a new or deleted source is noticed.
CoqMakefile:
	coq_makefile -f _CoqProject $(SOURCES) -o $@

.PHONY: all clean CoqMakefile
