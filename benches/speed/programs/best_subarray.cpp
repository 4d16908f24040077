// Prints the largest sum of a non-empty subarray, for each list.
#include <algorithm>
#include <cstdio>

int main() {
    int tests;
    if (std::scanf("%d", &tests) != 1) return 1;
    while (tests--) {
        long long n, value, best = -1e18, current = 0;
        if (std::scanf("%lld", &n) != 1) return 1;
        while (n-- && std::scanf("%lld", &value) == 1) {
            current = std::max(current, 0LL) + value;
            best = std::max(best, current);
        }
        std::printf("%lld\n", best);
    }
}
