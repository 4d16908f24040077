// A slow solution that is surely correct. `judge stress` compares your solution with it.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    long long n;
    cin >> n;

    // Try every possibility here.
    cout << n << '\n';
}
