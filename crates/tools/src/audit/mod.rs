//! Judges files as if they had just been written.

mod next;
mod summary;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;

use abide::{Change, Check, Enforcement, Engine, Moment, Review, Rule, Unchecked, Usage, Verdict};
use anyhow::Result;

pub use self::summary::{RuleCount, Summary};
pub(crate) use self::tree::Tree;
use crate::misses::{self, Miss};
use abide::parallel;

/// How many files, and bytes, are judged together. A model takes 16 requests at once; a linter is slow to start.
const EXACT_BATCH: (usize, u64) = (32, 256 << 10);
const MODEL_BATCH: (usize, u64) = (16, 1 << 20);
const LINTER_BATCH: (usize, u64) = (256, 4 << 20);

/// An audit that is ready to run.
pub struct Audit<'a> {
    engine: &'a Engine,
    tree: Tree,
    rules: Arc<[Rule]>,
    left_out: Vec<Miss>,
    is_whole: bool,
}

/// What an audit will take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// The files that some rule covers.
    pub files: usize,
    /// Requests to the model, if it has no answer cached.
    pub requests: usize,
    /// Their likely tokens, and the price where it is known.
    pub usage: Usage,
}

/// Files that are read and judged together, and the folders on the way that could not be read.
type Batch = Vec<Result<String, Unchecked>>;

impl<'a> Audit<'a> {
    /// An audit of `paths`, or of the whole repository, by those `wanted` rules that one file can break.
    pub fn new(
        engine: &'a Engine,
        paths: &[PathBuf],
        wanted: impl Fn(&Rule) -> bool,
    ) -> Result<Self> {
        let (mut rules, mut left_out) = (Vec::new(), Vec::new());
        let model = engine.model();
        for rule in engine.rules().into_iter().filter(wanted) {
            let mut leave_out = |reason: &str, code| misses::count(&mut left_out, reason, code, 1);
            match (&rule.check, &model) {
                // Nothing in a file shows whether the user was asked.
                _ if rule.enforce == Enforcement::Ask => {}
                (Check::Model(_), Ok(None)) => {
                    leave_out("it needs a model; `abide login` sets one up", None)
                }
                (Check::Model(_), Err(error)) => {
                    leave_out(&error.to_string(), Some("model-setup-settings"))
                }
                (Check::Model(check), _)
                    if check.needs_task() || rule.when == Some(Moment::Turn) =>
                {
                    leave_out("it is about a whole turn", None)
                }
                (Check::Lint(check), _) if !check.runs() => leave_out("it names no linter", None),
                (Check::Path(_), _) if !rule.protects_paths() => rules.push(rule),
                (check, _) if check.reads_content() => rules.push(rule),
                _ => {}
            }
        }
        Ok(Self {
            engine,
            tree: Tree::new(engine, paths)?,
            rules: rules.into(),
            left_out,
            is_whole: paths.is_empty(),
        })
    }

    /// Whether files will be sent to a model.
    pub fn asks_model(&self) -> bool {
        self.has("model")
    }

    /// Walks the files once without judging them.
    pub fn estimate(&self) -> Estimate {
        let mut estimate = Estimate::default();
        for batch in self.batches() {
            estimate.files += batch.iter().flatten().count();
            if self.asks_model() {
                let (requests, usage) = self.engine.estimate(self.review(self.read(batch).0));
                estimate.requests += requests;
                estimate.usage += usage;
            }
        }
        estimate
    }

    /// Judges the files on all cores. As they get done, `found` gets their number and their violations, by file and line.
    pub fn run(self, mut found: impl FnMut(usize, &[Verdict])) -> Summary {
        let mut summary = Summary::new(&self.rules, self.left_out.clone());
        // Only a review tells of a rubric that cannot be read.
        summary.add(
            &self.rules,
            pollster::block_on(self.engine.review(self.review(Vec::new()))),
        );
        let judge = |batch: Batch| {
            let (done, (changes, unread)) = (batch.iter().flatten().count(), self.read(batch));
            (
                done,
                unread,
                pollster::block_on(self.engine.review(self.review(changes))),
            )
        };
        let threads = if self.asks_model() {
            parallel::cores().clamp(2, 4)
        } else {
            parallel::cores()
        };
        parallel::in_order(threads, self.batches(), judge, |(done, unread, report)| {
            misses::count_all(&mut summary.unchecked, &unread);
            found(done, &summary.add(&self.rules, report));
        });
        summary
            .rules
            .sort_by_key(|rule| std::cmp::Reverse((rule.broken, rule.notes)));
        summary.next = next::steps(self.engine, &self.rules, &summary, self.is_whole);
        summary
    }

    fn has(&self, kind: &str) -> bool {
        self.rules.iter().any(|rule| rule.check.kind() == kind)
    }

    fn batches(&self) -> impl Iterator<Item = Batch> + Send {
        let (max_files, max_bytes) = match () {
            () if self.asks_model() => MODEL_BATCH,
            () if self.has("lint") => LINTER_BATCH,
            () => EXACT_BATCH,
        };
        let covered = |path: &String| {
            let any =
                |fits: fn(&Rule, &str) -> bool| self.rules.iter().any(|rule| fits(rule, path));
            any(Rule::concerns) || (any(Rule::may_concern_script) && self.tree.is_script(path))
        };
        let mut files = self
            .tree
            .files()
            .filter(move |file| file.as_ref().map_or(true, covered));
        std::iter::from_fn(move || {
            let (mut batch, mut bytes) = (Batch::new(), 0);
            while batch.len() < max_files && bytes < max_bytes {
                let Some(file) = files.next() else { break };
                bytes += file.as_ref().map_or(0, |path| self.tree.size(path));
                batch.push(file);
            }
            (!batch.is_empty()).then_some(batch)
        })
    }

    fn read(&self, batch: Batch) -> (Vec<Change>, Vec<Unchecked>) {
        let (mut changes, mut unread) = (Vec::new(), Vec::new());
        for file in batch {
            file.and_then(|path| self.tree.read(&path))
                .map_or_else(|miss| unread.push(miss), |it| changes.push(it));
        }
        (changes, unread)
    }

    fn review(&self, changes: Vec<Change>) -> Review {
        Review::new(changes).accepted(self.rules.clone())
    }
}
