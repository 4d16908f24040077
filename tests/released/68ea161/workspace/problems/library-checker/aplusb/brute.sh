read a b; expr "$a" + "$b"
