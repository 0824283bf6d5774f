use std::io;

cfg_unix! {
    pub fn open() -> i32 {
        3
    }
}

fn close() -> i32 {
    0
}
