// Reads n, and uses FULL_MS * (n / 1024)^EXPONENT milliseconds of CPU time, plus a fixed start-up
// time. It watches its own CPU clock, so neither the speed nor the load of the machine matters.
#include <math.h>
#include <stdio.h>
#include <time.h>

// More than the real start-up time, which it hides.
#define START_UP_MS 10

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    double milliseconds = START_UP_MS + FULL_MS * pow(n / 1024.0, EXPONENT);
    while (clock() < milliseconds * CLOCKS_PER_SEC / 1000) {}
    return 0;
}
