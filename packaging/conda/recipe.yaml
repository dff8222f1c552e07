context:
  version: 0.2.0 # as in CMakeLists.txt; the first test compares them

package:
  name: tracklens
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: target_platform != "linux-64"
  script:
    env:
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
      CCACHE_NOHASHDIR: "1"
      CCACHE_SLOPPINESS: pch_defines,time_macros,include_file_mtime,include_file_ctime
    content:
      # CMakeLists.txt alone chooses the compiler flags, since results must not depend on them.
      - export CFLAGS="" CPPFLAGS="" CXXFLAGS="-isystem $PREFIX/include"
      - cmake -S . -B build -G Ninja -C packaging/Release.cmake $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX"
        -DTRACKLENS_PYTHON="$PREFIX/bin/python3"
      - cmake --build build --parallel "$CPU_COUNT"
      - cmake --install build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - ccache
    - cmake >=3.28
    - ninja
    - cuda-version 12.9.*
    - cuda-nvcc
    - cuda-cudart-static
    - cuda-cccl
  host:
    - qt6-main 6.12.*
    - vtk 9.7.*
    - libgl-devel
    - eigen 5.0.*
    - tbb-devel 2023.*
    - cli11 2.7.*
    - toml11 4.4.*
    - nlohmann_json 3.12.*
    - fast_float 8.*
    - zlib
    - libdeflate
    - libzip
    - python
    - nanobind 2.12.*
    - libparquet # it decides which build of VTK can be installed, so it must be there when we link with one
  run:
    - python
    - numpy
    - uproot >=5.7
    - pyarrow-core >=22
    - libparquet
    - mesalib # draws where there is no graphics driver
    - vtk 9.7.*
    - libglx
    - libopengl
  ignore_run_exports:
    by_name: # the CUDA runtime is linked in, and the GPU is optional
      - cuda-version
      - cuda-cudart
      - libparquet

tests:
  - script:
      - test "$(tracklens-cli --version)" = "TrackLens ${{ version }}"
      - test "$(tracklens --version)" = "TrackLens ${{ version }}"
      - tracklens-cli doctor | tee doctor.txt
      - grep "built for 75 80 90 100 120" doctor.txt
      - tracklens-cli reconstruct "$PREFIX/share/tracklens/samples" --out results
      - tracklens --export event.svg
      - grep "CSV, ROOT and Parquet" doctor.txt
      - python -c "import tracklens; assert tracklens.validate(tracklens.samples())['efficiency'] > 0.9"
  - script:
      - cmake -S "$PREFIX/share/doc/tracklens/examples/count-tracks" -B example -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX"
      - cmake --build example
      - example/count-tracks "$PREFIX/share/tracklens/samples"
    requirements:
      run:
        - ${{ compiler('cxx') }}
        - cmake
        - ninja
        - eigen 5.0.*
        - tbb-devel
        - zlib

about:
  summary: An event display for silicon pixel detectors, with its own track reconstruction on the GPU and the CPU
