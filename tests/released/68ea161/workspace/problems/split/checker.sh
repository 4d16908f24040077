read n < "$1"; read a b < "$2"
[ -n "$b" ] && [ "$a" -gt 0 ] && [ "$b" -gt 0 ] && [ $((a + b)) = "$n" ] || exit 1
