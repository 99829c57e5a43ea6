//! Cuts the bans of a prompt into acts, and reads for how long and how firmly each is meant.

use abide_core::Enforcement;
use abide_core::english::Class::*;
use abide_core::english::{Clause, Force, Word, clauses};
use abide_core::text::shorten;

use super::acts::{freeze, is_command, outside, spare};
use super::address::{Address, Opening, supposes};
use super::places::Place;
use super::said::{Lasts, Said};
use super::scene::{Scene, after, ends_part, members, until, with_verb};
use super::voice::Sentence;
use crate::session::prompt::naming::is_idle;
use crate::session::prompt::subject::awaited;

/// Limit (turns): Acts that one prompt can forbid. The rest are not read.
const MAX_ACTS: usize = 24;

/// An act with more words has a condition in it that no check can hold.
const LONGEST_ACT: usize = 12;

/// A longer sentence is quoted from its ban on.
const LONGEST_QUOTE: usize = 160;

/// A rule, and the byte of the prompt at which it is stated.
pub(super) type Stated = (usize, Said);

/// How an act is forbidden.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// "Don't touch it."
    Verb,
    /// "No commits."
    Absence,
    /// "It is off limits."
    Thing,
    /// "Leave it alone."
    Place,
}

struct Ban<'a> {
    sentence: &'a Sentence<'a>,
    at: usize,
    cue: &'a str,
    form: Form,
    address: Address,
    /// Its words say that the user will end it.
    waits: bool,
    words: Vec<Word>,
    /// The rest of the sentence.
    rest: &'a [Word],
}

impl Scene<'_> {
    pub fn bans(&self) -> Vec<Stated> {
        let (mut all, mut room) = (Vec::new(), MAX_ACTS);
        for clause in &clauses(&self.voice.text) {
            if let Some(ban) = self.ban(clause) {
                let rules = self.rules_of(&ban, &mut room);
                all.extend(rules.into_iter().map(|it| (ban.at, it)));
            }
        }
        let confinements = self.sentences.iter().filter(|it| it.has(Confines));
        all.extend(
            confinements
                .take(room)
                .filter_map(|it| self.confinement(it)),
        );
        all
    }

    fn ban<'a>(&'a self, clause: &'a Clause) -> Option<Ban<'a>> {
        let is_denied = clause.force.denies();
        let first = clause.words.iter().map(|it| it.span.start).min();
        let at = [first, is_denied.then_some(clause.cue_at)]
            .into_iter()
            .flatten()
            .min()?;
        let sentence = self.sentence_at(at).filter(|_| !self.voice.is_quoted(at))?;
        let (opening, cue) = (Opening::new(sentence, at), clause.cue.as_str());
        let mut words: Vec<Word> = clause.words.iter().map(respelled).collect();
        let is_program = is_command(&words) && until(AfterBan, &words).len() == 1;
        let look = WantsLook
            .find(&words)
            .filter(|it| !is_denied && words[..it.start].iter().all(|it| it.is(LeadIn)));
        let next = look.and_then(|_| Before.find(&words));
        let (address, mut form) = if let Some(before) = &next {
            // "Show me the diff before you commit."
            words.drain(..before.end);
            (
                opening.frame(sentence).filter(|_| clause.force.affirms())?,
                Form::Verb,
            )
        } else if NoThing.has(cue) && !No.has(cue) && at == clause.cue_at {
            // "Nothing in `a/` may change", and not "nothing to commit".
            let verb = words.iter().position(|it| it.is(Modal));
            words.truncate(verb.filter(|at| Touching.has_any(&words[*at..]))?);
            (
                opening.frame(sentence).filter(|_| opening.own.is_empty())?,
                Form::Place,
            )
        } else if !is_denied {
            // "I'll push it myself."
            let is_own = clause.force == Force::Order && words.iter().any(|it| it.text == "myself");
            words.drain(..OwnPlan.starts(&words).filter(|_| is_own)?);
            // To look at a thing oneself does not forbid the agent to.
            let shared = [Updating, Coding, Running, TestCheck, BuildCheck];
            (!shared.iter().any(|it| it.has_any(&words))).then_some(())?;
            (opening.frame(sentence)?, Form::Verb)
        } else if (Not.has(cue) || Instead.has(cue)) && is_program {
            // "Use pnpm, not npm."
            let choice = Opening::new(
                sentence,
                sentence
                    .words
                    .iter()
                    .find(|it| it.text == "use")?
                    .span
                    .start,
            );
            (choice.own.is_empty() && !clause.is_indirect).then_some(())?;
            (opening.frame(sentence)?, Form::Absence)
        } else {
            (opening.address(sentence, clause)?, form_of(clause))
        };
        if words
            .first()
            .is_some_and(|it| it.is_gerund() && it.text != "anything")
            && form != Form::Absence
        {
            form = Form::Verb;
        }
        let is_meant_for_tool =
            opening.describes_tool() && form != Form::Place && !Touching.has_any(&words);
        let end = words.iter().map(|it| it.span.end).max().unwrap_or(0);
        let cue_end = sentence
            .from(clause.cue_at)
            .get(cue.split(' ').count() - 1)
            .map_or(0, |it| it.span.end);
        let end = if is_denied { end.max(cue_end) } else { end };
        Some(Ban {
            sentence,
            at,
            cue,
            form,
            waits: next.is_some() || HoldsBack.has(cue),
            address: if is_meant_for_tool {
                Address::Unsure
            } else {
                address
            },
            words,
            rest: self.sentence_at(end.saturating_sub(1))?.from(end),
        })
    }

    fn rules_of(&self, ban: &Ban, room: &mut usize) -> Vec<Said> {
        let words = after(BeforeVerb, after(Insists, after(BeforeVerb, &ban.words)));
        let words = if ban.form == Form::Verb || is_fact_too(ban.cue) {
            words
        } else {
            after(BeforeBan, words)
        };
        let (acts, tail) = words.split_at(end_of_acts(words));
        let (enforce, lasts) = terms(ban, tail);
        if ban.form == Form::Absence && is_no_ban(acts, tail, ban.sentence) {
            return Vec::new();
        }
        // "Don't commit without running the tests" is a duty.
        if self.demands(tail).is_some() || FineNow.find(ban.rest).is_some() {
            return Vec::new();
        }
        let exception = Except.starts(ban.rest).filter(|_| !ban.rest[0].is(If));
        let spared = exception.map(|length| self.places(&ban.rest[length..]));
        let mut all = Vec::new();
        for act in self
            .acts_of(ban, acts)
            .iter()
            .filter(|it| it.len() <= LONGEST_ACT)
        {
            let Some(left) = room.checked_sub(1) else {
                break;
            };
            *room = left;
            let Some(mut said) = self.rule_of(ban, act) else {
                continue;
            };
            // "Don't touch the code, only the tests."
            let others = [tail, ban.rest].concat();
            if said.is_freeze()
                && matches!(&others[..], [only, next, ..] if (only.is(Only) || only.is(EndsNegation)) && (next.is(Determiner) || next.is_name()))
            {
                continue;
            }
            // One yes is for the work, and not for each of its edits.
            let (enforce, lasts) = match enforce {
                Enforcement::Ask if said.is_freeze() && spared.is_none() => {
                    (Enforcement::Block, Lasts::Awaiting)
                }
                _ => (enforce, lasts),
            };
            let is_exact = spared.as_ref().is_none_or(|it| spare(&mut said, it));
            let enforce = if is_exact {
                enforce
            } else {
                Enforcement::Advise
            };
            all.push(said.stated(
                &self.quote(ban.sentence, ban.at, &ban.words),
                enforce,
                lasts,
            ));
        }
        all
    }

    /// Each member of the list, with the verb or the object that it shares with another.
    fn acts_of(&self, ban: &Ban, words: &[Word]) -> Vec<Vec<Word>> {
        let mut acts: Vec<Vec<Word>> = Vec::new();
        for member in members(words).flat_map(slashed) {
            let member = until(AfterBan, &member);
            let Some(first) = member.first() else {
                continue;
            };
            let has_verb = [Verb, Harming, Committing, EverydayVerb, Running]
                .iter()
                .any(|it| first.is(*it))
                && !(first.is(AboutTests) && member.len() > 1 && !acts.is_empty());
            let follows_and = ban
                .sentence
                .before(first.span.start)
                .last()
                .is_some_and(|it| it.text == "and");
            match acts.last() {
                _ if ban.form != Form::Verb => acts.push(member.to_vec()),
                // "Don't touch the tests and fix the bug."
                Some(last) if has_verb && follows_and && (last.len() > 1 || member.len() > 1) => {
                    break;
                }
                Some(last) if !has_verb && last.len() > 1 => {
                    let verb = Updating.starts(last).unwrap_or(1);
                    acts.push([&last[..verb], member].concat());
                }
                _ => acts.push(member.to_vec()),
            }
        }
        // "Don't edit or delete the tests."
        for at in (1..acts.len()).rev().filter(|_| ban.form == Form::Verb) {
            if matches!(&acts[at - 1][..], [verb] if verb.is(Harming) || verb.is(Creating)) {
                let object = acts[at][1..].to_vec();
                acts[at - 1].extend(object);
            }
        }
        if acts.is_empty() && is_read_only(ban.cue) {
            acts.push(Vec::new());
        }
        acts
    }

    fn rule_of(&self, ban: &Ban, act: &[Word]) -> Option<Said> {
        let touching = |words: &[Word]| self.on_files(&with_verb("touch", words));
        match ban.form {
            Form::Thing if is_read_only(ban.cue) && is_occasion(act) => Some(freeze()),
            Form::Thing | Form::Place if is_pointer(act) => touching(&self.antecedent(ban)?),
            // "Keep the API unchanged" need not mean its folder.
            Form::Place
                if ban
                    .sentence
                    .from(ban.at)
                    .first()
                    .is_some_and(|it| it.text == "keep") =>
            {
                self.on_files(&with_verb("change", act))
            }
            Form::Place => touching(act),
            Form::Thing if is_fact_too(ban.cue) => touching(act),
            Form::Thing => touching(act).or_else(|| self.absence(after(Determiner, act))),
            Form::Absence => {
                // By itself, "any" is the type.
                let act = if act.len() > 1 {
                    after(Indefinite, act)
                } else {
                    act
                };
                let act = &act[usize::from(act.first()?.text == "more")..];
                match act.split_last()? {
                    _ if Touching.starts(act).is_some() || act[0].is_gerund() => self.act(act),
                    // "No schema changes."
                    (last, thing) if last.is(Touching) => {
                        self.on_files(&with_verb("change", thing))
                    }
                    _ => self.absence(act),
                }
            }
            Form::Verb => self.rule_of_verb(ban, act),
        }
    }

    fn rule_of_verb(&self, ban: &Ban, act: &[Word]) -> Option<Said> {
        let (verb, object) = act.split_at(Updating.starts(act).unwrap_or(1).min(act.len()));
        let first = verb.first()?;
        // "Never pushed it" tells of the past.
        if first.text.ends_with("ed") && object.iter().all(|it| it.span.start > first.span.start) {
            return None;
        }
        let is_left_out = Without.has(ban.cue) && !first.is_gerund();
        if is_left_out {
            return Further
                .has_any(act)
                .then(|| self.absence(after(Indefinite, act)))?;
        }
        if TheRest.has_any(object)
            && FileWord.has_any(object)
            && Touching.is(verb)
            && is_pointless(object)
        {
            return self.all_but_named(ban);
        }
        if !is_pointer(object) || Coding.is(verb) {
            let is_whole = !object.iter().any(|it| it.text == "else");
            return is_whole.then(|| self.act(act))?;
        }
        let named = self.antecedent(ban);
        let is_work = first.is(Task) && !first.is(Harming);
        match named {
            // "Fix a.ts but don't commit it" is about the work, and "a.log is mine, don't commit it" about the file.
            Some(name)
                if is_work && !(name.iter().any(Word::is_name) && self.tells_of_thing(ban)) =>
            {
                self.act(verb)
            }
            Some(name) => self.act(&[verb, &name].concat()),
            None => is_work.then(|| self.act(verb))?,
        }
    }

    /// The part before the ban, be it in the sentence before.
    fn part_before(&self, ban: &Ban) -> &[Word] {
        let index = self.index_at(ban.at);
        let own = self.sentences[index]
            .before(ban.at)
            .split_inclusive(ends_part);
        let earlier = self.sentences[..index].last().into_iter();
        let parts = earlier
            .flat_map(|it| it.words.split_inclusive(ends_part))
            .chain(own);
        let mut parts = parts.map(|it| until(OpensClause, after(BeforeBan, it)));
        parts.rfind(|it| !it.is_empty()).unwrap_or_default()
    }

    fn tells_of_thing(&self, ban: &Ban) -> bool {
        let part = self.part_before(ban);
        Finite.has_any(part) || Speaker.has_any(part)
    }

    /// What "it" stands for.
    fn antecedent(&self, ban: &Ban) -> Option<Vec<Word>> {
        let part = self.part_before(ban);
        let names: Vec<Word> = part.iter().filter(|it| it.is_name()).cloned().collect();
        let named = match part.iter().position(|it| it.is(Finite)) {
            Some(verb) if verb > 0 => &part[..verb],
            _ if names.len() == 1 => &names,
            _ => part.get(1..)?,
        };
        Some(named.to_vec()).filter(|it| !is_idle(it))
    }

    /// "Fix a.ts, and don't touch any other file."
    fn all_but_named(&self, ban: &Ban) -> Option<Said> {
        let words = self.sentences.iter().flat_map(|it| it.before(ban.at));
        let names = words.filter(|it| it.is_name()).take(MAX_ACTS);
        let globs = Vec::from_iter(names.flat_map(|it| self.paths(it)));
        (!globs.is_empty()).then(|| {
            outside(&[Place {
                globs,
                ..Place::default()
            }])
        })?
    }

    /// The places of the list at the start of `words`. None if one is not understood.
    fn places(&self, words: &[Word]) -> Vec<Place> {
        let words = &words[..end_of_acts(words)];
        let is_listed = |member: &&[Word]| {
            let member = after(BeforeBan, member);
            member
                .first()
                .is_some_and(|it| !it.is(Verb) && !it.is(Cue) && !it.is(OpensBan))
                && !Finite.has_any(member)
        };
        let end = words
            .iter()
            .position(|it| it.text == "-" || it.is(EndsNegation) || it.is(Cue));
        let members = members(&words[..end.unwrap_or(words.len())]).take(MAX_ACTS);
        let members = members
            .enumerate()
            .take_while(|(at, it)| *at == 0 || is_listed(it));
        let places = members.map(|(_, it)| self.place(until(AfterBan, it)));
        places.collect::<Option<_>>().unwrap_or_default()
    }

    /// "Only touch `src/ui`."
    fn confinement(&self, sentence: &Sentence) -> Option<Stated> {
        let found = Confines.find(&sentence.words)?;
        let at = sentence.words[found.start].span.start;
        let opening = Opening::new(sentence, at);
        let is_order = opening
            .own
            .iter()
            .all(|it| it.text.starts_with("you") || it.is(Modal) || it.is(Be));
        (is_order && !sentence.text.ends_with('?') && !self.voice.is_quoted(at)).then_some(())?;
        let rest = &sentence.words[found.end..];
        let places = self.places(rest);
        let is_sure = opening.frame(sentence)? == Address::Sure
            && !sentence.has(ThisStep)
            && !supposes(&rest[end_of_acts(rest)..])
            && Except.find(rest).is_none()
            // "Only change a.ts if you must" and "stick to the schema" confine nothing.
            && !places.iter().any(|it| it.is_loose && !Touching.has_any(&sentence.words[found.clone()]));
        let mut said = outside(&places)?.stated(
            &self.quote(sentence, at, rest),
            Enforcement::Block,
            Lasts::Session,
        );
        if !is_sure {
            said.only_advise();
        }
        Some((at, said))
    }

    /// The user's words for a rule that starts at the byte `at`, and may end in a later line with `words`.
    pub fn quote(&self, sentence: &Sentence, at: usize, words: &[Word]) -> String {
        let last = words
            .iter()
            .map(|it| it.span.start)
            .max()
            .and_then(|it| self.sentence_at(it));
        let own = match sentence.text.len() > LONGEST_QUOTE {
            true => self
                .voice
                .text
                .get(at..sentence.start + sentence.text.len()),
            false => None,
        };
        let item = last
            .filter(|it| it.start > sentence.start)
            .map(|it| it.text);
        let parts = [own.unwrap_or(sentence.text)].into_iter().chain(item);
        let parts: Vec<&str> = parts
            .map(|it| it.trim_start_matches(['-', '*', '•', ' ']))
            .collect();
        shorten(&parts.join(" "), 2 * LONGEST_QUOTE).into_owned()
    }
}

fn form_of(clause: &Clause) -> Form {
    match clause.cue.as_str() {
        cue if No.has(cue) || cue == "stop using" => Form::Absence,
        cue if AsItIs.has(cue) => Form::Place,
        cue if BansThing.has(cue) && !Without.has(cue) => Form::Thing,
        _ => Form::Verb,
    }
}

/// Where the condition, the reason or the next sentence starts.
fn end_of_acts(words: &[Word]) -> usize {
    let ends = |at: &usize| {
        let (word, rest) = (&words[*at], &words[*at..]);
        let is_subject = word.text == "it" && *at > 1 && !after(AfterBan, &rest[1..]).is_empty();
        let opens = [Supposes, SureTime, RunsOn, Without, Before, Concede];
        // "As any" is code.
        let is_code = word.text == "as" && rest.len() <= 2;
        *at > 0
            && !is_code
            && (is_subject
                || word.is_set_off && !word.is_name() && !words[at - 1].has_colon
                || opens.iter().any(|it| it.starts(rest).is_some()))
    };
    (0..words.len()).find(ends).unwrap_or(words.len())
}

fn terms(ban: &Ban, tail: &[Word]) -> (Enforcement, Lasts) {
    let all = [&ban.words[..], ban.rest].concat();
    let waits =
        awaited(tail).is_some() || (Before.starts(tail).is_some() && OwnPerson.has_any(tail));
    let tail = if tail.is_empty() {
        after(AfterBan, ban.rest)
    } else {
        tail
    };
    let waits = waits || awaited(tail) == Some(0);
    let asks = AsksFirst.has(ban.cue)
        || ban.cue == "only"
        || (tail
            .first()
            .is_some_and(|it| it.is(Without) || it.text == "unless" || it.is(Before))
            && (Consent.find(tail).is_some() || Asking.find(tail).is_some() || waits));
    let is_standing = ban.cue == "never" || ban.sentence.has(Standing);
    let is_conditional = (supposes(tail) || Without.starts(tail).or(Before.starts(tail)).is_some())
        && !(waits || asks || Standing.starts(tail).is_some() || Later.has_any(tail));
    // "It is read-only, so the write fails" only tells.
    let only_tells = is_fact_too(ban.cue) && !is_occasion(&ban.words) && !ban.rest.is_empty();
    let is_doubted = ban.address == Address::Unsure || is_conditional || only_tells;
    match () {
        () if ThisStep.find(&ban.words).is_some() || (is_doubted && ban.sentence.has(ThisStep)) => {
            (Enforcement::Advise, Lasts::Turn)
        }
        () if is_doubted => (Enforcement::Advise, Lasts::Session),
        () if asks => (Enforcement::Ask, Lasts::Standing),
        () if waits || ban.waits || ForNow.find(&all).is_some() => {
            (Enforcement::Block, Lasts::Awaiting)
        }
        () if is_standing => (Enforcement::Block, Lasts::Standing),
        () => (Enforcement::Block, Lasts::Session),
    }
}

/// Whether "no" answers or tells: "no commit it", "no commits since Monday", "no change".
fn is_no_ban(acts: &[Word], tail: &[Word], sentence: &Sentence) -> bool {
    let acts = until(AfterBan, acts);
    let is_answer = matches!(acts, [verb, next, ..]
        if verb.is(Verb) && !verb.has_comma && !next.is(Or) && !next.is(Touching));
    let is_request = [Investigates, Courtesy, ForNow]
        .iter()
        .any(|it| sentence.has(*it));
    let is_outcome =
        matches!(acts, [word] if word.text == "change" || (word.text == "changes" && !is_request));
    let is_dated = tail
        .first()
        .is_some_and(|it| matches!(&*it.text, "since" | "after" | "when"));
    let is_left = acts
        .windows(2)
        .any(|it| it[0].text == "to" && (it[1].is(Verb) || it[1].is(ChangesFiles)));
    is_answer || is_left || is_outcome || is_dated || Finite.has_any(acts)
}

/// Whether the cue as often tells how a thing is.
fn is_fact_too(cue: &str) -> bool {
    AlsoFact.has(cue)
}

fn is_read_only(cue: &str) -> bool {
    ReadOnly.has(cue)
}

/// Whether `words` are the session itself, or nothing.
fn is_occasion(words: &[Word]) -> bool {
    let words = until(AfterBan, words);
    words.is_empty()
        || (Occasion.has_any(words) && words.iter().all(|it| it.is(Occasion) || it.is(Idle)))
}

/// "It", "those files".
fn is_pointer(words: &[Word]) -> bool {
    matches!(words, [first, rest @ ..]
        if first.is(Pronoun) && words.iter().all(|it| !it.has_colon) && !matches!(&*first.text, "all" | "everything") && rest.iter().all(|it| it.is(FileWord)))
}

/// Whether `words` name no place of their own.
fn is_pointless(words: &[Word]) -> bool {
    words.iter().all(|it| it.is(AroundPlace))
}

/// "Commit/push" is two acts.
fn slashed(words: &[Word]) -> Vec<Vec<Word>> {
    let verbs: Vec<&str> = words[0].text.split('/').collect();
    if verbs.len() == 1
        || !verbs
            .iter()
            .all(|it| Task.has(it.trim_end_matches("es").trim_end_matches('s')))
    {
        return vec![words.to_vec()];
    }
    verbs.iter().map(|it| with_verb(it, &words[1..])).collect()
}

/// Mends swapped, doubled and undoubled letters.
fn respelled(word: &Word) -> Word {
    let letters = |text: &str| std::collections::BTreeSet::from_iter(text.chars());
    let is_meant = |known: &&str| {
        known.len().abs_diff(word.text.len()) <= 1
            && known.chars().next() == word.text.chars().next()
            && letters(known) == letters(&word.text)
    };
    let is_known = word.is_name() || word.is(Mistyped) || word.is(Harming);
    let meant = Mistyped.phrases().filter(|_| !is_known).find(is_meant);
    Word {
        text: meant.unwrap_or(&word.text).to_owned(),
        ..word.clone()
    }
}
