//! "The `planner` agent must end its answer with a confidence table."

use abide_core::Check;
use abide_core::check::ConfidenceCheck;

use super::words::{Word, Words};
use super::{Context, agents};
use crate::readers::offline::families::Draft;
use crate::readers::offline::grammar::Place;

pub(super) fn read(words: &[Word<'_>], context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let names_it = words.iter().any(|word| word.text.to_lowercase().contains("confidence"));
    let table = words.find("table").filter(|_| names_it)?;
    // What comes after a comma behind the table is about its rows.
    let demand = &words[..words[table..].find(", ; (").map_or(words.len(), |at| table + at)];
    let is_asked = demand.has(
        "end ends finish finishes close closes conclude include includes provide give add return append must should \
         need needs required require requires mandatory",
    );
    let is_firm = !demand.has("if unless may can")
        && (!demand.has("when") || demand.has("finishes done ends"))
        && demand.has("never not don't no") == demand.has("without");
    if !(is_asked && is_firm) || words.has("unless except") {
        return None;
    }
    let mut check = ConfidenceCheck::default();
    let subject = &words[..table];
    check.agents = agents(demand).map(|(_, name)| name.to_owned()).collect();
    if check.agents.is_empty() {
        let quoted = subject
            .iter()
            .take_while(|word| !word.is("must should end ends"))
            .filter(|it| !it.is_plain() && !it.is_sign());
        check.agents.extend(quoted.map(|word| word.text.to_owned()));
    }
    // "The planner must end with ..." names a doer.
    if let [the, name, must, ..] = subject
        && check.agents.is_empty()
        && the.is("the")
        && must.is("must should always")
        && (name.text.ends_with("er") || name.text.ends_with("or") || name.is("architect analyst"))
        && !name.is("answer user")
    {
        check.agents.push(name.text.to_lowercase());
    }
    if check.agents.is_empty() {
        let is_everyone = subject.has("subagent subagents sub-agent sub-agents");
        let is_main = subject.has("every each all")
            && subject.has("answer answers response responses reply replies message")
            || subject.has("your");
        check.agents.push(if is_everyone { "*" } else { is_main.then_some("main")? }.into());
    }
    let next = context.next.map_or(&[][..], |next| &next.words);
    check.threshold = threshold(words).or_else(|| threshold(next)).unwrap_or(check.threshold);
    Some(vec![Draft::new(format!("{} confidence table", check.agents[0]), Check::Confidence(check), Place::default())])
}

/// "Flag anything under 0.7", "below 70%".
fn threshold(words: &[Word<'_>]) -> Option<f64> {
    let number = words[words.find("under below than threshold")?..]
        .iter()
        .find_map(|it| it.text.trim_end_matches('%').parse::<f64>().ok())?;
    Some(if number > 1.0 { number / 100.0 } else { number }).filter(|it| (0.0..=1.0).contains(it))
}
