#!python
"""The emmsp command of a wheel. It runs inside the extension, where pyarrow can serve it."""

import importlib.machinery
import importlib.util
import os
import signal
import sys


def main() -> None:
    # `pip install --target` puts the package beside this script's folder, and any other way of
    # installing puts it on the path.
    beside = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    for folder in (beside, *sys.path):
        package = os.path.join(folder, "emmsp")
        spec = importlib.machinery.PathFinder.find_spec("emmsp._core", [package])
        if spec is None or spec.loader is None:
            continue
        # Importing the whole package would take longer than many commands do.
        sys.path.insert(0, folder)
        core = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(core)
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.exit(core.run_command([os.fsencode(word) for word in sys.argv]))
    sys.exit(
        f"emmsp: error: {sys.executable} finds no package emmsp. Add its folder to PYTHONPATH."
    )


if __name__ == "__main__":
    main()
