read a b; echo $((a + b)); echo $((a * b))
