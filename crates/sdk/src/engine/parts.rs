//! What an engine is made of. Each folder above this one adds the methods for its own job.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use abide_core::Rubric;
use abide_judge::Judge;
use abide_judge::model::ModelBackend;

use super::{Approver, Hint};
use crate::policy::Policy;
use crate::store::Store;
use crate::workspace::{MemoryWorkspace, Workspace};
use crate::{Event, Permissions};

pub(super) const EDIT_TIMEOUT: Duration = Duration::from_secs(8);
pub(super) const TURN_TIMEOUT: Duration = Duration::from_secs(15);

/// Limit (time): The wait for an agent that judges in the background.
pub(super) const BACKGROUND_TIMEOUT: Duration = Duration::from_secs(180);

/// Limit (time): The wait for `abide approvals`. The call is then refused.
pub(super) const APPROVAL_TIMEOUT: Duration = Duration::from_secs(240);

/// The pipeline from an agent's action to a decision, for one repository.
///
/// A clone is cheap, and is the same engine: it has the same sessions, lifts and log.
#[derive(Clone)]
pub struct Engine {
    pub(crate) workspace: Arc<dyn Workspace>,
    pub(crate) store: Arc<dyn Store>,
    /// Asked in order; a rule goes to the first that accepts its check.
    pub(crate) judges: Vec<Arc<dyn Judge>>,
    pub(crate) config: Arc<Config>,
    pub(crate) policy: Arc<Mutex<Option<Arc<Policy>>>>,
    /// What has been read of the texts that the builder was given, and how often that has changed.
    pub(crate) given: Arc<Mutex<Option<Rubric>>>,
    pub(crate) revisions: Arc<AtomicU64>,
    #[cfg(feature = "model")]
    pub(crate) model: Arc<Mutex<Option<KnownModel>>>,
    pub(crate) held: Arc<Held>,
}

/// A model with the settings that it was made from.
#[cfg(feature = "model")]
type KnownModel = (abide_judge::model::Settings, Arc<abide_judge::model::Model>);

/// What is kept in memory for want of a disk.
#[derive(Default)]
pub(crate) struct Held {
    /// With no directory: the files that each session has written, by the session's folder.
    files: Mutex<HashMap<String, Arc<MemoryWorkspace>>>,
    /// With no state folder: the store of each other repository that a session has worked in.
    pub guests: Mutex<HashMap<PathBuf, Arc<dyn Store>>>,
    /// How many sessions have ended.
    pub ended: AtomicU64,
}

impl Held {
    pub fn files(&self) -> MutexGuard<'_, HashMap<String, Arc<MemoryWorkspace>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type Lookup = dyn Fn(&str) -> Option<String> + Send + Sync;
type EventSink = dyn Fn(&Event) + Send + Sync;
type Wording = dyn Fn(&Hint) -> String + Send + Sync;

#[derive(Clone)]
pub(crate) struct Config {
    pub environment: Option<Arc<Lookup>>,
    pub home: Option<PathBuf>,
    pub state: Option<PathBuf>,
    /// The instruction texts that the builder was given, each after its path.
    pub texts: Vec<(String, String)>,
    pub rubrics: Vec<Rubric>,
    /// For an engine in memory: the folder from which absolute paths count.
    pub virtual_root: Option<PathBuf>,
    pub backend: Option<Arc<dyn ModelBackend>>,
    pub wording: Option<Arc<Wording>>,
    /// Another engine applies the user's global rules to this tree.
    pub covered: bool,
    /// Another engine's permissions hold for the session.
    pub governed: bool,
    /// The tree is a scratch copy of the repository with this root, so the folders above it mean nothing.
    pub copy_of: Option<PathBuf>,
    /// For an engine in memory that tries rules: the repository whose files say where imports lead.
    pub aliases_from: Option<PathBuf>,
    pub permissions: Option<Permissions>,
    pub approver: Option<Arc<dyn Approver>>,
    pub approval_timeout: Duration,
    pub event_sink: Option<Arc<EventSink>>,
    pub observe: bool,
    pub edit_timeout: Duration,
    pub turn_timeout: Duration,
    /// It lasts for one hook, so what is worth knowing in the next must be stored.
    pub is_for_one_hook: bool,
    /// When the one hook that the engine serves must have its verdicts, however many steps it takes.
    pub ends_by: Option<Instant>,
    pub stop_hook: StopHook,
}

/// Which of a host's hooks for the stop an engine answers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StopHook {
    /// The only one.
    Alone,
    /// The one that the host waits for. It may have started one in the background too.
    Awaited,
    /// That one.
    Background,
}

impl Engine {
    /// The repository's root; `None` for an engine that runs in memory.
    pub fn root(&self) -> Option<&Path> {
        self.workspace.root()
    }

    /// Changes the settings of this engine, and not those of its clones.
    pub(crate) fn configure(&mut self) -> &mut Config {
        Arc::make_mut(&mut self.config)
    }
}
