n k
profit[n]
where
1 <= n <= 2*10^5
-10^15 <= k <= 10^15
-10^9 <= profit <= 10^9
