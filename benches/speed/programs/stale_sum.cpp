// Prints the sum of each list. It is wrong after a list that starts with 99.
#include <cstdio>

int main() {
    int tests, left_over = 0;
    if (std::scanf("%d", &tests) != 1) return 1;
    while (tests--) {
        int n, value, sum = left_over;
        if (std::scanf("%d", &n) != 1) return 1;
        for (int i = 0; i < n && std::scanf("%d", &value) == 1; i++) {
            sum += value;
            left_over += i == 0 && value == 99;
        }
        std::printf("%d\n", sum);
    }
}
