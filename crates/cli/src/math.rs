//! The three functions for which every start would otherwise load the C math library, at a tenth of a hook's time.
//!
//! A timer and a progress bar use two of them. If a fourth comes into use, the linker takes the library again.

// SAFETY: each has the signature and the meaning of the C function whose name it takes.
#![allow(unsafe_code)]

#[unsafe(no_mangle)]
extern "C" fn exp(x: f64) -> f64 {
    libm::exp(x)
}

#[unsafe(no_mangle)]
extern "C" fn log2(x: f64) -> f64 {
    libm::log2(x)
}

#[unsafe(no_mangle)]
extern "C" fn pow(x: f64, y: f64) -> f64 {
    libm::pow(x, y)
}
