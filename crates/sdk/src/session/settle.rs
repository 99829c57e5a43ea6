//! Takes a session's verdicts through the stages, and tells them what the session knows.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use abide_core::check::EvidenceCheck;
use abide_core::{Change, Event, EventKind, Judgment, Rule, Subject, Verdict, build};
use abide_judge::Deed;

use super::prompt::{self, Request, Talk};
use super::state::MAX_LOGGED;
use super::{Session, message};
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::stages::{self, Becomes, Blame, Case, Occasion, SessionFacts, Settled, Softening};

impl Session<'_> {
    pub(super) async fn settle(
        &mut self,
        occasion: Occasion,
        policy: &Policy,
        subject: &Subject,
        judgment: Judgment,
    ) -> Settled {
        self.settle_case(Case::new(occasion, self.engine, policy, subject), judgment)
            .await
    }

    pub(super) async fn settle_with_blame(
        &mut self,
        occasion: Occasion,
        policy: &Policy,
        subject: &Subject,
        blame: &Blame<'_>,
        judgment: Judgment,
    ) -> Settled {
        self.settle_case(
            Case {
                blame: Some(blame),
                ..Case::new(occasion, self.engine, policy, subject)
            },
            judgment,
        )
        .await
    }

    /// Overrides are logged and told here. The other reasons go into the event of the check.
    async fn settle_case(&mut self, case: Case<'_>, judgment: Judgment) -> Settled {
        let facts = Facts {
            session: self,
            edits: OnceLock::new(),
            talk: OnceLock::new(),
            lifts: OnceLock::new(),
        };
        let mut settled = stages::settle(
            &Case {
                session: Some(&facts),
                ..case
            },
            judgment,
        )
        .await;
        let mut overrides: Vec<Softening> = settled
            .softenings
            .extract_if(.., |it| it.reason.is_override)
            .collect();
        if matches!(case.occasion, Occasion::Call | Occasion::Edit) {
            let passed = overrides.iter().map(|it| &it.verdict);
            self.note_requests(case.policy, &settled.acts(), &Vec::from_iter(passed));
        }
        for softening in &overrides {
            self.tell_of(case.policy, softening);
        }
        while let Some(text) = overrides.first().map(|first| first.reason.text) {
            self.log_override(
                text,
                &Vec::from_iter(overrides.extract_if(.., |it| it.reason.text == text)),
            );
        }
        settled
    }

    fn tell_of(
        &mut self,
        policy: &Policy,
        Softening {
            reason, verdict, ..
        }: &Softening,
    ) {
        let Some(rule) = policy.rule(&verdict.rule_id) else {
            return;
        };
        let text = match &reason.becomes {
            Becomes::Objection(words) => message::objection(rule, verdict, words),
            Becomes::Unverified => message::unverified(rule),
            Becomes::Nothing if self.is_news_of_chat(rule) => super::chat::passed(rule),
            _ => return,
        };
        // At the stop the user hears of it again: a note in mid-turn has scrolled away by then.
        self.tell_user_once(&format!("{:?}{text}", self.action.moment()), text);
    }

    fn log_override(&self, reason: &str, softenings: &[Softening]) {
        let rule_ids: BTreeSet<String> = softenings
            .iter()
            .map(|it| it.verdict.rule_id.clone())
            .collect();
        let files: BTreeSet<String> = softenings
            .iter()
            .filter_map(|it| it.verdict.file.clone())
            .collect();
        self.log(build!(Event {
            kind: EventKind::Override,
            rule_ids: rule_ids.into_iter().collect(),
            files: Some(files.into_iter().take(MAX_LOGGED).collect()),
            reason: Some(reason.into()),
            softened: softenings
                .iter()
                .take(MAX_LOGGED)
                .map(Softening::for_log)
                .collect(),
        }));
    }

    /// The rules that the user has lifted from a terminal. Those from the chat are in the journal.
    pub(super) fn lifted_rules(&self) -> BTreeSet<String> {
        (self.engine).lifted(&self.key(""), self.journal().lifts_since())
    }
}

/// Reads each thing once, when a stage first asks for it.
struct Facts<'a> {
    session: &'a Session<'a>,
    edits: OnceLock<Vec<Change>>,
    talk: OnceLock<Talk>,
    lifts: OnceLock<BTreeSet<String>>,
}

impl Facts<'_> {
    fn talk(&self) -> &Talk {
        self.talk.get_or_init(|| Talk::read(self.session.turns()))
    }
}

impl SessionFacts for Facts<'_> {
    fn cwd(&self) -> &Path {
        self.session.cwd()
    }

    fn edits(&self) -> &[Change] {
        self.edits.get_or_init(|| self.session.edits_of_turn())
    }

    fn ignored<'a>(&self, files: BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        self.session.ignored_all_turn(files)
    }

    fn ordered_commands(&self) -> Vec<&str> {
        self.talk().commands()
    }

    fn asks_for(&self, rule: &Rule, verdict: &Verdict, deeds: &[Deed], quoted: &[&str]) -> bool {
        // A question about a command is met like its trigger.
        let exact = rule.exact_part();
        self.talk().allows(&Request {
            rule: exact.as_ref().unwrap_or(rule),
            verdict,
            deeds,
            quoted,
        })
    }

    fn has_made(&self, path: &str) -> bool {
        self.session.has_made(path)
    }

    fn says_to_skip(&self, check: &EvidenceCheck) -> bool {
        prompt::skips(&self.session.journal().task(), check) || self.session.has_banned(check)
    }

    fn has_lifted(&self, rule: &str) -> bool {
        self.session.journal().allows(rule)
            || self
                .lifts
                .get_or_init(|| self.session.lifted_rules())
                .contains(rule)
    }

    fn is_observed(&self) -> bool {
        self.session.mode == Mode::Observe
    }
}
