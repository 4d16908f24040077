height[rows][cols]
where
1 <= rows, cols <= 1000
height in [0-9]
