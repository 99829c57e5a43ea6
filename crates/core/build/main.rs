//! Turns the files in `data/` into static tables, so that a hook parses nothing.

mod english;
mod languages;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    english::generate()?;
    languages::generate()
}
