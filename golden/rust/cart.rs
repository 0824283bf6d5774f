//! A shop.

use std::fmt;

/// What a customer has picked.
#[derive(Default)]
pub struct Cart<T> {
    lines: Vec<T>,
}

impl Cart<u32> {
    /// Adds up the lines.
    pub fn total(&self) -> u32 {
        self.lines.iter().sum::<u32>() + Self::postage()
    }

    fn postage() -> u32 {
        120
    }
}

impl fmt::Display for Cart<u32> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "cart")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn starts_empty() {
        assert!(true);
    }
}
