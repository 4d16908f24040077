read n < "$1"; echo "$n"; read reply
[ "$reply" = $((n * 2)) ] && exit 42
exit 43
