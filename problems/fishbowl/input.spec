n k
fish[n]
where
4 <= n <= 100
n % 4 == 0
0 <= k <= 10
1 <= fish <= 10^4
