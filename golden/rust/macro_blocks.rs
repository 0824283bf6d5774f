cfg_if::cfg_if! {
    if #[cfg(unix)] {
        /// Opens the pipe.
        pub fn open() -> i32 {
            descriptor()
        }
    } else {
        pub struct Handle {
            raw: usize,
        }
    }
}

macro_rules! reader {
    ($name:ident) => {
        impl $name {
            #[inline]
            pub fn read(&self) -> i32 {
                descriptor()
            }
        }
    };
}

fn descriptor() -> i32 {
    3
}
