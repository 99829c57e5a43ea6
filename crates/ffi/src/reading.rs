//! Reading the instruction files, and the rubric that comes of it.

use std::time::Duration;

use abide::{Layer, ModelReader, Offline, Reader, ReadingRequest, async_trait};
use abide_schema::embed;

use crate::callbacks::{Callback, call_for_text};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::json;

impl Engine {
    pub fn read(&self, reader: Callback, layer: Option<&str>) -> Result<String> {
        self.read_with(&ForeignReader(reader), layer)
    }

    /// `name` is `offline`, `server` or a host's.
    pub fn read_by(
        &self,
        name: &str,
        layer: Option<&str>,
        timeout_ms: Option<u32>,
    ) -> Result<String> {
        let reader = match name {
            "offline" => return self.read_with(&Offline, layer),
            "server" => (self.0.server_reader()?).ok_or("the `environment` names no server"),
            host => ModelReader::host(host)
                .ok_or("it is not \"offline\", \"server\" or a host that can read"),
        };
        let mut reader =
            reader.map_err(|cause| Error::invalid(&format!("reader {name:?}"), cause))?;
        if let Some(milliseconds) = timeout_ms {
            reader = reader.timeout(Duration::from_millis(milliseconds.into()));
        }
        self.read_with(&reader, layer)
    }

    fn read_with(&self, reader: &dyn Reader, layer: Option<&str>) -> Result<String> {
        json::write(&self.0.blocking().read(self.layer(layer)?, reader)?)
    }

    pub fn requests(&self, layer: Option<&str>) -> Result<String> {
        json::write(&self.0.requests(self.layer(layer)?)?)
    }

    pub fn answer(&self, reply: &str, layer: Option<&str>) -> Result<String> {
        json::write(&self.0.answer(self.layer(layer)?, reply)?)
    }

    pub fn rubric(&self, layer: Option<&str>) -> Result<String> {
        Ok(self.0.compile(self.layer(layer)?)?.rubric.to_json())
    }

    pub fn compile(&self, layer: Option<&str>, save: bool) -> Result<String> {
        let compiled = self.0.compile(self.layer(layer)?)?;
        json::write(&embed::Compiled {
            saved: save && compiled.save()?,
            path: compiled.path,
            stale: compiled.stale,
            problems: compiled.problems,
            skipped: compiled.skipped,
        })
    }

    pub fn prove(&self, layer: Option<&str>) -> Result<String> {
        json::write(&self.0.prove(self.layer(layer)?)?)
    }

    pub fn plain_words(&self, id: &str) -> Result<String> {
        let rule = self.0.rules().into_iter().find(|rule| rule.id == id);
        let rule = rule.ok_or_else(|| abide::Error::UnknownRule(id.into()))?;
        json::write(&abide::plain_words(&rule))
    }

    fn layer(&self, name: Option<&str>) -> Result<Layer> {
        match name.unwrap_or(if self.0.root().is_some() {
            "repository"
        } else {
            "given"
        }) {
            "repository" => Ok(Layer::Repository),
            "global" => Ok(Layer::Global),
            "personal" => Ok(Layer::Personal),
            "given" => Ok(Layer::Given),
            _ => Err(Error::invalid(
                "layer",
                "it must be \"repository\", \"global\", \"personal\" or \"given\"",
            )),
        }
    }
}

struct ForeignReader(Callback);

#[async_trait]
impl Reader for ForeignReader {
    async fn read(&self, request: &ReadingRequest) -> std::result::Result<Option<String>, String> {
        let reply = call_for_text(&self.0, request).await?;
        Ok(Some(reply).filter(|text| !text.is_empty()))
    }
}
