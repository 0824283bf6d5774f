// Prints a digest of each file's tokens and documentation, as Roslyn parses it.
using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

foreach (var path in args)
{
    var root = CSharpSyntaxTree.ParseText(File.ReadAllText(path)).GetRoot();
    var tokens = root.DescendantTokens(descendIntoTrivia: true).Select(token => token.Text);
    var text = string.Join("\0", tokens);
    Console.WriteLine(Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(text))));
}
