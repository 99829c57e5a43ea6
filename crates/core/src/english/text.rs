//! Reads a text of several sentences, where a list takes its force from the line above it.

use super::class::Class;
use super::clause::{Clause, Force};
use super::sentence::{is_item, only_asks, sentences, without_marker};
use super::split::split;
use super::subject::is_names;
use super::word::{Word, offset, words};

/// An item repeats no more words of the ban above it, so that a long list stays cheap.
const LONGEST_HEAD: usize = 12;

/// The clauses of `text`, which has one paragraph or item a line.
pub fn clauses(text: &str) -> Vec<Clause> {
    let (mut all, mut head) = (Vec::new(), None::<Clause>);
    for (number, line) in text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let mut clauses = Vec::new();
        let mut last_sentence = 0;
        for sentence in sentences(without_marker(line)) {
            last_sentence = clauses.len();
            clauses.extend(of_sentence(sentence, offset(text, sentence)));
        }
        extend_bans(&mut clauses);
        match &head {
            Some(head) if is_item(line) || clauses.iter().all(is_names) => {
                put_under(head, &mut clauses)
            }
            _ => head = head_of_list(line, &clauses, last_sentence),
        }
        all.extend(clauses.into_iter().map(|clause| Clause {
            line: number,
            ..clause
        }));
    }
    all
}

/// `start` is where the sentence stands in its text.
fn of_sentence(sentence: &str, start: usize) -> Vec<Clause> {
    let mut words = words(sentence);
    words
        .iter_mut()
        .for_each(|word| word.span = word.span.start + start..word.span.end + start);
    let has_question_mark = sentence.ends_with('?');
    let is_question = has_question_mark && only_asks(&words);
    let waits = awaited_word(&words).map(|word| word.span.clone());
    let mut clauses = split(&words);
    for clause in &mut clauses {
        clause.is_indirect |= has_question_mark;
        match (&waits, clause.force) {
            (_, force) if force.denies() => {}
            _ if is_question => clause.force = Force::Question,
            (Some(wait), _) if clause.words.iter().any(|word| word.span == *wait) => {
                (clause.force, clause.cue, clause.cue_at) = (Force::Ban, "only".into(), wait.start);
                clause.words.drain(..clause.lead_ins().len());
            }
            (Some(_), _) => clause.force = Force::Unsure,
            (None, Force::Order) if Class::May.has_any(clause.lead_ins()) => {
                clause.force = Force::Leave
            }
            (None, Force::Order) if Class::Hedge.find(&clause.words).is_some() => {
                clause.force = Force::Hedge
            }
            _ => {}
        }
    }
    clauses
}

/// The last word of the condition in "edit it only if I say so" and "only edit it if I say so".
fn awaited_word(words: &[Word]) -> Option<&Word> {
    let after_only = &words[words.iter().position(|word| word.is(Class::Only))?..];
    let same_clause = after_only
        .split_inclusive(|word| word.has_comma || word.opens_clause())
        .next()?;
    Class::UserAgrees
        .find(same_clause)
        .map(|found| &same_clause[found.end - 1])
}

/// "`a` is off limits, and so is `b`."
fn extend_bans(clauses: &mut [Clause]) {
    for at in 1..clauses.len() {
        if let Some(length) = Class::Likewise
            .starts(&clauses[at].words)
            .filter(|_| clauses[at - 1].force == Force::Ban)
        {
            let words = clauses[at].words.split_off(length);
            clauses[at] = under(&clauses[at - 1], words);
        }
    }
}

/// The ban or question with which `line` ends, if a list under it would belong to it.
fn head_of_list(line: &str, clauses: &[Clause], last_sentence: usize) -> Option<Clause> {
    let last = clauses
        .last()
        .filter(|_| !is_item(line) || line.starts_with("**"))?;
    let orders = |clauses: &[Clause]| {
        clauses
            .iter()
            .any(|it| it.force.affirms() && !it.body().is_empty())
    };
    let announces =
        line.trim_end().trim_end_matches('*').ends_with(':') || line.starts_with(['#', '*']);
    let awaits_object = last.points_back()
        || last
            .words
            .last()
            .is_some_and(|word| word.is(Class::Announces));
    let sentence = &clauses[last_sentence..];
    let is_head = match last.force {
        Force::Question => !orders(clauses),
        Force::Ban | Force::Needless => announces && (awaits_object || !orders(sentence)),
        Force::Unsure => announces && sentence[0].force == Force::Ban,
        _ => false,
    };
    is_head.then(|| last.clone())
}

fn put_under(head: &Clause, item: &mut Vec<Clause>) {
    if head.force.denies() {
        let words = item
            .extract_if(.., |clause| !clause.force.denies())
            .flat_map(|clause| clause.words)
            .collect();
        item.insert(0, under(head, words));
    } else {
        item.iter_mut()
            .filter(|clause| !clause.force.denies())
            .for_each(|clause| clause.force = head.force);
    }
}

/// The ban `head`, said of `words` as well.
fn under(head: &Clause, words: Vec<Word>) -> Clause {
    let repeated = head.words.iter().take(LONGEST_HEAD).cloned();
    Clause {
        words: repeated.chain(words).collect(),
        cue: head.cue.clone(),
        ..*head
    }
}
