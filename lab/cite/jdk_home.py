"""Print the folder of a design's JDK, for ./run cite --java. It is installed if need be."""

import sys

from tools.project import RELEASES, jdk_home, run_main


def main() -> bool:
    print(jdk_home(sys.argv[1], RELEASES[sys.argv[1]]))
    return True


if __name__ == "__main__":
    run_main("cite", main)
