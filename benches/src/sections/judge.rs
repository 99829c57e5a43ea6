use std::hint::black_box;
use std::time::{Duration, Instant};

use abide_core::{Change, Rule, Subject, build};
use abide_judge::Heuristic;
use anyhow::{Result, ensure};
use ast_grep_core::tree_sitter::LanguageExt;
use ast_grep_language::SupportLang;

use super::hooks::{BANNED_LINE, CLEAN_LINE};
use crate::Bench;
use crate::project::EDITED;
use crate::race::Timing;
use crate::table::{self, Target};
use crate::workload::{ANCHOR, rules, source};

pub fn run(bench: &Bench) -> Result<()> {
    let rules: Vec<Rule> = serde_json::from_value(rules(1).into())?;
    let (rules, before) = (Vec::from_iter(&rules), source(500));
    let judge = |line: &str, broken: usize| {
        let change = Change::modified(
            EDITED,
            &before,
            before.replace(ANCHOR, &format!("  {line}\n{ANCHOR}")),
        );
        let subject = build!(Subject {
            changes: vec![change]
        });
        // A new judge has no pattern compiled, as in a hook.
        let started = Instant::now();
        let judgment =
            Heuristic::default().decide(&subject, &rules, started + Duration::from_secs(60));
        let time = started.elapsed();
        let found = judgment
            .verdicts
            .iter()
            .filter(|verdict| verdict.probability > 0.0)
            .count();
        ensure!(
            found == broken && judgment.unchecked.is_empty(),
            "`{line}` was judged wrongly: {judgment:?}"
        );
        Ok(time)
    };
    let (mut parse, mut clean, mut violation) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..bench.rounds {
        let started = Instant::now();
        black_box(SupportLang::TypeScript.ast_grep(&before));
        parse.push(started.elapsed());
        clean.push(judge(CLEAN_LINE, 0)?);
        violation.push(judge(BANNED_LINE, 1)?);
    }
    let parse = Timing::of("one parse", parse);
    table::heading("In process: 50 rules on an edit to 500 lines");
    table::baseline(&parse);
    table::row(&Timing::of("clean", clean), &parse, &[Target::Ratio(1.5)]);
    table::row(
        &Timing::of("violation", violation),
        &parse,
        &[Target::Ratio(1.5)],
    );
    Ok(())
}
