//! The results, as Markdown.

use crate::race::Timing;

/// What a case must not exceed.
#[derive(Clone, Copy)]
pub enum Target {
    /// This many times the time that it is compared with.
    Ratio(f64),
    /// This time.
    Seconds(f64),
    /// This peak of memory.
    Megabytes(f64),
}

pub fn heading(title: &str) {
    println!(
        "\n## {title}\n\n| Case | ms | Peak MB | Ratio | To | Target |\n|---|--:|--:|--:|---|---|"
    );
}

/// A case that others are compared with.
pub fn baseline(timing: &Timing) {
    println!("{} | | | |", figures(timing));
}

pub fn row(timing: &Timing, base: &Timing, targets: &[Target]) {
    let ratio = timing.median.as_secs_f64() / base.median.as_secs_f64();
    let judge = |target: &Target| {
        let (text, is_met) = match *target {
            Target::Ratio(most) => (format!("{most}×"), Some(ratio <= most)),
            Target::Seconds(most) => (
                format!("{most} s"),
                Some(timing.median.as_secs_f64() <= most),
            ),
            Target::Megabytes(most) => (
                format!("{most:.0} MB"),
                timing.peak_mb.map(|peak| peak <= most),
            ),
        };
        format!(
            "{text}: {}",
            is_met.map_or("not measured", |is_met| if is_met {
                "met"
            } else {
                "**missed**"
            })
        )
    };
    let targets: Vec<String> = targets.iter().map(judge).collect();
    println!(
        "{} | {ratio:.2} | {} | {} |",
        figures(timing),
        base.name,
        targets.join("; ")
    );
}

fn figures(
    Timing {
        name,
        median,
        peak_mb,
    }: &Timing,
) -> String {
    let peak = peak_mb.map(|peak| format!("{peak:.0}")).unwrap_or_default();
    format!("| {name} | {:.2} | {peak}", median.as_secs_f64() * 1e3)
}
