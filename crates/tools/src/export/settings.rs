//! OpenTelemetry's standard variables. No file is read, so a clone cannot choose where the log goes.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use abide::Engine;
use abide_judge::model::Url;
use anyhow::{Context, Result, anyhow, bail};
use percent_encoding::percent_decode_str;

use super::protocol::Protocol;

const LOGS_PATH: &str = "/v1/logs";
const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Limit (commands): Events in one request of `export`, unless `OTEL_BLRP_MAX_EXPORT_BATCH_SIZE` is set.
const USUAL_BATCH_SIZE: usize = 512;

/// Where the events go, and how.
pub struct Settings {
    pub(super) url: Option<Url>,
    pub(super) protocol: Protocol,
    /// The name of their variable, and the headers.
    pub(super) headers: (String, Vec<(String, String)>),
    /// For one request with its retries.
    pub(super) timeout: Duration,
    pub(super) batch_size: usize,
    pub(super) resource: BTreeMap<String, String>,
    pub(super) variables: fn(&str) -> Option<String>,
}

/// A variable that is set.
struct Setting {
    name: String,
    value: String,
}

impl Settings {
    /// `endpoint` is the user's flag, which outranks the `variables`.
    pub fn new(
        engine: &Engine,
        endpoint: Option<&str>,
        variables: fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let get = |name: &str| {
            let value = variables(name).filter(|it| !it.trim().is_empty())?;
            Some(Setting::new(name, &value))
        };
        let option = |name: &str| {
            get(&format!("OTEL_EXPORTER_OTLP_LOGS_{name}"))
                .or_else(|| get(&format!("OTEL_EXPORTER_OTLP_{name}")))
        };
        let flag = endpoint.map(|value| Setting::new("--endpoint", value));
        let protocol = match option("PROTOCOL") {
            // It goes with the variables' endpoint, which the flag replaces.
            Some(it) if it.value == "grpc" && flag.is_some() => Protocol::Json,
            Some(it) => it.protocol()?,
            None => Protocol::Json,
        };
        let timeout = match option("TIMEOUT") {
            Some(it) => it.timeout()?,
            None => USUAL_TIMEOUT,
        };
        let batch_size = match get("OTEL_BLRP_MAX_EXPORT_BATCH_SIZE") {
            Some(it) => it.parse::<NonZeroUsize>("a number from 1")?.get(),
            None => USUAL_BATCH_SIZE,
        };
        let headers = match option("HEADERS") {
            Some(it) => (it.name.clone(), it.pairs()?),
            None => Default::default(),
        };

        let mut resource = own_resource(engine);
        if let Some(attributes) = get("OTEL_RESOURCE_ATTRIBUTES") {
            resource.extend(attributes.pairs()?);
        }
        resource.extend(get("OTEL_SERVICE_NAME").map(|it| ("service.name".into(), it.value)));
        let address = flag.or_else(|| option("ENDPOINT"));
        Ok(Self {
            url: address.map(|it| it.url()).transpose()?,
            protocol,
            headers,
            timeout,
            batch_size,
            resource,
            variables,
        })
    }

    /// The endpoint without its password and query, which may hold a key.
    pub fn address(&self) -> String {
        let show = |url: &Url| format!("{}{}", url.origin().ascii_serialization(), url.path());
        self.url.as_ref().map(show).unwrap_or_default()
    }
}

fn own_resource(engine: &Engine) -> BTreeMap<String, String> {
    let folder = engine.root().and_then(|root| root.file_name()?.to_str());
    let own = [
        ("service.name", Some("abide")),
        ("service.version", Some(env!("CARGO_PKG_VERSION"))),
        ("vcs.repository.name", folder),
    ];
    own.into_iter()
        .filter_map(|(key, value)| Some((key.into(), value?.into())))
        .collect()
}

impl Setting {
    fn new(name: &str, value: &str) -> Self {
        Self {
            name: name.into(),
            value: value.trim().into(),
        }
    }

    /// Only the variable for logs is taken as it stands.
    fn url(&self) -> Result<Url> {
        let url = Url::parse(&self.value).ok();
        let mut url = url
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .with_context(|| {
                format!(
                    "{} is not an http or https address, such as http://localhost:4318",
                    self.name
                )
            })?;
        let base = url.path().trim_end_matches('/').to_owned();
        let is_whole = self.name.contains("_LOGS_")
            || (self.name.starts_with('-') && base.ends_with(LOGS_PATH));
        if !is_whole {
            url.set_path(&(base + LOGS_PATH));
        }
        Ok(url)
    }

    fn protocol(&self) -> Result<Protocol> {
        match self.value.to_lowercase().as_str() {
            "http/json" => Ok(Protocol::Json),
            "http/protobuf" => Ok(Protocol::Protobuf),
            other => bail!(
                "{} is `{other}`, but Abide speaks only http/json and http/protobuf; a collector takes those on port 4318",
                self.name
            ),
        }
    }

    /// Zero stands for no limit.
    fn timeout(&self) -> Result<Duration> {
        let milliseconds = match self.parse::<u32>("a number of milliseconds")? {
            0 => u32::MAX,
            some => some,
        };
        Ok(Duration::from_millis(milliseconds.into()))
    }

    fn parse<T: std::str::FromStr>(&self, wanted: &str) -> Result<T> {
        let Self { name, value } = self;
        value
            .parse()
            .map_err(|_| anyhow!("{name} is `{value}`, which is not {wanted}"))
    }

    /// `a=1,b=2`, percent-encoded. An error names the entry by its number, since it may hold a key.
    fn pairs(&self) -> Result<Vec<(String, String)>> {
        let decode = |text: &str| {
            let text = percent_decode_str(text.trim()).decode_utf8().ok()?;
            Some(text.into_owned())
        };
        let pair = |(at, entry): (usize, &str)| {
            let parts = entry.split_once('=').filter(|it| !it.0.trim().is_empty());
            let pair = parts.and_then(|(key, value)| decode(key).zip(decode(value)));
            pair.with_context(|| {
                format!(
                    "{}: entry {} is not KEY=VALUE; write a comma in a value as %2C",
                    self.name,
                    at + 1
                )
            })
        };
        let entries = self.value.split(',').filter(|it| !it.trim().is_empty());
        entries.enumerate().map(pair).collect()
    }
}
