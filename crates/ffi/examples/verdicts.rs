//! The Rust twin of `tests/c/verdicts.c`, which goes through no binding.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (words, here) = (
        std::env::args().collect::<Vec<_>>(),
        std::env::current_dir()?,
    );
    let engine = abide::Engine::builder().directory(&here).build()?;
    let report = match &words[1..] {
        [kind, change] if kind == "change" => {
            engine.blocking().check(&serde_json::from_str(change)?)
        }
        [kind, line] if kind == "command" => engine.blocking().check_command(line, &here),
        _ => return Err("usage: verdicts change JSON | verdicts command LINE".into()),
    };
    println!("{}", serde_json::to_string(&report)?);
    Ok(())
}
