rows cols
cells[rows][cols]
where
1 <= rows, cols <= 10^4
rows * cols <= 10^5
0 <= cells <= 2
