# Everything but PCG and inih, for a build without root. See docs/hpc.md.
name: gpssmc
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - make
  - pkg-config
  - expat
  - glib
  - gsl
  - hdf5
  - jansson
  - openmpi
  - uchardet
  - zlib
