//! DIMACS files, the 3-CNF form and generators.
