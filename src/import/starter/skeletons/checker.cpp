// Decides whether an output is correct. For now it must have the same words as the answer.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>
using namespace std;

// The exit status is the verdict.
const int ACCEPT = 0;
const int REJECT = 1;

[[noreturn]] void reject(const string& reason) {
    cerr << reason << '\n';
    exit(REJECT);
}

vector<string> words(istream&& file) {
    return {istream_iterator<string>(file), istream_iterator<string>()};
}

int main(int, char* argv[]) {
    // The case's input, what the solution printed, and the case's answer.
    vector<string> input = words(ifstream(argv[1]));
    vector<string> output = words(ifstream(argv[2]));
    vector<string> answer = words(ifstream(argv[3]));

    // Replace these checks with the problem's rules. The output can be any text, so check each
    // word before you use it as a number or an index.
    if (output.size() != answer.size()) {
        reject("expected " + to_string(answer.size()) + " words, got " + to_string(output.size()));
    }
    for (size_t i = 0; i < answer.size(); i++) {
        if (output[i] != answer[i]) {
            reject("word " + to_string(i + 1) + ": expected " + answer[i] + ", got " + output[i]);
        }
    }
    return ACCEPT;
}
