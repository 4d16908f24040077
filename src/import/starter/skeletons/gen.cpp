// Prints one input. It gets a seed, and a size from 1 (tiny) to 100 (the largest input).
// The same seed and size must always give the same input.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
using namespace std;

mt19937_64 rng;

long long between(long long low, long long high) {
    return uniform_int_distribution<long long>(low, high)(rng);
}

int main(int, char* argv[]) {
    rng.seed(stoull(argv[1]));
    int size = stoi(argv[2]);
    // A limit that grows with the size, from about 1 to `largest`.
    auto scaled = [&](double largest) { return llround(pow(largest, size / 100.0)); };

    long long n = scaled(2e5);
    long long high = max(10LL, scaled(1e9));
    cout << n << '\n';
    for (int i = 1; i <= n; i++) {
        cout << between(1, high) << (i < n ? ' ' : '\n');
    }
}
