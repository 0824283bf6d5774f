"""References in languages that declare their names: Go, Java, C#, Rust, PHP, Ruby, C and C++."""
