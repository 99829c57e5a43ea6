//! A clause and its force.

use super::class::Class;
use super::word::Word;

/// What a clause does with its words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Force {
    /// "Run it". A plain statement has this force too: see [`Clause::only_tells`].
    #[default]
    Order,
    /// "Run it if possible".
    Hedge,
    /// "You may run it".
    Leave,
    /// "Don't run it", "it is off limits", "do it without running it".
    Ban,
    /// "No need to run it".
    Needless,
    /// "It doesn't run".
    Denial,
    /// "Why does it run?"
    Question,
    /// A ban or another's words may reach it, or may not: the second half of "don't stage, commit". Each reader takes
    /// the side on which a mistake costs less.
    Unsure,
}

impl Force {
    /// Whether the words are surely wanted or allowed.
    pub fn affirms(self) -> bool {
        matches!(self, Self::Order | Self::Hedge | Self::Leave)
    }

    /// Whether the words are under a negation of any kind.
    pub fn denies(self) -> bool {
        matches!(self, Self::Ban | Self::Needless | Self::Denial)
    }
}

/// A run of words with one force. A list under a negation stays in one clause.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clause {
    /// What it does with its words.
    pub force: Force,
    /// The phrase that denies, such as "must not" or "off limits". Empty if none does.
    pub cue: String,
    /// Where the cue starts in the text that was read.
    pub cue_at: usize,
    /// The rest of the clause.
    pub words: Vec<Word>,
    /// The index of its line.
    pub line: usize,
    /// "And", with no comma, joins it to the clause before.
    pub follows_and: bool,
    /// It is not said to the agent in earnest: it is reported, has a question mark, or says what something else must do.
    pub is_indirect: bool,
}

impl Clause {
    /// The words that stand before the verb of an order: "ok, now you can please".
    pub fn lead_ins(&self) -> &[Word] {
        &self.words[..self
            .words
            .iter()
            .take_while(|word| word.is(Class::LeadIn))
            .count()]
    }

    /// The words after the lead-ins.
    pub fn body(&self) -> &[Word] {
        &self.words[self.lead_ins().len()..]
    }

    /// "I run it daily" and "I will commit" say what the user does, and "this commit" is a thing.
    pub fn only_tells(&self) -> bool {
        let lead_ins = self.lead_ins();
        let has = |text: &str| lead_ins.iter().any(|word| word.text == text);
        let is_noun = lead_ins
            .last()
            .is_some_and(|last| last.is(Class::BeforeNoun))
            && self.body().first().is_none_or(|verb| verb.text != "run");
        let is_of_user = Class::Speaker.has_any(lead_ins) && !Class::Wish.has_any(lead_ins);
        let is_of_team = lead_ins.len() == 1 && has("we");
        let is_of_thing = (has("it") || has("it's")) && !has("to");
        is_noun || is_of_user || is_of_team || is_of_thing
    }

    /// Whether it names nothing itself, and so is about something said before: "don't touch it", "hands off".
    pub fn points_back(&self) -> bool {
        let verb = [Class::Editing, Class::Running, Class::Run]
            .iter()
            .find_map(|it| it.starts(self.body()))
            .unwrap_or(0);
        let is_idle = |word: &Word| {
            word.is(Class::Pronoun) || word.is(Class::Insists) || word.is(Class::ThisTime)
        };
        !Class::NoThing.has(&self.cue) && self.body()[verb..].iter().all(is_idle)
    }
}
