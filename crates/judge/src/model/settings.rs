//! From named settings to a provider. Where the settings come from is the caller's business.

use abide_core::headless::{Headless, JudgeRecipe};
use abide_core::text::fingerprint;
use reqwest::Url;

use super::agent::Agent;
use super::http::Endpoint;
use super::jev::{Jev, Route};
use super::openai::OpenAi;
use super::provider::Provider;

/// Every setting, and whether it is a key. The others choose where code goes or what a verdict can do.
pub const SETTINGS: &[(&str, bool)] = &[
    ("ABIDE_PROVIDER", false),
    ("ABIDE_MODEL", false),
    ("TYPESAFE_AI_API_KEY", true),
    ("TYPESAFE_API_KEY", true),
    ("TYPESAFE_AI_BASE_URL", false),
    ("TYPESAFE_BASE_URL", false),
    ("AI_GATEWAY_API_KEY", true),
    ("ABIDE_GATEWAY_BASE_URL", false),
    ("ABIDE_OPENAI_API_KEY", true),
    ("ABIDE_OPENAI_BASE_URL", false),
    ("ABIDE_OPENAI_ENFORCE", false),
];

/// Gives a setting's value in one place, such as the environment or a file.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Which model is asked, and how. It is displayed without its key.
#[derive(Clone, PartialEq)]
pub struct Settings(Choice);

#[derive(Clone, PartialEq)]
enum Choice {
    Jev {
        endpoint: Endpoint,
        route: Route,
        model: String,
    },
    OpenAi {
        endpoint: Endpoint,
        model: String,
        notes_only: bool,
    },
    Agent {
        host: Host,
        model: Option<String>,
    },
}

/// A coding agent that can judge.
#[derive(Clone, Copy)]
struct Host {
    program: &'static str,
    recipe: &'static dyn JudgeRecipe,
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        self.program == other.program
    }
}

impl Settings {
    /// Reads the settings from `places`, of which the first that has one wins. `None` if no model is set up.
    ///
    /// `hosts` are the coding agents that may be chosen as the provider.
    pub fn read(places: &[Lookup], hosts: &[Headless]) -> Result<Option<Self>, String> {
        let places = Places(places);
        let by_key = || {
            let provider = |place: &Lookup| {
                let has = |names| Places(&[*place]).first(names).is_some();
                has(TYPESAFE_KEYS)
                    .then_some("typesafe")
                    .or_else(|| has(GATEWAY_KEYS).then_some("gateway"))
            };
            places.0.iter().find_map(provider).map(String::from)
        };
        let Some(provider) = places.get("ABIDE_PROVIDER").or_else(by_key) else {
            return Ok(None);
        };
        let model = places.get("ABIDE_MODEL");
        let hosted = |route, keys: &[&str], address, default: &str, path, name: &str| {
            let endpoint = places.endpoint(keys, address, Some(default), path)?;
            endpoint
                .key
                .as_ref()
                .ok_or_else(|| format!("{} is not set; run `abide login`", keys[0]))?;
            Ok::<_, String>(Choice::Jev {
                endpoint,
                route,
                model: model.clone().unwrap_or(name.into()),
            })
        };
        Ok(Some(Self(match provider.as_str() {
            "none" => return Ok(None),
            "typesafe" => {
                // TypeSafe's own client reads this address, which has no `/v1`.
                let origin = places.get("TYPESAFE_BASE_URL");
                let origin = origin.as_deref().unwrap_or("https://api.typesafe.ai");
                let default = &format!("{}/v1", origin.trim_end_matches('/'));
                hosted(
                    Route::Direct,
                    TYPESAFE_KEYS,
                    "TYPESAFE_AI_BASE_URL",
                    default,
                    "systemone",
                    "jev-latest",
                )?
            }
            "gateway" => {
                let default = "https://ai-gateway.vercel.sh/v1";
                hosted(
                    Route::Gateway,
                    GATEWAY_KEYS,
                    "ABIDE_GATEWAY_BASE_URL",
                    default,
                    "evaluate",
                    "typesafe-ai/jev",
                )?
            }
            "openai" => Choice::OpenAi {
                endpoint: places.endpoint(
                    &["ABIDE_OPENAI_API_KEY"],
                    "ABIDE_OPENAI_BASE_URL",
                    None,
                    "chat/completions",
                )?,
                model: model.unwrap_or("default".into()),
                notes_only: !matches!(
                    places.get("ABIDE_OPENAI_ENFORCE").as_deref(),
                    Some("1" | "true")
                ),
            },
            name => {
                let hosts = hosts.iter().filter_map(|host| {
                    let (program, recipe) = (host.program, host.judge?);
                    Some((host.name, Host { program, recipe }))
                });
                let Some((_, host)) = hosts.clone().find(|(own, _)| *own == name) else {
                    let names: String = hosts.flat_map(|(name, _)| [name, ", "]).collect();
                    return Err(format!(
                        "ABIDE_PROVIDER must be typesafe, gateway, {names}openai or none"
                    ));
                };
                Choice::Agent {
                    host,
                    model: model.or(host.recipe.model().map(String::from)),
                }
            }
        })))
    }

    /// Whether the model is the user's coding agent, which takes seconds and is asked once in a turn.
    pub fn is_agent(&self) -> bool {
        matches!(self.0, Choice::Agent { .. })
    }

    pub(super) fn provider(&self) -> Box<dyn Provider> {
        match self.0.clone() {
            Choice::Jev {
                endpoint,
                route,
                model,
            } => Box::new(Jev::new(endpoint, route, model)),
            Choice::OpenAi {
                endpoint,
                model,
                notes_only,
            } => Box::new(OpenAi::new(endpoint, model, notes_only)),
            Choice::Agent {
                host: Host { program, recipe },
                model,
            } => Box::new(Agent {
                program,
                recipe,
                model,
            }),
        }
    }

    /// The address and the model's name, if the provider is a server with OpenAI's chat API.
    pub(super) fn server(&self) -> Option<(&Endpoint, &str)> {
        if let Choice::OpenAi {
            endpoint, model, ..
        } = &self.0
        {
            Some((endpoint, model))
        } else {
            None
        }
    }

    /// A hash that changes with the key too.
    pub(super) fn identity(&self) -> String {
        let key = match &self.0 {
            Choice::Jev { endpoint, .. } | Choice::OpenAi { endpoint, .. } => {
                endpoint.key.as_deref()
            }
            Choice::Agent { .. } => None,
        };
        fingerprint(format!("{self}\0{key:?}"))
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Choice::Jev {
                endpoint, model, ..
            }
            | Choice::OpenAi {
                endpoint, model, ..
            } => {
                write!(
                    out,
                    "{model} at {}",
                    endpoint.url.origin().ascii_serialization()
                )
            }
            Choice::Agent { host, model } => {
                write!(
                    out,
                    "{} through `{}`",
                    model.as_deref().unwrap_or("the default model"),
                    host.program
                )
            }
        }
    }
}

const TYPESAFE_KEYS: &[&str] = &["TYPESAFE_AI_API_KEY", "TYPESAFE_API_KEY"];
const GATEWAY_KEYS: &[&str] = &["AI_GATEWAY_API_KEY"];

struct Places<'a>(&'a [Lookup<'a>]);

impl Places<'_> {
    fn get(&self, name: &str) -> Option<String> {
        self.first(&[name])
    }

    fn first(&self, names: &[&str]) -> Option<String> {
        let values = self
            .0
            .iter()
            .flat_map(|place| names.iter().filter_map(|name| place(name)));
        values
            .map(|value| value.trim().to_owned())
            .find(|value| !value.is_empty())
    }

    fn endpoint(
        &self,
        keys: &[&str],
        address: &str,
        default: Option<&str>,
        path: &str,
    ) -> Result<Endpoint, String> {
        let base = self
            .get(address)
            .or(default.map(String::from))
            .ok_or_else(|| format!("{address} is not set"))?;
        let url = Url::parse(&format!("{}/{path}", base.trim_end_matches('/'))).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| format!("{address} is not an http or https address"))?;
        let key = self.first(keys);
        if key
            .as_ref()
            .is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(format!(
                "{} holds a space or another character that no key has",
                keys[0]
            ));
        }
        Ok(Endpoint {
            proxy: proxy_for(&url, self.0),
            url,
            key,
        })
    }
}

pub(super) fn proxy_for<'a>(url: &Url, places: &'a [Lookup<'a>]) -> Option<String> {
    let (host, places) = (url.host_str().unwrap_or_default(), Places(places));
    let covers = |name: &str| name == "*" || host == name || host.ends_with(&format!(".{name}"));
    let direct = places.first(&["NO_PROXY", "no_proxy"]).is_some_and(|list| {
        list.split(',')
            .any(|it| covers(it.trim().trim_start_matches('.')))
    });
    places
        .first(&["HTTPS_PROXY", "https_proxy"])
        .filter(|_| !direct)
}
