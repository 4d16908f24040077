using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

static class Program
{
    static readonly StreamReader In = new StreamReader(Console.OpenStandardInput());
    static readonly StreamWriter Out = new StreamWriter(Console.OpenStandardOutput());
    static readonly Queue<string> Words = new Queue<string>();

    static string Next()
    {
        while (Words.Count == 0)
        {
            foreach (var word in In.ReadLine().Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries))
            {
                Words.Enqueue(word);
            }
        }
        return Words.Dequeue();
    }

    static void Main()
    {
        int n = int.Parse(Next());
        Out.WriteLine(n);
        Out.Flush();
    }
}
