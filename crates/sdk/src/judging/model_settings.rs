//! Finds the user's model: in the environment, the repository's `.env.local` and `.env`, then `~/.abide/.env`.
//!
//! None of this runs until a model rule is in scope.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, PoisonError};

use abide_core::text::decode;
use abide_judge::model::{Lookup, Memory, Model, SETTINGS, Settings};

use crate::workspace::read_bytes;
use crate::{Engine, Error, Grant};

const REPOSITORY_FILES: [&str; 2] = [".env.local", ".env"];

/// Abide's own settings in one `.env` file. The file's other lines are not kept.
#[derive(Default)]
struct EnvFile(BTreeMap<&'static str, String>);

impl EnvFile {
    fn read(path: &Path) -> Self {
        let text = read_bytes(path)
            .ok()
            .flatten()
            .and_then(|bytes| decode(&bytes))
            .map(abide_core::text::normalize)
            .unwrap_or_default();
        let ours = |(name, value): (&str, &str)| {
            SETTINGS
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(name, _)| (*name, value.to_owned()))
        };
        let values = text
            .lines()
            .filter_map(abide_core::text::env_line)
            .filter(|(_, value)| !value.is_empty());
        Self(values.filter_map(ours).collect())
    }

    /// All but the keys: where code is sent, and what may come of it.
    fn choices(&self) -> impl Iterator<Item = (&str, &str)> {
        let chosen = self
            .0
            .iter()
            .filter(|(name, _)| SETTINGS.contains(&(name, false)));
        chosen.map(|(name, value)| (*name, value.as_str()))
    }

    fn grant(&self, file: &str) -> Option<Grant> {
        let choices: Vec<String> = self
            .choices()
            .map(|(name, value)| format!("{name}={value:?}"))
            .collect();
        let power = format!(
            "choose the model that gets your changes and your key: {}",
            choices.join(" ")
        );
        (!choices.is_empty()).then(|| Grant::new(file, power))
    }
}

impl Engine {
    /// The model that rules are put to, in words; `None` if none is set up. Nothing is sent.
    #[doc(hidden)]
    pub fn model(&self) -> Result<Option<String>, Error> {
        let settings = self
            .model_settings()
            .map_err(|cause| Error::invalid("the model", cause))?;
        Ok(settings.map(|settings| settings.to_string()))
    }

    pub(crate) fn model_grants(&self) -> Vec<Grant> {
        self.repository_files()
            .filter_map(|(name, file)| file.grant(name))
            .collect()
    }

    /// The same judge while the settings stand, so that its connections are reused.
    pub(super) fn model_of_settings(
        &self,
        memory: Arc<dyn Memory>,
    ) -> Result<Option<Arc<Model>>, String> {
        let Some(settings) = self.model_settings()? else {
            return Ok(None);
        };
        let mut known = self.model.lock().unwrap_or_else(PoisonError::into_inner);
        known.take_if(|(made_from, _)| *made_from != settings);
        let new = || (settings.clone(), Arc::new(Model::new(&settings, memory)));
        Ok(Some(known.get_or_insert_with(new).1.clone()))
    }

    pub(crate) fn model_settings(&self) -> Result<Option<Settings>, String> {
        let Some(environment) = &self.config.environment else {
            return Ok(None);
        };
        let (mut files, mut untrusted) = (Vec::new(), None);
        for (name, file) in self.repository_files() {
            // An untrusted file is passed over whole: its key may be meant for its own address only.
            if file.grant(name).is_none_or(|grant| self.trusts(&grant)) {
                files.push(file);
                continue;
            }
            let complaint = format!("{name} chooses a model and is not trusted; run `abide trust`");
            // Some hosts and shells load a folder's `.env` into the environment.
            if file
                .choices()
                .any(|(name, value)| environment(name).is_some_and(|it| it.trim() == value.trim()))
            {
                return Err(complaint);
            }
            untrusted = Some(complaint);
        }
        files.extend(
            self.config
                .state
                .iter()
                .map(|state| EnvFile::read(&state.join(".env"))),
        );

        let in_files: Vec<_> = files
            .iter()
            .map(|file| |name: &str| file.0.get(name).cloned())
            .collect();
        let mut places: Vec<Lookup> = vec![&**environment];
        places.extend(in_files.iter().map(|place| place as Lookup));
        match (Settings::read(&places, &abide_schema::judges())?, untrusted) {
            (None, Some(complaint)) => Err(complaint),
            (settings, _) => Ok(settings),
        }
    }

    fn repository_files(&self) -> impl Iterator<Item = (&'static str, EnvFile)> {
        self.root()
            .into_iter()
            .flat_map(|root| REPOSITORY_FILES.map(|name| (name, EnvFile::read(&root.join(name)))))
    }
}
