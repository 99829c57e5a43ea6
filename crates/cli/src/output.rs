//! Printing. Colour is dropped where there is no terminal, and a closed pipe (`abide explain | head`) is no error.

use anstyle::{AnsiColor, Style};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

/// A line on standard output. Text from files must go through `printable` first.
macro_rules! say {
    () => { $crate::output::line(String::new()) };
    ($($argument:tt)*) => { $crate::output::line(format!($($argument)*)) };
}

/// In one write, however many lines and styles it has.
pub fn line(mut text: String) {
    use std::io::Write;
    if anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never {
        text = anstream::adapter::strip_str(&text).to_string();
    }
    let _ = anstream::AutoStream::always(std::io::stdout()).write_all((text + "\n").as_bytes());
}

/// A line on standard error.
macro_rules! warn {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(anstream::stderr(), $($argument)*);
    }};
}

/// Prints `value` as JSON, untouched by the handling of colour.
pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    use std::io::Write;
    let _ = writeln!(
        std::io::stdout(),
        "{}",
        serde_json::to_string_pretty(value)?
    );
    Ok(())
}

/// Tells of something that could not be used, while the rest goes on.
pub fn warning(text: impl ToString) {
    warn!(
        "{WARNING}warning{WARNING:#}: {}",
        abide_core::text::printable(&text.to_string())
    );
}

/// Whether a person at a terminal can be asked.
pub fn can_ask() -> bool {
    use std::io::IsTerminal;
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Asks on the terminal, and returns the line that is typed.
pub fn ask(question: &str) -> anyhow::Result<String> {
    use std::io::Write;
    write!(std::io::stderr(), "{question} ")?;
    let mut answer = String::new();
    anyhow::ensure!(
        std::io::stdin().read_line(&mut answer)? > 0,
        "no answer was given"
    );
    Ok(answer.trim().to_owned())
}
