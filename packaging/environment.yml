# Everything needed to build, test and lint Diptych. `./run` installs it into the user's cache folder.
channels: [conda-forge]
dependencies:
  # Window
  - vtk=9.7
  - qt6-main=6.12
  # Files
  - libitk-devel=5.4
  - libgdal-core=3.13
  - sqlite>=3.45  # An older one overwrites the library that GDAL needs.
  - hdf5=1.14
  - libdeflate
  - pugixml
  - nlohmann_json
  - libpng
  - libtiff
  - libjpeg-turbo
  - openjpeg
  - icu=78
  # Captions
  - freetype
  - font-ttf-ubuntu
  # Compute
  - tbb-devel
  - eigen
  - cuda-nvcc=13.0
  - cuda-cudart-dev
  - cuda-cudart-static
  - libcufft-dev
  # Build, test and package
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - gtest
  - gmock
  - benchmark
  - highfive
  - numpy
  - rattler-build
  # Lint
  - clang=22
  - clang-tools=22
  - shellcheck
  - ruff
  - mypy
  # Asked for by the CMake packages of VTK and ITK
  - libboost-headers
  - expat
  - zlib
  - liblzma-devel
  - libxml2-devel
