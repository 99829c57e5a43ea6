//! Keeps the rules that the user says in the chat. Each turn pins them with the others, so no other hook reads them here.

use abide_core::check::EvidenceCheck;
use abide_core::text::{one_line, printable};
use abide_core::{Check, Enforcement, Event, EventKind, Origin, Rule, build};

use super::Session;
use super::prompt::{self, News, Said};
use crate::records::said::OFTEN;

const CHAT: &str = "chat.json";

impl Session<'_> {
    /// Takes in the rules that `prompt` states or ends. Returns the ids of those that are lifted for its turn.
    pub(super) fn hear(&mut self, prompt: &str) -> Vec<String> {
        // The tree around this one holds them here too.
        if self.engine.config.covered {
            return Vec::new();
        }
        let before = self.said();
        let last = (!before.is_empty()).then(|| self.stored_turns().pop());
        let mut all = before.clone();
        let news = prompt::hear(
            self.engine,
            prompt,
            &last.flatten().unwrap_or_default(),
            self.action.planning,
            &mut all,
        );
        for (news, said) in &news {
            self.report(*news, said, &all);
        }
        self.name_new_rules(&before, &mut all);
        if all != before {
            if before.is_empty() {
                self.engine.remove_old_state();
            }
            self.stored(self.engine.store.write_json(&self.key(CHAT), &all));
        }
        let lifted = all.iter().filter(|it| it.is_lifted);
        lifted.flat_map(Said::ids).collect()
    }

    pub(super) fn said_rules(&self) -> Vec<Rule> {
        self.said().into_iter().flat_map(|it| it.rules).collect()
    }

    /// Whether a rule from the chat forbids what `check` asks for, which no gate may then demand.
    pub(super) fn has_banned(&self, check: &EvidenceCheck) -> bool {
        let mut bans = self.said_rules().into_iter().filter(|rule| {
            rule.enforce == Enforcement::Block
                && matches!(rule.check, Check::Command(_))
                && !self.journal().allows(&rule.id)
        });
        bans.any(|rule| prompt::skips(&rule.text, check))
    }

    /// Whether the user has yet to hear that `rule` gives way in this turn.
    pub(super) fn is_news_of_chat(&self, rule: &Rule) -> bool {
        rule.source.is_chat()
            && !self.journal().allows(&rule.id)
            && !self.lifted_rules().contains(&rule.id)
    }

    fn said(&self) -> Vec<Said> {
        let store = &self.engine.store;
        store.read_json(&self.key(CHAT)).unwrap_or_default()
    }

    /// Gives each rule that was just said an id that is free, and tells the user. No earlier `abide allow` covers it.
    fn name_new_rules(&mut self, before: &[Said], all: &mut [Said]) {
        if !all.iter().any(|it| it.is_fresh) {
            return;
        }
        let (journal, old) = (self.journal(), all.iter().filter(|it| !it.is_fresh));
        let mut taken: Vec<String> = old.flat_map(Said::ids).collect();
        for folder in [String::new(), self.key("")] {
            let lifts = self.engine.stored_lifts(&folder);
            taken.extend(lifts.into_iter().map(|it| it.rule));
        }
        for said in all.iter_mut().filter(|it| it.is_fresh) {
            for rule in &mut said.rules {
                let own = format!("{}{}", Origin::CHAT_PREFIX, rule.id);
                let numbered = (2..).map(|number| format!("{own}-{number}"));
                let mut ids = std::iter::once(own.clone()).chain(numbered);
                let is_free = |id: &String| !taken.contains(id) && !journal.allows(id);
                rule.id = ids.find(is_free).unwrap_or_default();
                taken.push(rule.id.clone());
            }
            let mut line = understood(said);
            let is_repeated = before.iter().any(|it| it.is_same(said));
            if let Some(sentence) = said.lesson().filter(|_| !is_repeated)
                && self.engine.remember_said(&sentence, &self.action.session)
            {
                line += &format!(
                    " (You have said this in {OFTEN} sessions; `abide learn` offers it for your instruction file.)"
                );
            }
            self.decision.tell_user(line);
        }
    }

    fn report(&mut self, news: News, said: &Said, all: &[Said]) {
        let (what, reason) = match news {
            News::Ended => ("has ended".into(), "the user ended a rule from the chat"),
            News::Lifted => (
                "is lifted for this turn".into(),
                "the user lifted a rule from the chat",
            ),
            News::Narrowed => (
                format!("is narrower now. {}", said.meaning()),
                "the user narrowed a rule from the chat",
            ),
        };
        let what = what.trim_end_matches('.');
        let ids = said.ids().collect::<Vec<_>>();
        let id = ids.first().map_or("", String::as_str);
        let mut line = format!("Abide: Your rule {id}, {}, {what}.", quote(said));
        // One sentence may state several rules, and the quote would seem to end them all.
        let holding = all.iter().filter(|it| !it.is_lifted && !it.is_fresh);
        for other in holding.filter(|it| quote(it) == quote(said) && it.ids().ne(said.ids())) {
            line += &format!(" This part still holds: {}", printable(&other.meaning()));
        }
        self.decision.tell_user(line);
        self.log(build!(Event {
            kind: EventKind::Override,
            rule_ids: ids,
            reason: Some(reason.into())
        }));
    }
}

pub(super) fn passed(rule: &Rule) -> String {
    format!(
        "Abide: As you asked, this passed your rule {}, \"{}\".",
        rule.id,
        one_line(&rule.text, 200)
    )
}

fn understood(said: &Said) -> String {
    let id = said.ids().next().unwrap_or_default();
    format!(
        "Abide: {} holds {}. {} To end it, say so, or type: abide allow {id} --session",
        quote(said),
        said.duration(),
        printable(&said.meaning())
    )
}

fn quote(said: &Said) -> String {
    let text = said.rules.first().map_or("", |rule| &rule.text);
    format!("\"{}\"", one_line(text, 120))
}
