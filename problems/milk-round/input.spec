n
repeat n: x y
where
3 <= n <= 1000
0 <= x, y <= 10^4
