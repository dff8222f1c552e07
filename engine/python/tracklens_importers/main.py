"""The two ways to start the importers: `serve`, for the programs, and `convert`."""

import os
import sys
import warnings


def main() -> int:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy starts a thread for each core
    warnings.simplefilter("ignore")
    if sys.argv[1:2] == ["serve"]:
        from .server import serve

        return serve()
    from .convert import main as convert

    return convert(sys.argv[2:])
