// The distance from the first vertex to the last, plus the number that the benchmark edits in.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, long long>>> edges(n);
    while (m--) {
        int from, to, length;
        cin >> from >> to >> length;
        edges[from].emplace_back(to, length);
    }
    vector<long long> distance(n, -1);
    priority_queue<pair<long long, int>> queue;
    queue.emplace(0, 0);
    while (!queue.empty()) {
        auto [negated, vertex] = queue.top();
        queue.pop();
        if (distance[vertex] >= 0) continue;
        distance[vertex] = -negated;
        for (auto [next, length] : edges[vertex]) queue.emplace(negated - length, next);
    }
    cout << distance[n - 1] + EDIT << '\n';
}
