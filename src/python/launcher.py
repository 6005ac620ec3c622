#!python
"""The emmsp command of a wheel. It becomes the program that lies inside the package."""

import os
import signal
import sys


def main() -> None:
    # Importing the package would take longer than many commands do. `pip install --target` puts it
    # beside this script's folder, and any other way of installing puts it on the path.
    beside = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    for folder in (beside, *sys.path):
        program = os.path.join(folder, "emmsp", "bin", "emmsp")
        if os.path.isfile(program):
            # Python ignores these two, and the program would inherit that.
            for number in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(number, signal.SIG_DFL)
            os.execv(program, [program, *sys.argv[1:]])
    sys.exit(
        f"emmsp: error: {sys.executable} finds no package emmsp. Add its folder to PYTHONPATH."
    )


if __name__ == "__main__":
    main()
