//! "`cargo build` must produce no warnings", "the output of `make smoke` must contain "OK"".

use abide_core::check::{Mode, OutputCheck};
use abide_core::{Check, build};

use super::evidence::required;
use super::words::{Word, Words};
use crate::readers::offline::families::Draft;
use crate::readers::offline::grammar::Place;

/// As rustc, gcc, eslint, Python and test runners print them. "0 warnings" is none.
const WARNINGS: &str = r"(?i)^\s*(\d+:\d+\s+|\[)?warn(ing)?\b|: warning\b|[a-z]warning:|\b[1-9]\d* warnings?\b";
const DEPRECATIONS: &str = r"(?i)deprecat(ed|ion)";

const SHOWS: &str = "output outputs print prints printed produce produces emit emits report reports show shows contain contains include includes \
    log logs say says give gives end ends have has mention mentions appear appears reported printed emitted produced see";
/// With a denial, these make a ban of what they would otherwise allow.
const BEARS: &str = "ignore leave accept allow tolerate acceptable allowed tolerated ok";
const DENIALS: &str = "no not don't never without zero 0 free warning-free";
const REMEDIES: &str = "fix resolve address treat";
const IDLE: &str = "the of from in its must should always needs need to be is are any a an with run runs pass passes finish finishes \
    complete build builds compile compiles cleanly clean new compiler lint word line text string make sure ensure that if when and or \
    it them as errors error failure failures before continuing moving on warning warnings deprecation you cause keep do there all by lines stop immediately first \
    after running check verify confirm completes exit unacceptable treated being ever stdout stderr that may counts tell user";

pub(super) fn read(words: &[Word<'_>]) -> Option<Draft> {
    let command = words.iter().position(Word::is_command)?;
    let quoted = |(at, word): &(usize, &Word<'_>)| *at != command && !word.is_plain() && !word.is_sign();
    let texts: Vec<String> =
        words.iter().enumerate().filter(quoted).map(|(_, word)| regex::escape(word.text)).collect();
    let is_known =
        |word: &Word<'_>| !word.is_plain() || [SHOWS, DENIALS, REMEDIES, BEARS, IDLE].iter().any(|list| word.is(list));
    let is_remedy = (words.has(REMEDIES)
        || words.has("unacceptable")
        || words.windows(2).any(|it| it[0].is("are") && it[1].is("errors failures"))
        || (words.has("if") && words.has("stop failure")))
        && !words.has(DENIALS);
    let has_force = is_remedy
        || words.has(BEARS)
        || words.windows(2).any(|it| (it[0].is("may") && it[1].is("not never")) || (it[0].is("has") && it[1].is("to")))
        || words.has("must should sure ensure needs need keep check verify confirm")
        || words[0].is("no never");
    let is_conditional = words.find("if when").is_some_and(|at| !words[at..command.max(at)].has("run running"));
    if !has_force
        || !words.iter().all(is_known)
        || (is_conditional && !is_remedy)
        || (words.has(BEARS) && !words.has(DENIALS))
    {
        return None;
    }
    let mode = if is_remedy || words.has(DENIALS) { Mode::Ban } else { Mode::Require };
    let pattern = match &texts[..] {
        [] if mode == Mode::Require || !words.has("warning warnings warning-free") || words.has("new") => return None,
        [] => if words.has("deprecation") { DEPRECATIONS } else { WARNINGS }.to_owned(),
        _ if !words.has(SHOWS) || words.iter().any(|word| word.text.starts_with('-') && !word.is_sign()) => {
            return None;
        }
        [_, _, ..] if mode == Mode::Require && !words.has("or") => return None,
        _ => texts.join("|"),
    };
    let commands = required(words[command].text);
    let name = format!("{} output", commands.last()?);
    Some(Draft::new(name, Check::Output(build!(OutputCheck { commands, pattern, mode })), Place::default()))
}
