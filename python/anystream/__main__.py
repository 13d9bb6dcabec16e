"""The anystream command, which is a C program beside the library."""

import os
import signal
import sys

from anystream._paths import PACKAGE


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(PACKAGE, "bin", "anystream"), ["anystream", *sys.argv[1:]])


if __name__ == "__main__":
    main()
