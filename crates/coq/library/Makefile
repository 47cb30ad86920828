# Written by orthant.
# `make` has Coq check every script in this folder, and `make NAME.vo` one of them.
# It needs Coq 8.16 with Coquelicot and Interval.

SOURCES := $(wildcard *.v)
SCRIPTS := $(filter-out Orthant%.v,$(SOURCES))

all: $(SCRIPTS:.v=.vo)

%.vo: %.v
	coqc -q -noglob $<

library: $(patsubst %.v,%.vo,$(wildcard Orthant*.v))

clean:
	rm -f *.vo *.vok *.vos .*.aux .*.cache .dependencies

.dependencies: $(SOURCES)
	coqdep -Q . "" $(SOURCES) > $@

-include .dependencies

.PHONY: all library clean
