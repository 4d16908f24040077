rows cols
plots[rows][cols]
where
1 <= rows, cols <= 10^4
rows * cols <= 10^5
0 <= plots <= 1
count(plots == 0) >= 1
