//! `abide export`.

use abide_core::text::count;
use abide_tools::export::{self, Outcome, Settings};

use crate::status::Status;
use crate::{environment, output};

#[derive(clap::Args)]
#[command(
    after_help = "It reads OTEL_EXPORTER_OTLP_ENDPOINT, _HEADERS, _TIMEOUT and _PROTOCOL (http/json, the default, or \
http/protobuf), their _LOGS_ forms, OTEL_SERVICE_NAME, OTEL_RESOURCE_ATTRIBUTES and OTEL_BLRP_MAX_EXPORT_BATCH_SIZE. \
No file can set them."
)]
pub struct Export {
    /// The collector's OTLP/HTTP address, such as `http://localhost:4318`; /v1/logs is added
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// Send nothing, and print each request as one line of JSON
    #[arg(long)]
    dry_run: bool,
    /// Give up on the events that the collector refuses as bad or too large, and go on
    #[arg(long, conflicts_with = "dry_run")]
    skip_refused: bool,
}

impl Export {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let settings = Settings::new(&engine, self.endpoint.as_deref(), environment::variable)?;
        if self.dry_run {
            export::preview(&engine, &settings, |request| say!("{request}"))?;
            return Ok(Status::Clean);
        }
        let Outcome {
            sent,
            rejected,
            remark,
            unreadable,
            stopped,
        } = export::send(&engine, &settings, self.skip_refused)?;

        let address = settings.address();
        if sent > 0 {
            say!("Sent {} to {address}.", count(sent, "event"));
        } else if rejected == 0 && stopped.is_none() {
            say!("Nothing is new for {address}.");
        }
        if unreadable > 0 {
            let lines = count(unreadable, "line");
            output::warning(format!("{lines} of the log could not be read"));
        }
        let remark = remark.map(|it| format!(": {it}")).unwrap_or_default();
        if rejected > 0 {
            let events = count(rejected, "event");
            output::warning(format!("{address} rejected {events} for good{remark}"));
        } else if !remark.is_empty() {
            output::warning(format!("{address} remarks{remark}"));
        }
        match stopped {
            Some(cause) => anyhow::bail!(cause),
            None if rejected > 0 && !self.skip_refused => Ok(Status::Failed),
            None => Ok(Status::Clean),
        }
    }
}
