// 1. SECTION: Imports and constants
use std::io;

cfg_unix! {
    pub fn open() -> i32 {
        3
    }
}
// end of 1

// 2. SECTION: Functions from close() on
// 2.1 close()
fn close() -> i32 {
    0
}
// end of 2.1
// end of 2
