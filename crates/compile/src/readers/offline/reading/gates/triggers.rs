//! Reminders: "when the user mentions X, ...", "before `git push`, run the scanner agent", "read F before editing".

use abide_core::check::{RemindCheck, Trigger};
use abide_core::{Check, Enforcement, build};

use super::timing::{Files, Timing};
use super::words::{Word, Words, among};
use super::{Context, agent};
use crate::readers::offline::families::Draft;
use crate::readers::offline::grammar::Place;

const GREETINGS: &[&str] =
    &["hi", "hello", "hey", "howdy", "greetings", "good morning", "good afternoon", "good evening"];
const SPEAKERS: &str = "user users i someone anyone prompt request message task question questions";
const FRAME: &str = "the a any my user's you are you're is time to";
/// What may follow the words that are looked for.
const PASSIVE: &str = "is are mentioned appears comes up in it a the my user's prompt request message conversation";
const SPEECH: &str = "mention mentions say says type types write writes name names contains includes ask asks talk talks bring brings refer refers \
    has use uses involves concerns greet greets starts opens begins";
const NAMING: &str = "the a an about up to with word words keyword keywords phrase term name names one any of these following either you by for";
const READS: &str = "read re-read consult review load see check open follow study skim through look";
const ORDERS: &str =
    "always remember remind you first please back go delegate hand ask have get spawn running reading invoking";

/// A bare phrase of more words than this describes a topic, which no list of words can match.
const LONGEST_PHRASE: usize = 2;

/// "When the user mentions X or Y, ...", in either order.
pub(super) fn on_prompt(words: &[Word<'_>], context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let (start, cue, object) = condition(words)?;
    let duty = [&words[..start], &words[start + 1 + cue.len() + object.len()..]].concat();
    let is_quoted = object.iter().any(|word| !word.is_plain() && !word.is_sign());
    let is_request = cue.has("ask asks asked has use uses") && !object.has("about") && !is_quoted;
    if is_request || !duty.iter().any(Word::is_plain) {
        return None;
    }
    let is_greeting = cue.has("greet greets greeted greeting") || object.has("greeting");
    let mut phrases = if is_greeting { Vec::new() } else { phrases(object)? };
    if phrases.is_empty() && !is_greeting {
        phrases.extend(context.items().map(|item| item.text.trim_matches(['`', '"', ' ', '.']).to_owned()));
        phrases.retain(|phrase| !phrase.contains(": "));
    }
    let only_greets = !phrases.is_empty() && phrases.iter().all(|it| GREETINGS.contains(&it.to_lowercase().as_str()));
    if is_greeting || (only_greets && object.iter().all(|word| word.is_plain() || word.is_sign())) {
        phrases = GREETINGS.iter().map(|it| it.to_string()).collect();
    }
    let opens = is_greeting || only_greets || cue.has("starts opens begins");
    let name = format!("on {}", if is_greeting { "greeting" } else { phrases.first()? });
    let mut check = reminder(if opens { Trigger::Opening } else { Trigger::Prompt }, &duty);
    check.words = phrases;
    Some(vec![Draft::new(name, Check::Remind(check), Place::default())])
}

/// Whether `words` are a clause about the prompt, whose duties follow in a list or a section.
pub(super) fn announces(words: &[Word<'_>]) -> bool {
    words.first().is_some_and(|it| it.is("when whenever if for on")) && condition(words).is_some()
}

/// Where the clause about the prompt starts, its words up to the verb, and those that say what is looked for.
fn condition<'w, 'a>(words: &'w [Word<'a>]) -> Option<(usize, &'w [Word<'a>], &'w [Word<'a>])> {
    let opens = words.first()?.is("for any every each anytime respond reply");
    let start = if opens {
        words.find("when whenever if").filter(|_| !words.has("greeting")).unwrap_or(0)
    } else {
        words.find("when whenever if on")?
    };
    let rest = &words[start + 1..];
    let speaker = rest.iter().take_while(|it| it.is(SPEAKERS) || it.is(FRAME)).count();
    let has_verb = rest.get(speaker).is_some_and(|it| it.is(SPEECH) || it.is("about asked greeted greeting"));
    let (cue, rest) = rest.split_at(speaker + usize::from(has_verb));
    let object = match cue.has("greeted greeting") {
        true => &rest[..if rest.has("as like (") && rest.has(",") { end_of_list(rest) } else { 0 }],
        false => &rest[..if start == 0 { end_of_list(rest) } else { rest.len() }],
    };
    let is_spoken = (has_verb && (cue.has(SPEAKERS) || cue.has("asked greeted greeting mention")))
        || object.has("mentioned")
        || (object.has("appears comes") && object.has("prompt request conversation"));
    is_spoken.then_some((start, cue, object))
}

/// The list ends at the first comma after its "or", or at the last one that a short item stands before.
fn end_of_list(words: &[Word<'_>]) -> usize {
    let mut ends = (0..words.len())
        .filter(|at| words[*at].is(", then") || words[*at].is(":") && !words[..*at].has("these following"));
    let goes_on = |at: &usize| {
        let rest = &words[at + 1..];
        let closes = rest.first().is_some_and(|it| it.is("or and"));
        let item = &rest[..rest.find(if closes { ", :" } else { "," }).unwrap_or(rest.len())];
        let is_named =
            |word: &Word<'_>| !word.is_plain() || word.text.starts_with(char::is_uppercase) || word.is("or and");
        let is_bracketed = words[..*at].has("(") && !words[..*at].has(")");
        is_bracketed
            || item.len() < rest.len()
                && words[*at].is(",")
                && (item.iter().all(is_named) || item.len() == 1 || item.len() <= 3 && item.has("or"))
    };
    let first_order = || words.iter().skip(1).position(|it| it.is(READS) || it.is("always run")).map(|at| at + 1);
    ends.find(|at| !goes_on(at)).or_else(first_order).unwrap_or(words.len())
}

fn phrases(object: &[Word<'_>]) -> Option<Vec<String>> {
    let mut phrases = Vec::new();
    let is_passive = object.has("mentioned appears comes it");
    let object = &object[..object.len() - object.iter().rev().take_while(|it| is_passive && it.is(PASSIVE)).count()];
    // In "a customer (Acme, Globex)" and "a tool such as Vim" the examples are the words.
    let examples = object.find("( as like e.g e.g.").filter(|at| object[..*at].iter().all(Word::is_plain));
    let object = &object[examples.map_or(0, |at| at + 1)..];
    for item in object.split(|word| word.is("or and") || word.is_sign()) {
        match &item[item.iter().take_while(|word| word.is(NAMING)).count()..] {
            [] => {}
            [word] => phrases.push(word.text.to_owned()),
            item if item.len() <= LONGEST_PHRASE && item.iter().all(Word::is_plain) => {
                phrases.push(item.iter().map(|word| word.text).collect::<Vec<_>>().join(" "));
            }
            _ => return None,
        }
    }
    let is_quoted = |phrase: &String| object.iter().any(|word| word.text == phrase && !word.is_plain());
    let is_vague = |phrase: &String| {
        !is_quoted(phrase) && phrase.split(' ').any(|word| among("it this that something anything so otherwise", word))
    };
    (!phrases.iter().any(is_vague)).then_some(phrases)
}

/// A reminder that holds the agent back must name something to do at that very moment.
pub(super) fn read(timing: &Timing, duty: &[Word<'_>]) -> Option<Vec<Draft>> {
    let mut check = reminder(Trigger::Command, duty);
    let scans =
        duty.has("run perform do") && duty.has("scan scanner audit review") && !duty.iter().any(Word::is_command);
    let is_named = check.file.is_some() || check.agent.is_some() || scans || duty.has("skill remind");
    let is_order =
        duty.iter().find(|it| it.is_plain()).is_some_and(|it| it.term.is_order() || it.is(READS) || it.is(ORDERS));
    let is_firm = !duty.has("if unless when whenever only except never not don't can may")
        && (!duty.has("ask") || check.agent.is_some());
    check.on = match timing.files {
        _ if !is_firm || !(is_order || duty.has("must") || (check.agent.is_some() && duty.has("first"))) => {
            return None;
        }
        _ if !timing.commands.is_empty() && (is_named || timing.is_spelled) => Trigger::Command,
        Some(Files::Created) => Trigger::Create,
        Some(Files::AboutToChange) if is_named || timing.is_exact_edit => Trigger::FirstEdit,
        // "When working in `db/`, read the guide" is of use before the work, not after it.
        Some(Files::Changed) if check.file.is_some() && !timing.is_exact_edit && !timing.is_past => Trigger::FirstEdit,
        Some(Files::Changed) if is_named || timing.is_exact_edit => Trigger::LastEdit,
        None if timing.stops && is_named => Trigger::LastEdit,
        _ => return None,
    };
    let name = match (&check.agent, &check.file, timing.commands.first().or(timing.place.paths.first())) {
        (Some(agent), ..) => format!("run {agent}"),
        (_, Some(file), _) => format!("read {}", file.rsplit('/').next().unwrap_or(file).trim_end_matches(".md")),
        (.., moment) => format!("remind {}", moment.map_or("edit", String::as_str)),
    };
    check.commands.extend(timing.commands.iter().cloned());
    let mut draft = Draft::new(name, Check::Remind(check), timing.place.clone());
    if timing.files == Some(Files::Created) && !is_named {
        draft.enforce = Enforcement::Advise;
    }
    Some(vec![draft])
}

/// Whether a reminder only says its sentence again, so that something else must still judge it.
pub(super) fn only_repeats(draft: &Draft) -> bool {
    matches!(&draft.check, Check::Remind(check) if check.on == Trigger::Create && check.file.is_none() && check.agent.is_none())
}

fn reminder(on: Trigger, duty: &[Word<'_>]) -> RemindCheck {
    let is_document = |word: &&Word<'_>| {
        word.is_path()
            && !word.is_command()
            && !word.text.contains(['*', '<'])
            && word.text.rsplit('/').next().is_some_and(|name| name.trim_start_matches('.').contains('.'))
    };
    let file = duty.find(READS).and_then(|at| duty[at..].iter().find(is_document));
    let file = file.map(|word| word.text.trim_start_matches('@').trim_start_matches("./").to_owned());
    build!(RemindCheck { on, file, agent: agent(duty).map(|(_, name)| name.to_owned()) })
}
