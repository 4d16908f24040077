// Talks to the solution: cout goes to it, and cin comes from it. Replace this example.
//
// The case's input holds a secret number. The solution reads the largest possible one. It asks
// "? x", and reads "<", ">" or "=", as in "secret < x". It ends with "! secret".
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
using namespace std;

// The exit status is the verdict.
const int ACCEPT = 0;
const int REJECT = 1;
const int BAD_CASE = 3;

const long long LARGEST = 1000000000;
const int MAX_QUERIES = 30;

[[noreturn]] void finish(int status, const string& reason) {
    cerr << reason << '\n';
    exit(status);
}

int main(int, char* argv[]) {
    long long secret;
    if (!(ifstream(argv[1]) >> secret)) finish(BAD_CASE, "the input must start with a number");

    // endl flushes the line. Without that, the solution would wait for ever.
    cout << LARGEST << endl;
    for (int queries = 0;; queries++) {
        string kind;
        long long x;
        if (!(cin >> kind >> x) || (kind != "?" && kind != "!")) {
            finish(REJECT, "expected \"? x\" or \"! x\"");
        }
        if (kind == "!") {
            // A checker, if there is one, gets this as the output.
            ofstream(argv[2]) << x << '\n';
            finish(x == secret ? ACCEPT : REJECT, "the secret is " + to_string(secret));
        }
        if (queries == MAX_QUERIES) finish(REJECT, "too many queries");
        cout << (secret < x ? "<" : secret > x ? ">" : "=") << endl;
    }
}
