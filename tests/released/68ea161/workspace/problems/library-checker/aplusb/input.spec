a b
where
1 <= a <= 9
0 <= b <= 9
