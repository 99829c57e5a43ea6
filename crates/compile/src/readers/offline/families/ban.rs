//! "Never A, B or C in D": finds the place, cuts the list into things, and asks the other families what each thing is.

use abide_core::Check;

use super::merge::merge;
use super::{Context, Draft, code, command, commit, gloss, import, path, text};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms, VERBS};
use crate::readers::offline::knowledge::actions::ACTIONS;
use crate::readers::offline::knowledge::constructs::{CONSTRUCTS, opens_code};
use crate::readers::offline::knowledge::marks::MARKS;
use crate::readers::offline::knowledge::packages::FUNCTIONS;
use crate::readers::offline::knowledge::{files, tools};
use crate::readers::offline::reading::Domain;

/// One banned thing, with its verb.
pub(super) struct Thing<'t, 'a> {
    pub terms: &'t [Term<'a>],
    /// The place that the clause itself names.
    pub place: &'t Place,
    pub clause: &'t Clause<'a>,
    pub context: &'t Context<'t, 'a>,
}

type Family = fn(&Thing<'_, '_>) -> Option<Vec<Draft>>;

/// The first to answer is taken.
const THINGS: &[Family] =
    &[commit::ban, code::ban_construct, text::ban_mark, command::ban, import::ban, path::ban, text::ban, code::ban];

impl<'a> Thing<'_, 'a> {
    /// Its code, if there is exactly one piece.
    pub fn span(&self) -> Option<&Term<'a>> {
        let mut spans = self.terms.iter().filter(|term| term.is(Span | Quote));
        spans.next().filter(|_| spans.next().is_none())
    }

    /// Its own place, within that of its section.
    pub fn scope(&self) -> Place {
        self.place.clone().within(&self.context.outer)
    }

    /// Code that is offered in its stead.
    pub fn cures(&self) -> impl Iterator<Item = &'a str> {
        let offered = self.clause.cure.iter().filter(|term| term.is(Span | Quote)).map(|term| term.text);
        offered
            .chain(self.context.cures.iter().copied())
            .filter(|cure| !self.clause.terms.iter().any(|term| term.text == *cure))
    }
}

pub(super) fn read(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    if clause.force != Force::Ban || context.setting.domain == Domain::Chat {
        return None;
    }
    let mut terms = clause.terms.clone();
    // "Never use both `a` and `b`" allows each.
    if terms.find(Span).is_some_and(|code| terms[..code].says("both") && terms[..code].has(Pivot)) {
        return None;
    }
    // "If you don't run `make`, ..." warns of what follows.
    if matches!(terms[..], [link, who, force, ..] if link.is(If) && who.is(Agent) && force.is(Pivot)) {
        return None;
    }
    gloss::pass_over(&mut terms);
    let mut purpose = [&clause.purpose[..], &context.setting.condition].concat();
    purpose.extend(take_condition(&mut terms));
    let mut place = clause.place.clone();
    // "It must not call ...", in a section on some files.
    if context.outer.names_files() && matches!(terms[..], [it, force, ..] if it.says("it") && force.is(Pivot)) {
        terms.remove(0);
    }
    let doer = take_subject(&mut terms)?;
    // "The app cannot write to `config/`" is about what the program does when it runs.
    if !doer.is_empty()
        && terms.has(Path)
        && terms.head().is_some_and(|verb| verb.is(Edit | Read | Delete))
        && doer.commit_parts.is_empty()
    {
        return None;
    }
    place.add(doer);
    place.add(take_places(&mut terms));
    let home = take_home(&mut terms, context)?;

    let ban = Ban { place, clause, context };
    let mut drafts = ban
        .list(&terms, &purpose)
        .or_else(|| {
            ban.by_example(&terms, &purpose)
                .filter(|_| !clause.is_statement || clause.terms.iter().any(|it| is_flagged_command(it.text)))
        })
        .or_else(|| ban.for_its_only_use(&terms, &purpose))?;
    // "Never deploy (`make ship`)" means the project's own command too.
    if !clause.examples.is_empty() && drafts.iter().all(|draft| matches!(draft.check, Check::Command(_))) {
        let shown = ban.by_example(&terms, &purpose).into_iter().flatten();
        shown.filter(|draft| matches!(draft.check, Check::Command(_))).for_each(|draft| merge(&mut drafts, draft));
    }
    for draft in drafts.iter_mut().filter(|_| home.names_files()) {
        if matches!(draft.check, Check::Command(_) | Check::Commit(_)) {
            return None;
        }
        draft.place.paths.retain(|path| !home.paths.contains(path));
        draft.except.push(home.clone());
    }
    Some(drafts)
}

/// Takes out "anywhere else", which exempts the paths that the passage names.
fn take_home(terms: &mut Vec<Term<'_>>, context: &Context<'_, '_>) -> Option<Place> {
    let Some(at) = terms.find(Elsewhere) else { return Some(Place::default()) };
    terms.remove(at);
    let mut home = Place::default();
    context.cures.iter().filter(|code| files::looks_like_path(code)).for_each(|path| home.add_path(path));
    Some(home).filter(Place::names_files)
}

/// Takes out an opening "when ...,".
fn take_condition<'a>(terms: &mut Vec<Term<'a>>) -> Vec<Term<'a>> {
    let pivot = terms.find(Pivot).filter(|_| terms[0].is(If | For) && !terms[0].is(In)).unwrap_or(0);
    let end = terms[..pivot].iter().rposition(|term| term.is(Comma)).unwrap_or(pivot);
    let said =
        terms.drain(..end).filter(|term| !term.is_idle() && !term.is(If | For | Repository | Source | File | And | In));
    // "Once committed" is a word about the files.
    let (age, condition): (Vec<_>, _) = said.partition(|term| term.is(Existing));
    terms.splice(..0, age);
    condition
}

/// Takes out a subject that is the doer ("Files in `src/` must not call ..."), and turns a passive around.
fn take_subject(terms: &mut Vec<Term<'_>>) -> Option<Place> {
    let Some(pivot) = terms.iter().rposition(|term| term.is(Pivot)) else { return Some(Place::default()) };
    let verb = (pivot + 1..terms.len()).find(|at| !terms[*at].is_idle());
    let is_passive = |at: usize| {
        terms[pivot..at].has(Be) || terms[at].is_participle() || terms[at].is(Live) || terms[at].says("appear change")
    };
    let has_object = |at: usize| terms[at].says("change") && terms[at + 1..].has(Path);
    match verb.filter(|at| terms[*at].is(VERBS) && !terms[..pivot].are_all(Pivot)) {
        Some(verb) if is_passive(verb) && !has_object(verb) => {
            let length = terms[verb..].iter().take_while(|term| term.is(VERBS | And | Comma | Directly)).count();
            terms[..verb + length].rotate_right(length);
        }
        // "Imports must not be ...": the subject is part of the thing's name.
        Some(_)
            if (terms[..pivot].has(Import | Subject) || terms[..pivot].says("interface"))
                && !terms[..pivot].has(Path) => {}
        Some(_) if !terms[pivot].text.is_empty() && terms[pivot].end > 0 => {
            let is_relative = terms[..pivot].has(Agent);
            let subject: Vec<Term<'_>> = terms.drain(..pivot).filter(|term| !term.is(Agent)).collect();
            // In "packages we don't use", the noun is what is banned.
            return if subject.are_all(Pivot) || is_relative && subject.are_all(Module | Function | Command | Syntax) {
                Some(Place::default())
            } else {
                Place::read(&subject)
            };
        }
        _ => {}
    }
    Some(Place::default())
}

fn take_places(terms: &mut Vec<Term<'_>>) -> Place {
    let mut prepositions = crate::readers::offline::grammar::Tags::from(In);
    let is_sent_away = terms.find(To).is_some_and(|to| terms[to..].says("path") || terms.says("ship deploy"));
    if !terms.has(Push | Commit | Assign) && !is_sent_away {
        prepositions |= To;
    }
    let imports_package =
        terms.find(From).is_some_and(|from| terms[..from].iter().any(|it| it.is(Span) && it.text.contains(['/', '@'])));
    // "Importing `testing` from production code".
    let is_from_kind = terms
        .find(From)
        .is_some_and(|from| (terms[..from].has(Span) || terms[0].is_participle()) && !terms[from..].has(Span));
    if terms.has(Call | Read) || terms.says("link") || (imports_package || is_from_kind) && terms.has(Import | Use) {
        prepositions |= From;
    }
    let mut place = Place::take(terms, prepositions);
    // "A TypeScript `enum`". In "raw SQL" or "React hooks", the name is part of the thing.
    let is_language = |term: &Term<'_>| files::kind(term).is_some_and(|kind| !kind.languages.is_empty());
    while let Some(at) =
        terms.windows(2).position(|pair| is_language(&pair[0]) && !pair[1].is(File | Source | And | Comma | Filler))
    {
        place.add(Place::gather(&[terms.remove(at)]));
    }
    place
}

struct Ban<'t, 'a> {
    place: Place,
    clause: &'t Clause<'a>,
    context: &'t Context<'t, 'a>,
}

impl<'a> Ban<'_, 'a> {
    fn thing(&self, terms: &[Term<'a>], purpose: &[Term<'a>]) -> Option<Vec<Draft>> {
        let thing = Thing { terms, place: &self.place, clause: self.clause, context: self.context };
        // "Read-only" and "immutable" protect files. Of a name, they only describe it.
        let protects = terms.iter().any(|term| term.is(Pivot) && term.is(Edit));
        let drafts = if protects { path::ban(&thing) } else { THINGS.iter().find_map(|family| family(&thing)) }?;
        let serves = |draft: &Draft| {
            let id = draft.name.trim_start_matches("no ");
            let is_own = |word: &Term<'_>| {
                CONSTRUCTS.knows(id, word) || MARKS.knows(id, word) || word.is(Use) || files::mentions(id, word.stem)
            };
            purpose.iter().all(|word| is_own(word) || tools::purposes(id).any(|words| word.says(words)))
        };
        drafts.iter().all(serves).then_some(drafts)
    }

    /// Every thing of the list. Trailing things that are only words may be left to a model.
    fn list(&self, terms: &[Term<'a>], purpose: &[Term<'a>]) -> Option<Vec<Draft>> {
        if let Some(drafts) = self.thing(terms, purpose) {
            return Some(drafts);
        }
        let items = items(terms);
        let is_plain_list = items.get(1).is_some_and(|(joint, _)| *joint != "and")
            && (terms.head().is_some_and(|verb| verb.says("use"))
                || terms.first().is_some_and(|first| first.says("no")))
            && terms.iter().rfind(|term| !term.is_idle()).is_some_and(|last| last.is(Span));
        // "`A` and B are banned".
        let is_subject_list = terms.last().is_some_and(|last| last.is(Pivot)) && !terms.has(Together);
        let (mut drafts, mut verbs, mut is_partial) = (Vec::new(), &terms[..0], false);
        for (at, (joint, item)) in items.iter().enumerate() {
            let has_verb = item.head().is_some_and(|head| head.is(VERBS) && (at == 0 || verbs.has(VERBS)));
            // In "never `cat` or read `.env`", the code is a verb.
            let is_verb = at == 0
                && matches!(item, [force, code] if force.says("never do_not don't") && code.is(Span) && !code.text.contains(' '))
                && items.get(1).is_some_and(|(_, next)| next[0].is_order() && next.has(Path));
            if is_verb {
                return self.variants(items[1].1, purpose).filter(|_| items.len() == 2);
            }
            let is_last = at + 1 == items.len();
            let is_lone_verb = item.are_all(VERBS) && !is_last;
            let found = if is_lone_verb {
                self.shared_object(item, &items[at + 1..], purpose)
            } else {
                let inherited =
                    self.variants(&[verbs, item].concat(), purpose).filter(|_| !has_verb || !verbs.is_empty());
                inherited
                    .filter(|_| !has_verb)
                    .or_else(|| self.variants(item, purpose).filter(|_| has_verb || verbs.is_empty()))
                    .or_else(|| self.variants(&[verbs, item].concat(), purpose))
            };
            // "Never A and B" may ban only the two together.
            let is_joint_act = *joint == "and" && has_verb && item.head().is_some_and(Term::is_order);
            match found {
                Some(found) if !is_joint_act => found.into_iter().for_each(|draft| merge(&mut drafts, draft)),
                // A deed of its own narrows no other, unless it ends the list with words that may hold for all.
                None if *joint != "and"
                    && (is_lone_verb
                        || at == 0 && item.len() > 2 && item[0].says("never do_not don't")
                        || item.head().is_some_and(Term::is_order) && item.iter().any(|it| !it.is(VERBS)))
                    && match items.get(at + 1) {
                        Some((joint, next)) => *joint != "and" && next.head().is_some_and(Term::is_order),
                        None => !item.has(In | If | For | To | With | Without | Except | Before | From | Agent),
                    }
                    && !item.says("that") =>
                {
                    is_partial = true
                }
                None if (at > usize::from(*joint == "and" && !is_subject_list) || at == 0 && is_plain_list)
                    && !item.has(Span | In | If | For | To | With | Without | Except | Before | From)
                    && !item.says("that") =>
                {
                    is_partial = true
                }
                _ => return None,
            }
            if has_verb {
                verbs = &item[..item
                    .iter()
                    .take_while(|term| term.is_idle() && !term.is(Directly) || term.is(VERBS - Do) && !term.is(Syntax))
                    .count()];
            }
        }
        drafts.first_mut()?.is_partial = is_partial;
        Some(drafts)
    }

    /// "Edit or delete `X`": a verb takes the object of a later one, or stands alone among other commands.
    fn shared_object(
        &self,
        verb: &[Term<'a>],
        later: &[(&str, &[Term<'a>])],
        purpose: &[Term<'a>],
    ) -> Option<Vec<Draft>> {
        let (_, last) = later.iter().find(|(_, item)| !item.are_all(VERBS)).or(later.last())?;
        // In "push tags", the second word is a noun.
        let is_verb = |term: &&Term<'_>| term.is(VERBS) && !(term.is(Act | Do) && term.text.ends_with('s'));
        let object = &last[last.iter().take_while(|term| is_verb(term) || term.is_idle()).count()..];
        let are_commands = |drafts: Vec<Draft>| drafts.iter().all(|draft| matches!(draft.check, Check::Command(_)));
        self.variants(&[verb, object].concat(), purpose)
            .or_else(|| self.variants(last, purpose).is_some_and(are_commands).then(|| self.thing(verb, purpose))?)
    }

    /// Reads "call `A` or `B` directly" once for each piece of code.
    fn variants(&self, terms: &[Term<'a>], purpose: &[Term<'a>]) -> Option<Vec<Draft>> {
        let Some(start) = terms.find(Span | Quote).filter(|_| terms.has(And | Comma)) else {
            return self.thing(terms, purpose);
        };
        let run = terms[start..].iter().take_while(|term| is_in_run(term, &terms[..start])).count();
        let end = start + terms[start..start + run].iter().rposition(|term| term.is(Span | Quote))? + 1;
        let mut drafts = Vec::new();
        for span in terms[start..end].iter().filter(|term| term.is(Span | Quote)) {
            let found = self.thing(&[&terms[..start], &[*span], &terms[end..]].concat(), purpose)?;
            found.into_iter().for_each(|draft| merge(&mut drafts, draft));
        }
        Some(drafts)
    }

    /// "Never use debug macros (`dbg!`)", "never kill processes with `pkill`": the code says what the words mean.
    fn by_example(&self, terms: &[Term<'a>], purpose: &[Term<'a>]) -> Option<Vec<Draft>> {
        let means = terms
            .find(With)
            .filter(|at| terms[*at..].are_all(With | Span | And | Run | Call | Command | Comment | Syntax));
        let (words, examples) = means.map_or((terms, &self.clause.examples[..]), |at| terms.split_at(at));
        // An operator of the shell is no program: "with `nohup` or `&`".
        let examples: &[Term<'a>] = &examples.iter().filter(|it| it.text != "&").copied().collect::<Vec<_>>();
        // In "never skip the tests (`npm test`)", the command is what is wanted.
        let is_upheld = words.says(tools::LAPSES) && examples.texts(Span).into_iter().any(tools::is_check);
        if examples.is_empty() || is_upheld {
            return None;
        }
        // A command with its flags says all that the words do.
        let is_spelled_out = examples.texts(Span).into_iter().all(|code| {
            means.is_none() && (is_flagged_command(code) || is_task(code))
                || has_one_job(code) && !words.says(tools::SELECTIVE_AIMS)
        });
        if words.has(Span | If | Without | Except | Before)
            || words.has(In | For | From | To) && !is_spelled_out
            || words.says("that own untrusted unvalidated unsanitized")
        {
            return None;
        }
        let verbs = Use | Call | Run | Import | Add | Write | Hardcode;
        let verb = words.head().copied().filter(|head| (head.is(verbs) || head.says("open")) && means.is_none());
        let is_listed = means.is_none() && (verb.is_some() || is_noun_phrase(words));
        let verb = match verb {
            Some(verb) if verb.says("open") => words.says("editor pager").then(|| Term::implied("run", Run)),
            None if (is_listed || words.head().is_some_and(|it| it.is(Import))) && words.has(Module | Import) => {
                Some(Term::implied("import", Import))
            }
            verb => verb,
        };
        let mut drafts = Vec::new();
        // "Never dump the environment with `env`": a known deed, as far as the code does it.
        if let Some((commands, unless)) = ACTIONS.find(words, Default::default()).map(|deed| deed.meaning.patterns())
            && examples.has(Span)
            && examples.texts(Span).iter().all(|code| commands.iter().any(|known| known == code))
        {
            let commands = examples.texts(Span).into_iter().map(String::from).collect();
            return self
                .thing(words, purpose)
                .map(|_| vec![command::draft(format!("no {}", examples.texts(Span)[0]), commands, unless)]);
        }
        // "No filler words such as "simply" in the docs". With no place, that may be about replies.
        let is_written = self.place.names_files() || !self.place.regions.is_empty() || words.has(Commit);
        for quote in examples.iter().filter(|term| term.is(Quote) && words.has(Word) && is_written) {
            let found = self.thing(&[Term::implied("word", Word), *quote], purpose)?;
            found.into_iter().for_each(|draft| merge(&mut drafts, draft));
        }
        for example in examples.iter().filter(|term| term.is(Span)) {
            let is_directive =
                MARKS.find(&[*example], Default::default()).is_some() || text::is_directive(example.text);
            let is_specific = example.text.contains([' ', '-']) && command::is_command(example.text);
            let is_named = verb.is_some_and(|verb| !verb.is(Hardcode))
                && example.text.contains(['(', '.', '!', ':'])
                && !example.text.contains([' ', '"', '\''])
                || verb.is_some_and(|verb| {
                    verb.is(Import)
                        || verb.is(Hardcode) && !example.text.contains('(')
                        || verb.says("run execute start launch")
                })
                || words.has(Module | Function) && means.is_none() && verb.is_some()
                || is_listed
                    && (FUNCTIONS.has(example.text) || example.text.ends_with("()") || example.text.ends_with('!'));
            let said = words
                .iter()
                .filter(|term| !term.is_idle() && !term.is(File | Source | Repository | With | And | Command));
            let is_silencer = example.text.starts_with(['@', '#'])
                && words.says("suppress silence skip disable ignore mark annotate decorate");
            let is_phrase = example.text.contains(' ')
                && (CONSTRUCTS.find(&[*example], Default::default()).is_some()
                    || (is_listed || means.is_some()) && example.text.split(' ').next().is_some_and(opens_code));
            let is_plain = is_silencer
                || has_one_job(example.text) && !words.says(tools::SELECTIVE_AIMS)
                || is_listed && is_distinctive(example.text) && !words.iter().any(is_about_manner)
                || is_phrase
                || is_listed && example.text.starts_with("--")
                || is_listed && command::is_command(example.text) && !example.is(Path)
                || is_directive
                || is_specific
                || is_named
                || words.says("full whole entire") && command::is_command(example.text);
            let purpose = if is_plain { purpose.to_vec() } else { said.chain(purpose).copied().collect() };
            let runs = command::is_command(example.text);
            let whole = words.iter().filter(|term| term.says("full whole entire") || term.says("root") && !runs);
            let verb = verb.filter(|verb| !runs || !verb.is(Add | Write));
            let terms: Vec<Term<'a>> = verb.iter().chain(whole).chain([example]).copied().collect();
            self.thing(&terms, &purpose)?.into_iter().for_each(|draft| merge(&mut drafts, draft));
        }
        (!drafts.is_empty()).then_some(drafts)
    }

    /// "Never use `grep` for searching". A call is left to a model: `print` for debugging is not every `print`.
    fn for_its_only_use(&self, terms: &[Term<'a>], purpose: &[Term<'a>]) -> Option<Vec<Draft>> {
        let start = terms.find(Span)?;
        let (thing, aim) = terms.split_at(start + terms[start..].find(For | If | To)?);
        // "Never use `git add -f` to ...": the flag has no other use.
        let code = terms[start].text;
        let is_sole_use = is_flagged_command(code) || has_one_job(code) && !aim.says(tools::SELECTIVE_AIMS);
        let is_everything = aim.says("whole entire") && aim.has(Repository) && code.ends_with(" .");
        if aim[0].is(To) && !aim[0].says("on onto against into") && is_sole_use || is_everything {
            return self.list(thing, purpose);
        }
        if aim.says("these those them that") || aim[1..].are_all(Pivot) {
            return None;
        }
        let aim = aim[1..].iter().filter(|term| !term.is_idle() && !term.is(File | Source | Repository | And));
        let drafts = self.list(thing, &aim.chain(purpose).copied().collect::<Vec<_>>())?;
        let is_receiver = terms[thing.len()].says("on");
        drafts
            .iter()
            .all(|draft| match &draft.check {
                Check::Code(check) => is_receiver || !check.structures.is_empty(),
                check => is_receiver || matches!(check, Check::Command(_) | Check::Import(_)),
            })
            .then_some(drafts)
    }
}

/// "No debug macros" or "debug macros are banned", but not "never duplicate helpers".
fn is_noun_phrase(words: &[Term<'_>]) -> bool {
    let force = words.find(Pivot).unwrap_or(0);
    let is_whole = words[force..].are_all(Pivot) || words[force].says("no avoid");
    is_whole && !words.head().is_some_and(|head| head.is(VERBS))
}

/// Whether `code` is a program, or a flag of one, that is there for one thing.
fn has_one_job(code: &str) -> bool {
    tools::is_bare_program(code) && !abide_judge::programs::is_versatile(code)
        || code.starts_with("--") && code != "--force"
}

/// Whether `code` is spelled as the name of one thing, and not as a word or a sample: `toMatchSnapshot`, `<br>`.
fn is_distinctive(code: &str) -> bool {
    let is_camel_case = code.starts_with(char::is_lowercase) && code.contains(char::is_uppercase);
    !code.contains([' ', '"', '\'', '(']) && (is_camel_case || code.starts_with(['<', '@']) || code.contains("::"))
}

/// Whether `word` says how code is named or used, so that a piece of code beside it is only a sample.
fn is_about_manner(word: &Term<'_>) -> bool {
    word.says("name abbreviation prefix suffix unnecessary redundant needless excessive floating missing duplicate")
        || word.text.starts_with("un") && word.is_participle()
}

/// A command of several words. One of git's does too many things to stand for a deed.
fn is_task(code: &str) -> bool {
    code.contains(' ') && !code.starts_with("git ") && command::is_command(code)
}

fn is_flagged_command(code: &str) -> bool {
    code.contains(" -") && command::is_command(code)
}

/// Whether `term` continues a list of code that follows `before`: "to `a` or to `b`".
fn is_in_run(term: &Term<'_>, before: &[Term<'_>]) -> bool {
    term.is(Span | Quote | And | Comma)
        || term.is(Filler) && !term.is(Directly | Be) && !term.says("the")
        || term.is(To | From) && before.has(To | From)
}

/// The items of a list, each with the word that joins it to the one before. Code that stands side by side is one item.
fn items<'t, 'a>(terms: &'t [Term<'a>]) -> Vec<(&'a str, &'t [Term<'a>])> {
    let (mut items, mut start, mut joint) = (Vec::new(), 0, "");
    for at in 0..=terms.len() {
        if terms.get(at).is_none_or(|term| term.is(And | Comma)) {
            let item = &terms[start..at];
            let after = terms[at..].iter().find(|term| term.is(Span | Quote) || !is_in_run(term, item));
            if item.iter().rfind(|it| !it.is(And | Comma)).is_some_and(|last| last.is(Span | Quote))
                && after.is_some_and(|it| it.is(Span | Quote))
            {
                continue;
            }
            items.extend((!item.are_all(Pivot)).then_some((joint, item)));
            (start, joint) = (at + 1, terms.get(at).map_or("", |term| term.text));
        }
    }
    items
}
