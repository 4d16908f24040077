import java.io.PrintWriter
import java.util.StringTokenizer

val input = System.`in`.bufferedReader()
val out = PrintWriter(System.out)
var words = StringTokenizer("")

fun next(): String {
    while (!words.hasMoreTokens()) {
        words = StringTokenizer(input.readLine())
    }
    return words.nextToken()
}

fun main() {
    val n = next().toInt()
    out.println(n)
    out.flush()
}
