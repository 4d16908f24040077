# The interactor reads this input. The solution gets only the first line.
rows cols
row col
where
1 <= rows, cols <= 10^9
1 <= row <= rows
1 <= col <= cols
