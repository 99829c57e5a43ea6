//! The models' HTTP client, for a command that posts somewhere else and waits for each answer.

use std::error::Error;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Url};
use tokio::runtime::{Builder, Runtime};

use super::http::{Endpoint, asked_wait, client, innermost};
use super::settings::{Lookup, proxy_for};

/// No more of an answer is read.
const ENOUGH_BYTES: usize = 64 << 10;

/// Posts to one address. It follows no redirect and never tries again.
pub struct Courier {
    client: Client,
    url: Url,
    headers: HeaderMap,
    runtime: Runtime,
}

/// What the server said.
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// How long it asks us to wait.
    pub wait: Option<Duration>,
    /// The start of the body.
    pub body: Vec<u8>,
}

impl Courier {
    /// `variables` may name a proxy.
    pub fn new(url: Url, variables: Lookup) -> Result<Self, String> {
        let endpoint = Endpoint {
            proxy: proxy_for(&url, &[variables]),
            key: None,
            url,
        };
        let runtime = Builder::new_current_thread().enable_all().build();
        Ok(Self {
            client: client(&endpoint).map_err(|error| innermost(&*error))?,
            url: endpoint.url,
            headers: HeaderMap::new(),
            runtime: runtime.map_err(|error| error.to_string())?,
        })
    }

    /// Sends this header with each request. The error quotes nothing, since headers hold keys.
    pub fn add_header(&mut self, name: &str, value: &str) -> Result<(), Box<dyn Error>> {
        self.headers
            .append(HeaderName::try_from(name)?, HeaderValue::try_from(value)?);
        Ok(())
    }

    /// The error says why no answer came.
    pub fn post(
        &self,
        content_type: &'static str,
        body: Vec<u8>,
        patience: Duration,
    ) -> Result<Response, String> {
        let mut headers = self.headers.clone();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
        let request = self.client.post(self.url.clone()).headers(headers);
        let exchange = async {
            let mut response = request.body(body).timeout(patience).send().await?;
            let mut body = Vec::new();
            while body.len() < ENOUGH_BYTES
                && let Some(chunk) = response.chunk().await?
            {
                body.extend(chunk);
            }
            Ok::<_, reqwest::Error>(Response {
                status: response.status().as_u16(),
                wait: asked_wait(response.headers()),
                body,
            })
        };
        self.runtime.block_on(exchange).map_err(|error| {
            if error.is_timeout() {
                "it did not answer in time".into()
            } else {
                innermost(&error.without_url())
            }
        })
    }
}
