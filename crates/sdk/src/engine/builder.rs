//! Sets up an engine.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use abide_core::Rubric;
use abide_judge::foreign::Contained;
use abide_judge::model::ModelBackend;
use abide_judge::{Heuristic, Judge};

use super::Hint;
use super::parts::{APPROVAL_TIMEOUT, Config, EDIT_TIMEOUT, TURN_TIMEOUT};
use crate::store::keys::tree_folder;
use crate::store::{DiskStore, MemoryStore, Store};
use crate::workspace::{DiskWorkspace, MemoryWorkspace, Workspace};
use crate::{Approver, Engine, Error, Event, Permissions};

/// Git is ended this long before a hook's time is over, which leaves the judges time for what the edit tools wrote.
const AFTER_GIT: Duration = Duration::from_secs(2);

impl Engine {
    /// Starts with no rules, no repository and no stored state.
    pub fn builder() -> EngineBuilder {
        let config = Config {
            environment: None,
            home: None,
            state: None,
            texts: Vec::new(),
            rubrics: Vec::new(),
            virtual_root: None,
            backend: None,
            wording: None,
            covered: false,
            governed: false,
            copy_of: None,
            aliases_from: None,
            permissions: None,
            approver: None,
            approval_timeout: APPROVAL_TIMEOUT,
            event_sink: None,
            observe: false,
            edit_timeout: EDIT_TIMEOUT,
            turn_timeout: TURN_TIMEOUT,
            stop_hook: super::parts::StopHook::Alone,
            is_for_one_hook: false,
            ends_by: None,
        };
        EngineBuilder {
            directory: None,
            fallback_root: None,
            judges: Vec::new(),
            config,
        }
    }

    /// An engine like this one for another repository, with the same judges and approver.
    pub(crate) fn for_repository(&self, root: &Path) -> Result<Self, Error> {
        let workspace = Arc::new(self.config.workspace_around(root, None)?);
        let store = self.config.disk_store(workspace.root()).unwrap_or_else(|| {
            let mut stores = (self.held.guests.lock()).unwrap_or_else(PoisonError::into_inner);
            if !stores.contains_key(root) {
                stores.retain(|root, _| root.exists());
            }
            let new = || Arc::new(MemoryStore::beside_files()) as Arc<dyn Store>;
            stores.entry(root.to_owned()).or_insert_with(new).clone()
        });
        Ok(Self {
            workspace,
            store,
            policy: Arc::default(),
            #[cfg(feature = "model")]
            model: Arc::default(),
            ..self.clone()
        })
    }
}

impl Config {
    fn workspace_around(
        &self,
        folder: &Path,
        fallback: Option<&Path>,
    ) -> Result<DiskWorkspace, Error> {
        let workspace = DiskWorkspace::around(folder, fallback)?
            .of_user(self.home.clone())
            .until(self.ends_by.map(|end| end - AFTER_GIT));
        Ok(
            match self
                .disk_store(workspace.root())
                .filter(|_| self.is_for_one_hook)
            {
                Some(store) => workspace.remembering(store),
                None => workspace,
            },
        )
    }

    pub(crate) fn workspace_in_memory(&self) -> MemoryWorkspace {
        let workspace = MemoryWorkspace::default();
        (self.virtual_root.iter()).for_each(|root| workspace.start_at(root));
        workspace
    }

    fn disk_store(&self, root: Option<&Path>) -> Option<Arc<dyn Store>> {
        let folder = tree_folder(self.state.as_ref()?, root);
        Some(Arc::new(DiskStore::new(folder)))
    }
}

/// Sets up an [`Engine`]. The engine reads nothing that it is not given here, the environment included.
#[must_use]
pub struct EngineBuilder {
    directory: Option<PathBuf>,
    fallback_root: Option<PathBuf>,
    judges: Vec<Arc<dyn Judge>>,
    config: Config,
}

impl EngineBuilder {
    /// Works on the git repository that holds `directory`, by its instruction files and its rubric.
    pub fn directory(mut self, directory: impl Into<PathBuf>) -> Self {
        self.directory = Some(directory.into());
        self
    }

    /// The root to take if the directory is in no repository and no folder above it has instructions.
    pub fn fallback_root(mut self, root: impl Into<PathBuf>) -> Self {
        self.fallback_root = Some(root.into());
        self
    }

    /// The absolute path that the repository has where the agent works, such as in a container.
    ///
    /// With neither this nor a directory, a session's root is its first `cwd`, and a rule whose scope is then in doubt
    /// is reported as unchecked.
    pub fn virtual_root(mut self, root: impl Into<PathBuf>) -> Self {
        self.config.virtual_root = Some(root.into());
        self
    }

    /// Also applies the global instruction files in this home directory, and those in the folders above the repository.
    pub fn home(mut self, home: impl Into<PathBuf>) -> Self {
        self.config.home = Some(home.into());
        self
    }

    /// Keeps sessions and the global rubric in this folder (`~/.abide` for the CLI), not in memory.
    pub fn state(mut self, folder: impl Into<PathBuf>) -> Self {
        self.config.state = Some(folder.into());
        self
    }

    /// Lets rules be put to a model. Its settings, such as `TYPESAFE_AI_API_KEY`, are asked of `lookup`, and then
    /// sought in the repository's `.env.local` and `.env` and in the state folder's `.env`.
    ///
    /// `|name| std::env::var(name).ok()` gives the process's environment. Without this call, nothing is ever sent.
    pub fn environment(
        mut self,
        lookup: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.config.environment = Some(Arc::new(lookup));
        self
    }

    /// Adds the rules of an instruction text. `path` is the name by which they cite it, and gives their scope.
    pub fn instructions(mut self, path: impl Into<String>, text: impl Into<String>) -> Self {
        let text = abide_core::text::normalize(text.into());
        self.config.texts.push((path.into(), text));
        self
    }

    /// Adds the rules of a rubric. One that a model made of the given [`instructions`](Self::instructions) stands for them.
    pub fn rubric(mut self, rubric: Rubric) -> Self {
        self.config.rubrics.push(rubric);
        self
    }

    /// Adds a judge. It is asked before the built-in ones, and sees all, secrets too; for a model, use [`model`](Self::model).
    ///
    /// If it panics, misses its deadline or gives no probability, its rules are reported as unchecked.
    pub fn judge(mut self, judge: impl Judge + 'static) -> Self {
        self.judges.push(Arc::new(Contained(judge)));
        self
    }

    /// Puts the rules that need understanding to this model, in place of any that the environment names.
    pub fn model(mut self, model: impl ModelBackend + 'static) -> Self {
        self.config.backend = Some(Arc::new(model));
        self
    }

    /// Has `wording` say, in each decision and report, what we would say by naming an `abide` command.
    /// An empty text leaves the hint out.
    pub fn reword(mut self, wording: impl Fn(&Hint) -> String + Send + Sync + 'static) -> Self {
        self.config.wording = Some(Arc::new(wording));
        self
    }

    /// Turns approvals on. These count like the user's own permissions file: they need no trust.
    pub fn permissions(mut self, permissions: Permissions) -> Self {
        self.config.permissions = Some(permissions);
        self
    }

    /// Who is asked about a call when the action's attendance is not `Askable`. With none, such a call is refused.
    pub fn approver(mut self, approver: impl Approver + 'static) -> Self {
        self.config.approver = Some(Arc::new(approver));
        self
    }

    /// How long the approver may take before the call is refused. The default is 4 minutes.
    pub fn approval_timeout(mut self, timeout: Duration) -> Self {
        self.config.approval_timeout = timeout;
        self
    }

    /// Hands each event to `sink` as it is logged. The action that caused it waits, so `sink` should be quick.
    pub fn event_sink(mut self, sink: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.config.event_sink = Some(Arc::new(sink));
        self
    }

    /// Judges and logs, but never refuses or sends back.
    pub fn observe(mut self) -> Self {
        self.config.observe = true;
        self
    }

    /// How long the judges may take over a call or an edit. The default is 8 seconds.
    pub fn edit_timeout(mut self, timeout: Duration) -> Self {
        self.config.edit_timeout = timeout;
        self
    }

    /// How long the judges may take over a whole turn. The default is 15 seconds.
    pub fn turn_timeout(mut self, timeout: Duration) -> Self {
        self.config.turn_timeout = timeout;
        self
    }

    pub(crate) fn for_one_hook(mut self, ends_by: Option<Instant>) -> Self {
        (self.config.is_for_one_hook, self.config.ends_by) = (true, ends_by);
        self
    }

    /// Builds the engine. Rules are read when they are first needed.
    pub fn build(mut self) -> Result<Engine, Error> {
        if let Some(root) = (self.config.virtual_root.as_ref()).filter(|it| !it.has_root()) {
            return Err(Error::invalid(
                root.to_string_lossy(),
                "a virtual root must be absolute",
            ));
        }
        let workspace: Arc<dyn Workspace> = match &self.directory {
            Some(directory) => {
                Arc::new((self.config).workspace_around(directory, self.fallback_root.as_deref())?)
            }
            None => Arc::new(self.config.workspace_in_memory()),
        };
        if self.config.state.is_none() && self.config.wording.is_none() {
            self.config.wording = Some(Arc::new(Hint::without_state));
        }
        let store = (self.config.disk_store(workspace.root())).unwrap_or_else(|| {
            Arc::new(match self.directory {
                Some(_) => MemoryStore::beside_files(),
                None => MemoryStore::default(),
            })
        });
        self.judges
            .push(Arc::new(abide_judge::gates::Gates::default()));
        self.judges.push(Arc::new(Heuristic::default()));
        Ok(Engine {
            workspace,
            store,
            judges: self.judges,
            config: Arc::new(self.config),
            policy: Arc::default(),
            given: Arc::default(),
            revisions: Arc::default(),
            #[cfg(feature = "model")]
            model: Arc::default(),
            held: Arc::default(),
        })
    }
}
