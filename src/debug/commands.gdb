set confirm off
set pagination off
set print thread-events off
run
if !$_isvoid($_exitcode)
  echo \nIt ran to its end, so it starts again and stops at the first line.\n
  start
end
