package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

var in = bufio.NewScanner(os.Stdin)
var out = bufio.NewWriter(os.Stdout)

func next() string {
	in.Scan()
	return in.Text()
}

func nextInt() int {
	n, err := strconv.Atoi(next())
	if err != nil {
		panic(err)
	}
	return n
}

func main() {
	in.Buffer(make([]byte, 1<<16), 1<<30)
	in.Split(bufio.ScanWords)
	defer out.Flush()

	n := nextInt()
	fmt.Fprintln(out, n)
}
