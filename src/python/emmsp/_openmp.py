"""Loads the extension with OpenMP threads that sleep while they wait, as the command's do.

The runtime reads its variables once, as it loads. They are then removed, so that they reach no
other library or program.
"""

import importlib
import os

_WAIT_POLICY = {"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "10000"}
_added = {} if _WAIT_POLICY.keys() & os.environ.keys() else _WAIT_POLICY
os.environ.update(_added)
try:
    importlib.import_module("._core", __package__)
finally:
    for _name in _added:
        del os.environ[_name]
