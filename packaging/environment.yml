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
  - lmdb
  - libarchive
  - libmatio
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
  - libnvjpeg-dev
  # Python, and what its tests run beside it
  - python=3.12
  - nanobind>=2.12
  - patchelf>=0.18
  - pytest
  - pytorch=*=cpu_generic*
  - dask-core
  - distributed
  - h5py
  - pillow
  - python-lmdb
  - rasterio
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
