# The recipe for rattler-build. docs/install.md says how to use it.
context:
  openmpi: ${{ env.get("OMPI_RELEASE", default="5.0.11") }}

package:
  name: coll-bine
  version: 0.1.0

source:
  path: ../../..

build:
  script:
    env:
      OMPI_SOURCE: ${{ env.get("OMPI_SOURCE", default="no") }}
    # The plugin lands in Open MPI's own directory, so every job in the environment gets it.
    content:
      - test -x configure || ./autogen.sh
      - mkdir build-conda && cd build-conda
      - ../configure --prefix="$PREFIX" --with-ompi="$PREFIX" --with-ompi-source="$OMPI_SOURCE"
        --without-simgrid
      - make -j "$CPU_COUNT" install

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - autoconf
    - automake
    - curl
    - libtool
    - make
  host:
    - openmpi ==${{ openmpi }} h*
  run:
    - openmpi ==${{ openmpi }} h*

tests:
  - script:
      - "ompi_info | grep 'MCA coll: bine'"

about:
  license: BSD-3-Clause
  license_file: LICENSE
  summary: Faster collectives for Open MPI, which send fewer bytes over the network's global links
