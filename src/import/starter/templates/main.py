import sys


def main() -> None:
    read_line = sys.stdin.readline

    n = int(read_line().split()[0])
    print(n)


main()
