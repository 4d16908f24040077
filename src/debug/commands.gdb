set confirm off
set pagination off
set print thread-events off
run
# In Rust, `!` would invert the bits.
if $_isvoid($_exitcode) == 0
  echo \nIt ran to its end, so it starts again and stops at the first line.\n
  start
end
