"""Prints, as JSON, the modules that a solution imports.

Arguments: the solution, `all` or `required`, and the modules that come with the grader. The
solution's own interpreter runs this, because only that knows its syntax, its standard library and
its installed packages.
"""

import json
import os
import sys


def main() -> None:
    # Options such as -I keep a script's folder out of the search path.
    own_folder = os.path.dirname(os.path.realpath(__file__))
    path = [entry for entry in sys.path if os.path.realpath(entry) != own_folder]
    sys.path.insert(0, own_folder)
    from search import describe

    sys.setrecursionlimit(5000)
    takes_optional = sys.argv[2] == "all"
    print(json.dumps(describe(sys.argv[1], path, takes_optional, set(sys.argv[3:]))))


if __name__ == "__main__":
    main()
