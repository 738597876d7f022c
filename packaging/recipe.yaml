# The conda package, for rattler-build. `./run package` compiles once for it and for the archive, in the environment of
# `environment.yml`, so the versions here follow that file's.
package:
  name: diptych
  version: ${{ env.get("DIPTYCH_VERSION") }}

build:
  # The solver prefers the higher number. It refuses cuFFT beside a driver older than 580, and then takes the other.
  number: ${{ 1 if transforms == "cufft" else 0 }}
  python:
    version_independent: true
  script:
    - ${{ env.get("DIPTYCH_ENV") }}/bin/cmake --install "${{ env.get("DIPTYCH_BUILD") }}" --prefix "$PREFIX" --strip
    - ${{ env.get("DIPTYCH_ENV") }}/bin/cmake --install "${{ env.get("DIPTYCH_BUILD") }}" --prefix "$SP_DIR" --component python --strip
    - ${{ env.get("DIPTYCH_ENV") }}/bin/patchelf --force-rpath --set-rpath '$ORIGIN/lib:$ORIGIN/../../..' "$SP_DIR"/diptych/*.so
    - ${{ env.get("DIPTYCH_ENV") }}/bin/patchelf --force-rpath --set-rpath '$ORIGIN/../../../..' "$SP_DIR"/diptych/lib/*.so

requirements:
  host:
    - python 3.12.*
    - python-abi3
  run:
    - __glibc >=2.34
    - font-ttf-ubuntu
    - fonts-conda-ecosystem
    - freetype >=2.14
    - hdf5 1.14.*
    - icu 78.*
    - if: transforms == "cufft"
      then: [libcufft 12.*, libnvjpeg 13.*]
    - libarchive
    - libdeflate
    - isa-l
    - libgcc >=14
    - libgdal-core ==${{ env.get("DIPTYCH_GDAL") }}  # The module has a copy of this very build.
    - libitk 5.4.*
    - libjpeg-turbo
    - libmatio 1.5.*
    - libopengl
    - libpng 1.6.*
    - libstdcxx >=14
    - libtiff >=4.7
    - libzlib
    - lmdb
    - numpy >=1.26
    - openjpeg >=2.5
    - pugixml >=1.15
    - python >=3.12
    - qt6-main 6.12.*
    - sqlite >=3.45  # An older one overwrites the library that GDAL needs.
    - tbb >=2023
    - vtk-base 9.7.*

tests:
  - package_contents:
      include: [diptych/export.h]
      files: [lib/libdiptych.so, lib/cmake/Diptych/DiptychConfig.cmake]
  - script:
      - diptych apply sample:terrain hillshade -o shade.tif
      - diptych apply sample:head rotate z=20 -o head.nii.gz
      - diptych apply sample:photoacoustic backproject -o image.nii.gz
      - diptych gallery sample:photo -o gallery.png
      - python -c "import diptych; diptych.Recipe('slope')('sample:terrain').write('slope.tif')"

about:
  summary: Tune image processing with before and after in view, then run it at any size
